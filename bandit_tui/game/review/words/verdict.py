"""The verdict in words and tables, the same wherever it is shown."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import SCRIPT, SIDES, Game, Side, by_autopilot
from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import has_bands
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.engine.stakes import TradeOff
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict
from bandit_tui.game.review.words.moves import GRADE_MARKS, heading, mark_of
from bandit_tui.game.session.view import view_of
from bandit_tui.game.session.words import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.session import Session

PSEUDO_REGRET_GLOSS = "Pseudo-regret: how far each pull's mean was from the best mean, added up."
_BANNERS = {"won": Span("You win", "gold"), "lost": Span("You lose", "rival"), "tied": Span("A tie")}
_RESULT_STYLES = {"won": "you", "lost": "rival", "tied": ""}
_SCORED_WELL = 80
_MOST_DIGITS = 9
Rows: TypeAlias = list[list[Text]]

_MOST_MACHINES_PRICED = 10
_MOST_MARKS = 12


def verdict_paragraphs(verdict: Verdict) -> list[Text]:
    """Say who won a game or a set, why, and how well they chose."""
    if len(verdict.tables) > 1:
        return set_paragraphs(verdict)
    return table_paragraphs(verdict.tables[0])


def set_paragraphs(verdict: Verdict) -> list[Text]:
    """Give a set's score, and say at how many tables the rival was beaten and who won."""
    first = verdict.tables[0].game
    finished = [table.game for table in verdict.tables if table.game.finished]
    wins = sum(game.result == "won" for game in finished)
    paragraphs: list[Text] = []
    if verdict.score is not None:
        is_uniform = len({_who_is_usual(table.game) for table in verdict.tables}) == 1
        usual = verdict.usual_score if is_uniform else None
        paragraphs.append(_score_sentence("The set's", verdict.score, usual, first))
    if finished:
        beaten = f"{Subject.of(first).name} beat {first.settings.rival_policy.title}"
        paragraphs.append(f"{beaten} at {wins} of {counted(len(finished), 'table')}{_total_of_a_set(verdict, wins)}.")
    return [paragraph for paragraph in [*paragraphs, _no_credit(verdict.session)] if paragraph]


def key_to_the_marks(verdict: Verdict) -> Line:
    """Name the grades whose marks stand in the list of a set's tables."""
    grades = {move.grade for table in verdict.tables for move in table.moves[:_MOST_MARKS] if move.stakes}
    return joined([line(GRADE_MARKS[grade], dim(f" {GRADES[grade]}")) for grade in sorted(grades)], dim(", "))


def _total_of_a_set(verdict: Verdict, wins: int) -> str:
    """Go on to say who won a finished set, which the total decides and not the number of tables."""
    if not verdict.session.is_over:
        return ""
    result = verdict.result
    half = len(verdict.tables) / 2
    is_a_surprise = (result == "lost" and wins > half) or (result == "won" and wins < half)
    by_how_much = "" if result == "tied" else f" by {Notation().amount(abs(verdict.margin))}"
    return f", {'but' if is_a_surprise else 'and'} {result}{by_how_much} in total"


def table_paragraphs(verdict: TableVerdict) -> list[Text]:
    """Give the verdict on one game, also if it is a table of a set. Until its moves are judged, say that."""
    game = verdict.game
    if not game.played:
        return [headline(game)]
    outcome: list[Text] = [headline(game), _why(game)]
    choices = [_score(verdict), _remark(verdict)]
    paragraphs: list[Text] = [*choices, *outcome] if game.settings.stakes else [*outcome, *choices]
    paragraphs.append(_no_credit(verdict.session))
    return [paragraph for paragraph in paragraphs if paragraph]


def large_words(verdict: TableVerdict) -> Span:
    """Return what a result says in large letters: who won or, at a table that is played for its score, that score."""
    settings = verdict.game.settings
    if not settings.stakes or why_no_prices(settings) or (verdict.moves and verdict.score is None):
        return _BANNERS[verdict.game.result]
    return Span(" " if verdict.score is None else f"{fixed(verdict.score, 0)}/100", "gold")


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


