"""Whether a player's mistakes come from exploring too much or too little."""

from collections.abc import Iterable

import msgspec

from bandit_tui.analysis.review.verdict import Verdict


class Habits(msgspec.Struct, frozen=True):
    """The total price of moves, in two parts."""

    exploring: float
    not_exploring: float

    @property
    def total(self) -> float:
        return self.exploring + self.not_exploring


def habits_of(games: Iterable[Verdict]) -> Habits:
    moves = [move for game in games for move in game.moves]
    exploring = sum(move.price for move in moves if move.explores)
    return Habits(exploring, sum(move.price for move in moves) - exploring)
