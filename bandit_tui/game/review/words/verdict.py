"""The verdict in words, the same wherever it is shown."""

from collections import Counter

from bandit_tui.core.game import SCRIPT, Game, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GamePrices
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_RESULT_STYLES = {"won": "you", "lost": "rival", "tied": ""}
_SCORED_WELL = 80
_MOST_DIGITS = 9


def verdict_paragraphs(verdict: Verdict) -> list[Text]:
    """Who won, what choices and luck did, how good the choices were, and what that does not show."""
    game = verdict.game
    paragraphs: list[Text] = [headline(game)]
    if not game.played:
        return paragraphs
    if reason := why_no_prices(game.settings):
        paragraphs += [_hindsight(game), dim(f"These moves have no prices, so no more can be said: {reason}.")]
    elif verdict.prices:
        paragraphs += [
            _choices_and_luck(verdict),
            _accuracy(verdict, verdict.prices),
            _staying(verdict, verdict.prices),
        ]
    elif not verdict.is_complete:
        paragraphs.append(dim("Pricing the moves…"))
    paragraphs.append(_no_credit(verdict))
    if verdict.prices:
        paragraphs.append(_small_print(verdict))
    return [paragraph for paragraph in paragraphs if paragraph]


def headline(game: Game) -> Line:
    notation = Notation.of(game.settings)
    you = Subject.of(game)
    rival = game.settings.rival_policy.title
    if game.finished:
        outcomes = {"won": f"{you.name} beat {rival}", "lost": f"{rival} beat {you.as_object}", "tied": "A tie"}
    else:
        after = f"after {game.played:,} of {game.settings.rounds:,} rounds"
        outcomes = {"won": f"Ahead of {rival} {after}", "lost": f"Behind {rival} {after}", "tied": f"Level {after}"}
    for more_digits in range(_MOST_DIGITS):  # until a winner's total differs from the loser's
        yours = notation.outcome(game.total_loss("you"), game.played, more_digits)
        theirs = notation.outcome(game.total_loss("rival"), game.played, more_digits)
        if yours != theirs or game.result == "tied":
            break
    totals = f": {you.possessive.lower()} pulls {yours}, and {rival}'s {theirs}."
    return line(bold(outcomes[game.result], _RESULT_STYLES[game.result]), totals)


def rounded_split(verdict: Verdict) -> tuple[float, float]:
    """Choices and luck to one decimal, so that they add up to the margin as it is shown."""
    choices = round(verdict.choices or 0.0, 1)
    return choices, round(verdict.margin - choices, 1)


def _choices_and_luck(verdict: Verdict) -> str:
    you = Subject.of(verdict.game)
    rival = verdict.game.settings.rival_policy.title
    choices, luck = rounded_split(verdict)
    worth = f"as much as {rival}'s"
    if choices:
        worth = f"{fixed(abs(choices), 1)} {'more' if choices > 0 else 'less'} than {rival}'s"
    fortune = "was even"
    if luck:
        fortune = f"gave {you.as_object if luck > 0 else rival} {fixed(abs(luck), 1)}"
    return f"{you.possessive} choices were worth {worth}. Luck {fortune}."


def _accuracy(verdict: Verdict, prices: GamePrices) -> Text:
    you = Subject.of(verdict.game)
    rival = verdict.game.settings.rival_policy.title
    yours = prices.you.accuracy
    theirs = prices.rival.accuracy
    if yours is None or theirs is None:
        why = "So short a game has no accuracy" if verdict.game.finished else "Accuracy comes at the end"
        given_away = f"{fixed(prices.you.total, 1)}, and {rival}'s {fixed(prices.rival.total, 1)}"
        return f"{why}. {you.possessive} moves gave away {given_away}."
    if verdict.copied_the_rival:
        return line(f"{you.name} made exactly {rival}'s moves, so both have accuracy ", bold(fixed(yours, 0)), ".")
    return line(
        f"{you.possessive} accuracy was ",
        bold(fixed(yours, 0), "you"),
        f" and {rival}'s ",
        bold(fixed(theirs, 0), "rival"),
        "; best play on what was known is 100.",
    )


