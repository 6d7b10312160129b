"""The verdict in words, the same wherever it is shown."""

from collections import Counter

from bandit_tui.core.game import SCRIPT, Game, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GamePrices
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.stakes import score_sentence, table_totals
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, signed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

PSEUDO_REGRET_GLOSS = "Pseudo-regret: how far each pull's mean was from the best mean, added up."
BANNERS = {"won": ("You win", "gold"), "lost": ("You lose", "rival"), "tied": ("A tie", "")}
_RESULT_STYLES = {"won": "you", "lost": "rival", "tied": ""}
_SCORED_WELL = 80
_MOST_DIGITS = 9


def verdict_paragraphs(verdict: Verdict) -> list[Text]:
    """Say who won, how well they chose, and what that does not show."""
    if verdict.earlier:
        return set_paragraphs(verdict)
    return table_paragraphs(verdict)


def set_paragraphs(verdict: Verdict) -> list[Text]:
    """Give a set's score, and say at how many tables the rival was beaten and who won."""
    you = Subject.of(verdict.tables[0].game)
    rival = verdict.game.settings.rival_policy.title
    finished = [table.game for table in verdict.tables if table.game.finished]
    wins = sum(game.result == "won" for game in finished)
    paragraphs: list[Text] = []
    if finished:
        tables = f"{you.name} beat {rival} at {wins} of {counted(len(finished), 'table')}"
        paragraphs.append(f"{tables}{_total_of_a_set(verdict, wins)}.")
    if verdict.set_score is not None:
        paragraphs.insert(0, score_sentence(verdict.set_score, "The set's score is"))
    return [paragraph for paragraph in [*paragraphs, _no_credit(verdict)] if paragraph]


def _total_of_a_set(verdict: Verdict, wins: int) -> str:
    """Go on to say who won a finished set, which the total decides and not the number of tables."""
    if not verdict.session.is_over:
        return ""
    result = verdict.whole_result
    half = len(verdict.tables) / 2
    is_a_surprise = (result == "lost" and wins > half) or (result == "won" and wins < half)
    by_how_much = "" if result == "tied" else f" by {Notation().amount(abs(verdict.whole_margin))}"
    return f", {'but' if is_a_surprise else 'and'} {result}{by_how_much} in total"


def table_paragraphs(verdict: Verdict) -> list[Text]:
    """Give the verdict on one game, also if it is a table of a set."""
    game = verdict.game
    paragraphs: list[Text] = [headline(game)]
    if not game.played:
        return paragraphs
    if reason := why_no_prices(game.settings):
        paragraphs += [_pseudo_regrets(game), dim(f"The moves of this game cannot be judged: {reason}.")]
    elif table := verdict.table:
        score = "" if table.score is None else score_sentence(table.score, "The table's score is")
        paragraphs = [score, table_totals(verdict, table)]
    elif verdict.prices:
        paragraphs += [
            _accuracy(verdict, verdict.prices),
            _choices_and_luck(verdict),
            _how_both_are_true(verdict),
            _insurance(verdict, verdict.prices),
            _staying(verdict, verdict.prices),
        ]
    elif not verdict.is_complete:
        paragraphs.append(dim("Judging the moves…"))
    paragraphs.append(_no_credit(verdict))
    return [paragraph for paragraph in paragraphs if paragraph]


def verdict_details(verdict: Verdict) -> list[Text]:
    """Split the lead into choices and luck, in numbers, and say what the prices assume."""
    if verdict.prices is None or verdict.earlier:
        return []
    you = Subject.of(verdict.game)
    settings = verdict.game.settings
    rival = settings.rival_policy.title
    choices, luck = (signed(fixed(part, 1)) for part in rounded_split(verdict))
    lead = signed(fixed(verdict.margin, 1))
    details: list[Text] = []
    if any(rounded_split(verdict)):
        details.append(f"{you.possessive} lead of {lead} is {choices} from choices and {luck} from luck.")
    if verdict.session.header.show != "blind" and not verdict.copied_the_rival:
        details.append(
            dim(f"The counts below include {rival}'s pulls, which were in view. What they taught is counted as luck.")
        )
    if settings.listed:
        details.append(dim("The means were listed, but the moves are judged as if they had been dealt at random."))
    return details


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
    """Return choices and luck to one decimal, so that they add up to the lead as it is shown."""
    choices = round(verdict.choices or 0.0, 1)
    return choices, round(verdict.margin - choices, 1)


def _choices_and_luck(verdict: Verdict) -> str:
    if verdict.copied_the_rival:
        return ""
    you = Subject.of(verdict.game)
    rival = verdict.game.settings.rival_policy.title
    choices, luck = rounded_split(verdict)
    chose = f"{you.name} chose as well as {rival}"
    if choices > 0:
        chose = f"{you.name} chose better than {rival}"
    elif choices < 0:
        chose = f"{rival} chose better than {you.as_object}"
    if not luck:
        return f"{chose}, and luck was even."
    link = "but" if choices * luck <= 0 else "and"
    return f"{chose}, {link} luck favoured {you.as_object if luck > 0 else rival}."