def _why(game: Game) -> str:
    """Say how much of the winner's lead the two pseudo-regrets explain, and how much was luck."""
    you = Subject.of(game)
    rival = game.settings.rival_policy.title
    yours, rivals = (game.score(side).pseudo_regret for side in SIDES)
    notation = Notation.of(game.settings)
    shown = [notation.regret(each) for each in (yours, rivals)]
    costs = f"cost {you.as_object} {shown[0]}, and {rival} {shown[1]}."
    if not game.finished:
        return f"So far, luck aside, worse machines have {costs}"
    if game.result == "tied":
        return f"Luck aside, worse machines {costs}{'' if shown[0] == shown[1] else ' Luck evened that out.'}"
    winners = you.possessive.lower() if game.result == "won" else f"{rival}'s"
    lead = abs(game.total_loss("rival") - game.total_loss("you"))
    deserved = rivals - yours if game.result == "won" else yours - rivals
    share = f"That explains {notation.regret(deserved)} of {winners} lead, and luck explains the rest."
    if deserved >= lead:
        share = f"That explains all of {winners} lead."
    elif deserved <= 0 or shown[0] == shown[1]:
        share = f"So {winners} win was luck."
    return f"Luck aside, worse machines {costs} {share}"


def _who_is_usual(game: Game) -> str:
    """Name the player whose score stands beside yours."""
    return f"{game.settings.ucb_title} in your place" if game.settings.stakes else game.settings.rival_policy.title


def _score_sentence(whose: str, score: float, usual: float | None, game: Game) -> Line:
    judged = "It ignores luck." if game.settings.stakes else "It rates moves, not luck."
    if game.settings.listed:
        judged = "It assumes means that are dealt at random."
    beside = "" if usual is None else f", where {_who_is_usual(game)} gets {fixed(usual, 0)}"
    return line(f"{whose} score is ", bold(f"{fixed(score, 0)} of 100", "gold"), f"{beside}. ", dim(judged))


def _score(verdict: TableVerdict) -> Text:
    game = verdict.game
    if reason := why_no_prices(game.settings):
        return dim(f"The moves of this game cannot be judged: {reason}.")
    if not verdict.moves:
        return dim("Judging the moves…")
    if verdict.score is None:
        return "This game is too short to have a score." if game.finished else "A game gets its score when it ends."
    return _score_sentence(Subject.of(game).possessive, verdict.score, verdict.usual_score, game)


def _remark(verdict: TableVerdict) -> Text:
    """Say the one thing that a score would otherwise hide, or with stakes name the move that mattered most."""
    game = verdict.game
    you = Subject.of(game)
    pulls = game.pulls["you"]
    if game.settings.stakes and verdict.key_move:
        return heading(verdict.key_move)
    if verdict.score is None or verdict.usual_score is None:
        return ""
    if not game.settings.stakes and (pulls == pulls[0]).all():
        stayed = f"{you.name} only pulled machine {pulls[0] + 1}"
        if verdict.score < _SCORED_WELL:
            return Span(f"{stayed}, though there was reason to leave it.", "warn")
        return Span(
            f"{stayed}, which happened to give {'almost ' if verdict.key_move else ''}no reason to leave.", "warn"
        )
    chose_well = verdict.key_move is None or round(verdict.score) > round(verdict.usual_score)
    if not chose_well or game.score("you").pseudo_regret <= game.score("rival").pseudo_regret:
        return ""
    on_the_best = paid(game.losses, pulls)[game.gaps[pulls] == 0]
    if on_the_best.size and on_the_best.mean() > game.means.min():
        return f"The best machine misled {you.as_object}: its pulls went worse than its true mean."
    return f"{you.name} chose well on what was known, and yet pulled worse machines."


def _no_credit(session: Session) -> Text:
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


