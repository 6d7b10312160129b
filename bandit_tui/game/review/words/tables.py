"""The tables of a result and a review, as rows of cells under a row of headings. Both front ends draw these."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import SIDES, Side
from bandit_tui.core.observed import Tally
from bandit_tui.game.board.model.machines import has_bands
from bandit_tui.game.engine.stakes import TradeOff
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import mark_of
from bandit_tui.game.session.view import view_of
from bandit_tui.game.session.words import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Span, Text, bold, dim, line
from bandit_tui.storage.session import Session

Rows: TypeAlias = list[list[Text]]

_MOST_MACHINES_PRICED = 10
_MOST_MARKS = 12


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
        known = notation.record(seen.counts[machine], seen.sums[machine]) if seen.counts[machine] else "untried"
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
