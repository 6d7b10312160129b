"""Finds the mistake that cost a class most, and a case of it to put to the room."""

from collections import defaultdict
from itertools import chain

import msgspec
import numpy as np

from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move
from bandit_tui.game.review.model.verdict import Verdict

_COMMON = 0.25  # of the class, and at least two students


class Mistake(msgspec.Struct, frozen=True, eq=False):
    """A kind of mistake, how widely it was made, and one student's move as an example."""

    kind: Kind
    students: int
    share_of_price: float
    example: Move
    made_by: str


def costliest_common_mistake(verdicts: list[Verdict]) -> Mistake | None:
    """Return the costliest kind of mistake among the common ones, or among all if none is common."""
    made: dict[Kind, dict[Verdict, list[Move]]] = defaultdict(lambda: defaultdict(list))
    for verdict in verdicts:
        for move in chain.from_iterable(table.moves for table in verdict.tables):
            if _is_a_mistake(move):
                made[move.kind][verdict].append(move)
    if not made:
        return None
    prices = {kind: sum(move.price for moves in made[kind].values() for move in moves) for kind in made}
    common = [kind for kind in made if len(made[kind]) >= max(2, _COMMON * len(verdicts))]
    kind = max(common or prices, key=lambda kind: prices[kind])

    example, verdict = _typical_case(made[kind])
    share = prices[kind] / sum(prices.values())
    return Mistake(kind, len(made[kind]), share, example, verdict.session.header.player)


def _typical_case(made: dict[Verdict, list[Move]]) -> tuple[Move, Verdict]:
    """Return the middle one of each student's worst moves, among those that make the best question for a room."""
    worst = [(max(moves, key=lambda move: (_merit(move)[1], move.price)), verdict) for verdict, moves in made.items()]
    most_merit = max(_merit(move) for move, _ in worst)
    cases = sorted((case for case in worst if _merit(case[0]) == most_merit), key=lambda case: case[0].price)
    return cases[len(cases) // 2]


def _merit(move: Move) -> tuple[bool, bool]:
    """Tell whether a move has a single right answer, and whether it is a stake from which there was still to learn."""
    has_one_answer = int(np.count_nonzero(move.prices < NEGLIGIBLE)) == 1
    return has_one_answer, len(move.stakes) > 1


def _is_a_mistake(move: Move) -> bool:
    """Tell whether a move had a price. With stakes it must be flagged, since its student was told that it was good."""
    return move.grade > 0 if move.stakes else move.price >= NEGLIGIBLE