def retry_comparison(retry: TableVerdict, first: TableVerdict | None) -> list[Text]:
    """Compare a retry with its first attempt, over the rounds that both played."""
    if first is None:
        return []
    rounds = min(first.game.played, retry.game.played)
    label = "First attempt: " if first.game.finished else f"First attempt, to round {rounds:,}: "
    return [line(bold(label), f"{_attempt(first, rounds)}. ", bold("This one: "), f"{_attempt(retry, rounds)}.")]


def _attempt(verdict: TableVerdict, rounds: int) -> str:
    game = verdict.game
    outcome = Notation.of(game.settings).outcome(game.prefix(rounds).total_loss("you"), rounds)
    if verdict.score is not None and rounds == game.settings.rounds:
        return f"{outcome}, score {fixed(verdict.score, 0)}"
    if not verdict.moves:
        return outcome
    return f"{outcome}, at a total price of {fixed(sum(move.price for move in verdict.moves if move.row < rounds), 1)}"


def lesson_paragraphs(verdict: TableVerdict) -> list[Text]:
    lesson = verdict.session.header.aids.lesson
    if lesson is None or verdict.session.header.set:
        return []
    found: list[Text] = [Span(lesson.text, "gold")]
    if other := verdict.other_policy:
        game = verdict.game
        outcome = Notation.of(game.settings).outcome(other.total_loss, game.played)
        how_often = f"{other.pulls_of_the_best:,} of {counted(game.played, 'round')}"
        found.append(
            f"In this very game {other.title} would pull the best machine in {how_often}, and its pulls {outcome}."
        )
    return found


class Account(msgspec.Struct, frozen=True):
    """One player's pseudo-regret, machine by machine."""

    side: Side
    name: str
    pulls: list[str]
    costs: list[str]  # gap × pulls
    bars: list[float]  # the costs, as shares of the largest of either player
    total: str


class Ledger(msgspec.Struct, frozen=True):
    """The regret decomposition of one game. Its means and gaps have enough decimals to check the products."""

    mean_label: str  # at most nine letters
    pulls_label: str
    means: list[str]
    gaps: list[str]
    is_best: list[bool]
    accounts: list[Account]


def ledger_of(session: Session) -> Ledger:
    """Return a game's ledger in the words of its board, which at a table with bands speaks of chances."""
    game = session.game
    notation = Notation.of(game.settings)
    mean_label = "true pay" if notation.rewards else "true loss"
    means = [notation.shown(mean, more_digits=1) for mean in game.means.tolist()]
    gaps = [fixed(gap, notation.digits + 1) if gap else "0" for gap in game.gaps.tolist()]
    if has_bands(view_of(game.prefix(0), session.header.show, hints=session.shows_advice)):
        mean_label = "pays" if notation.rewards else "is free"
        means = [f"{1 - mean:.1%}" for mean in game.means.tolist()]
        gaps = [f"{gap:.1%}" if gap else "0" for gap in game.gaps.tolist()]
    counts = {side: game.tally(side).counts for side in SIDES}
    largest = max(float((game.gaps * each).max()) for each in counts.values()) or 1.0
    accounts = []
    for side, name in zip(SIDES, (Subject.of(game).label, game.settings.rival_policy.title), strict=True):
        costs = (game.gaps * counts[side]).tolist()
        pulls = [f"{count:,.0f}" for count in counts[side]]
        shown = [notation.regret(cost) if cost else "0" for cost in costs]
        total = notation.regret(game.score(side).pseudo_regret)
        accounts.append(Account(side, name, pulls, shown, [cost / largest for cost in costs], total))
    is_best = (game.gaps == 0).tolist()
    return Ledger(mean_label, f"pulls {notation.words.count}", means, gaps, is_best, accounts)


