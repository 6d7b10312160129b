"""Runs of like moves. Never exploring costs little in each round, and much in all."""

from collections.abc import Sequence
from itertools import groupby

import msgspec

from bandit_tui.analysis.review.move import NEGLIGIBLE, Kind, Move

_LONGEST_PAUSE = 3  # good moves between two visits that still belong to one run
_LONGEST_VISIT = 2  # costly moves on one machine; more make a stay


class Run(msgspec.Struct, frozen=True, eq=False):
    """Costly moves that follow closely on one another, and are alike. It may be a single move."""

    moves: tuple[Move, ...]

    @property
    def price(self) -> float:
        return sum(move.price for move in self.moves)

    @property
    def costliest(self) -> Move:
        return max(self.moves, key=lambda move: move.price)

    @property
    def machines(self) -> set[int]:
        return {move.pull for move in self.moves}


def costly_runs(moves: Sequence[Move]) -> list[Run]:
    """The costliest first. A run is one stay on a machine, or a string of visits to machines that looked worse."""
    runs: list[Run] = []
    last_was_a_visit = False
    for _, on_one_machine in groupby(moves, key=lambda move: move.pull):
        costly = tuple(move for move in on_one_machine if move.price >= NEGLIGIBLE)
        if not costly:
            continue
        is_a_visit = _is_a_visit(costly)
        if is_a_visit and last_was_a_visit and _goes_on(runs[-1].moves[-1], costly[0]):
            runs[-1] = Run(runs[-1].moves + costly)
        else:
            runs.append(Run(costly))
        last_was_a_visit = is_a_visit
    return sorted(runs, key=lambda run: run.price, reverse=True)


def _is_a_visit(costly: Sequence[Move]) -> bool:
    return len(costly) <= _LONGEST_VISIT and all(move.looks_worse_than(move.best_pull) for move in costly)


def _goes_on(before: Move, after: Move) -> bool:
    becomes_late = after.kind is Kind.LATE_EXPLORING and before.kind is not Kind.LATE_EXPLORING
    return after.row - before.row - 1 <= _LONGEST_PAUSE and not becomes_late