def _how_both_are_true(verdict: Verdict) -> str:
    """Explain how the better choices can come with the larger pseudo-regret."""
    if not verdict.was_misled:
        return ""
    rival = verdict.game.settings.rival_policy.title
    both = f"{rival} still pulled better machines (less pseudo-regret)"
    if verdict.bad_start is None:
        return f"{both}: accuracy judges by what was known, and not by the true means."
    best, seen = verdict.bad_start
    record = Notation.of(verdict.game.settings).record(seen.counts[best], seen.sums[best])
    if verdict.session.header.show != "blind":
        record += ", counting both players"
    return f"{both}, because the best one, machine {best + 1}, started badly ({record})."


def _insurance(verdict: Verdict, prices: GamePrices) -> str:
    """Explain the price of the moves that UCB would have made too, where that is most of the price."""
    insured = [move for move in verdict.moves if move.is_insurance]
    if prices.you.accuracy is None or 2 * sum(move.price for move in insured) <= prices.you.total:
        return ""
    return "Most of the price came from moves that UCB makes too (▸), as insurance for longer games."


def _accuracy(verdict: Verdict, prices: GamePrices) -> Text:
    you = Subject.of(verdict.game)
    rival = verdict.game.settings.rival_policy.title
    yours = prices.you.accuracy
    theirs = prices.rival.accuracy
    if yours is None or theirs is None:
        if verdict.game.finished:
            return "This game is too short to have an accuracy."
        return "A game gets its accuracy when it ends."
    if verdict.copied_the_rival:
        return line(f"{you.name} made exactly {rival}'s moves, so both have accuracy ", bold(fixed(yours, 0)), ".")
    return line(
        f"{you.possessive} accuracy was ",
        bold(fixed(yours, 0), "you"),
        f" and {rival}'s ",
        bold(fixed(theirs, 0), "rival"),
        ", where 100 is best play on what was known.",
    )


def _staying(verdict: Verdict, prices: GamePrices) -> Text:
    """Say so if every pull went to one machine, which is no skill whatever it scores."""
    accuracy = prices.you.accuracy
    if verdict.only_machine is None or accuracy is None:
        return ""
    stayed = f"{Subject.of(verdict.game).name} only pulled machine {verdict.only_machine + 1}"
    if accuracy < _SCORED_WELL:
        return Span(f"{stayed}, though there was reason to leave it.", "warn")
    if verdict.flagged_rounds:
        return Span(f"{stayed}, which happened to give almost no reason to leave.", "warn")
    return Span(f"{stayed}, which happened to give no reason to leave.", "warn")


def _pseudo_regrets(game: Game) -> str:
    notation = Notation.of(game.settings)
    rival = game.settings.rival_policy.title
    yours = notation.regret(game.score("you").pseudo_regret)
    theirs = notation.regret(game.score("rival").pseudo_regret)
    return (
        f"Pulling worse machines cost {Subject.of(game).as_object} {yours} and {rival} {theirs}: that is pseudo-regret."
    )


def _no_credit(verdict: Verdict) -> Text:
    session = verdict.session
    if session.header.hosted and session.header.revealed:  # a class has no record
        return Span("This game is marked as revealed, since its true means were seen before its end.", "warn")
    made_by = Counter(by for table in session.tables for by in table.game.by[table.game.move_rows])
    reasons = []
    for by, moves in made_by.items():
        how_many = "every move" if moves == made_by.total() else counted(moves, "move")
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
    return Span(f"This game does not count for your record: {', and '.join(reasons)}.", "warn")


def retry_comparison(retry: Verdict, first: Verdict | None) -> list[Text]:
    """Compare a retry with its first attempt, over the rounds that both played."""
    if first is None or not retry.is_complete:
        return []
    rounds = min(first.game.played, retry.game.played)
    label = "First attempt: " if first.game.finished else f"First attempt, to round {rounds:,}: "
    return [line(bold(label), f"{_attempt(first, rounds)}. ", bold("This one: "), f"{_attempt(retry, rounds)}.")]


def _attempt(verdict: Verdict, rounds: int) -> str:
    game = verdict.game
    outcome = Notation.of(game.settings).outcome(game.prefix(rounds).total_loss("you"), rounds)
    if verdict.score is not None and rounds == game.settings.rounds:
        return f"{outcome}, score {fixed(verdict.score, 0)}"
    if verdict.prices is None:
        return outcome
    yours = verdict.prices.you
    if yours.accuracy is not None and rounds == game.settings.rounds:
        return f"{outcome}, accuracy {fixed(yours.accuracy, 0)}"
    return f"{outcome}, at a total price of {fixed(float(yours.of_moves[:rounds].sum()), 1)}"


def lesson_paragraphs(verdict: Verdict) -> list[Text]:
    lesson = verdict.session.header.aids.lesson
    if lesson is None or verdict.session.header.set:
        return []
    found: list[Text] = [Span(lesson.text, "gold")]
    if other := verdict.comparison:
        game = verdict.game
        outcome = Notation.of(game.settings).outcome(other.total_loss, game.played)
        how_often = f"{other.pulls_of_the_best:,} of {counted(game.played, 'round')}"
        found.append(
            f"In this very game {other.title} would pull the best machine in {how_often}, and its pulls {outcome}."
        )
    return found