def ledger_rows(ledger: Ledger) -> Rows:
    """Return a row for each machine, and then both pseudo-regrets."""
    names = [bold(f"{each.name}: gap × pulls", each.side) for each in ledger.accounts]
    rows: Rows = [[dim("machine"), dim(ledger.mean_label), dim("gap Δ"), *names]]
    for machine, is_best in enumerate(ledger.is_best):
        name = bold(f"{machine + 1} best", "gold") if is_best else Span(str(machine + 1))
        costs = [line(dim(f"×{each.pulls[machine]} = "), each.costs[machine]) for each in ledger.accounts]
        rows.append([name, ledger.means[machine], ledger.gaps[machine], *costs])
    return [*rows, ["in all", "", "", *(bold(each.total, each.side) for each in ledger.accounts)]]


def price_rows(
    seen: Tally,
    prices: Floats,
    chosen: int | None,
    notation: Notation,
    trade_off: TradeOff | None = None,
    record: str = "record",
    machines: Sequence[int] | None = None,
    bar: int = 0,
) -> Rows:
    """Return what was known of each machine before a move, and its price. `bar` is the cells of the longest bar.

    Among many machines, and unless `machines` says which, only the chosen one and the best few are listed.
    """
    if machines is None:
        by_interest = np.lexsort((prices, np.arange(len(prices)) != chosen))
        machines = sorted(by_interest[:_MOST_MACHINES_PRICED].tolist())
    headings = ["machine", record, *(("costs now", "saves later") if trade_off else ()), "price"]
    rows: Rows = [[dim(heading) for heading in headings]]
    for machine in machines:
        name = bold(f"{machine + 1} chosen", "you") if machine == chosen else Span(str(machine + 1))
        price = bold(fixed(prices[machine]), "you") if machine == chosen else Span(fixed(prices[machine]))
        if prices[machine] < NEGLIGIBLE:
            price = bold("0.00 ✓", "good")
        weights = _weights(trade_off, machine, bar) if trade_off else []
        known = notation.record(seen.counts[machine], seen.sums[machine])
        rows.append([name, known, *weights, price])
    return rows


def _weights(trade_off: TradeOff, machine: int, bar: int) -> list[Text]:
    """Return a machine's cost now and what it saves later, with bars on one scale that meet in the middle."""
    largest = max(trade_off.costs.max(), trade_off.worths.max(), NEGLIGIBLE)
    cost, worth = (float(each[machine]) for each in (trade_off.costs, trade_off.worths))
    against, in_favour = ("▇" * math.ceil(bar * round(amount, 2) / round(largest, 2)) for amount in (cost, worth))
    space = " " if bar else ""
    return [line(fixed(cost), space, Span(against, "bad")), line(Span(in_favour, "good"), space, fixed(worth))]


def prices_of_a_move(move: Move, machines: Sequence[int] | None = None, bar: int = 0) -> Rows:
    notation = Notation.of(move.game.settings)
    record = "pooled" if move.pools_both_players else "record"
    return price_rows(move.seen, move.prices, move.pull, notation, move.trade_off, record, machines, bar)


def set_rows(verdict: Verdict) -> Rows:
    """List a set's tables. An unfinished one keeps the rival's total to itself, which would tell of its machines."""
    first = verdict.tables[0].game
    noun = Notation.of(first.settings).words.noun
    headings = ("table", "moves", "score", f"{noun}: {Subject.of(first).label}", first.settings.rival_policy.title)
    rows: Rows = [[dim(heading) for heading in headings]]
    for number, table in enumerate(verdict.tables, 1):
        game = table.game
        yours, rivals = (Notation.of(game.settings).total(game.total_loss(side), game.played) for side in SIDES)
        score = bold("–" if table.score is None else fixed(table.score, 0))
        rows.append(
            [
                f"{number}  {table.session.header.table_title}".strip(),
                [mark_of(move) for move in table.moves[:_MOST_MARKS] if move.stakes],
                score if game.finished else dim("unfinished"),
                Span(yours, "you"),
                Span("–" if table.session.hides_means else rivals, "rival"),
            ]
        )
    return rows