def _staying(verdict: Verdict, prices: GamePrices) -> Text:
    """One machine all game is no skill, whatever it scores."""
    accuracy = prices.you.accuracy
    if verdict.only_machine is None or accuracy is None:
        return ""
    stayed = f"{Subject.of(verdict.game).name} only pulled machine {verdict.only_machine + 1}"
    if accuracy < _SCORED_WELL:
        return Span(f"{stayed}, though there was reason to leave it.", "warn")
    if verdict.flagged_rounds:
        return Span(f"{stayed}, which happened to give almost no reason to leave.", "warn")
    return Span(f"{stayed}, which happened to give no reason to leave.", "warn")


def _hindsight(game: Game) -> str:
    notation = Notation.of(game.settings)
    rival = game.settings.rival_policy.title
    yours = notation.regret(game.score("you").pseudo_regret)
    theirs = notation.regret(game.score("rival").pseudo_regret)
    return f"In hindsight, pulling worse machines cost {Subject.of(game).as_object} {yours} and {rival} {theirs}."


def _no_credit(verdict: Verdict) -> Text:
    session = verdict.session
    reasons = []
    for by, moves in Counter(session.game.by).items():
        how_many = "every move" if moves == session.game.played else counted(moves, "move")
        if by == SCRIPT:
            reasons.append(f"a script made {how_many}")
        elif by_autopilot(by):
            reasons.append(f"the autopilot ({by}) made {how_many}")
    if session.header.show == "all" or "revealed" in session.marks:
        reasons.append("the true means were in view")
    if "coached" in session.marks:
        reasons.append("the coach helped")
    if "retried" in session.marks:
        reasons.append("you had seen this game before")
    if not reasons:
        return ""
    return Span(f"No credit to you: {', and '.join(reasons)}.", "warn")


def _small_print(verdict: Verdict) -> Text:
    settings = verdict.game.settings
    rival = settings.rival_policy.title
    notes = []
    if verdict.session.header.show != "blind" and not verdict.copied_the_rival:
        notes.append(dim(f"You could see {rival}'s pulls. Records include them; that edge counts as luck."))
    if settings.listed:
        notes.append(dim("The prices take these listed means as dealt at random."))
    return joined(notes, " ")


def retry_comparison(retry: Verdict, first: Verdict | None) -> list[Text]:
    """Over the rounds that both attempts played."""
    if first is None or not retry.is_complete:
        return []
    rounds = min(first.game.played, retry.game.played)
    label = "First attempt: " if first.game.finished else f"First attempt, to round {rounds:,}: "
    return [line(bold(label), f"{_attempt(first, rounds)}. ", bold("This one: "), f"{_attempt(retry, rounds)}.")]


def _attempt(verdict: Verdict, rounds: int) -> str:
    game = verdict.game
    outcome = Notation.of(game.settings).outcome(game.prefix(rounds).total_loss("you"), rounds)
    if verdict.prices is None:
        return outcome
    yours = verdict.prices.you
    if yours.accuracy is not None and rounds == game.settings.rounds:
        return f"{outcome}, accuracy {fixed(yours.accuracy, 0)}"
    return f"{outcome}, gave away {fixed(float(yours.of_moves[:rounds].sum()), 1)}"


def lesson_paragraphs(verdict: Verdict) -> list[Text]:
    lesson = verdict.session.header.aids.lesson
    if lesson is None:
        return []
    found: list[Text] = [Span(lesson.text, "gold")]
    if other := verdict.comparison:
        game = verdict.game
        outcome = Notation.of(game.settings).outcome(other.total_loss, game.played)
        how_often = f"{other.pulls_of_the_best:,} of {counted(game.played, 'round')}"
        found.append(f"In this very game {other.title} takes the best machine in {how_often}, and its pulls {outcome}.")
    return found
