"""The rating, the rivals to pass, and the habits behind a player's mistakes."""

import math
import statistics
from collections.abc import Iterable, Sequence

import msgspec

from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.builtin.greedy import EpsilonGreedy, ExploreThenCommit, Greedy, UniformPlay
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import KLUCB, MOSS, UCB, UCBDelta
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.game.review.model.verdict import Verdict

GAMES_IN_A_RATING = 10
GAMES_UNTIL_FIRM = 5


class Rating(msgspec.Struct, frozen=True):
    value: float
    standard_error: float | None  # one game has none
    games: int

    @property
    def is_provisional(self) -> bool:
        return self.games < GAMES_UNTIL_FIRM

    def is_clearly_above(self, accuracy: float) -> bool:
        if self.is_provisional or self.standard_error is None:
            return False
        return self.value - self.standard_error > accuracy


def rating_of(accuracies: Sequence[float]) -> Rating | None:
    """Return the rating that these accuracies give, the oldest first, or None if there are none."""
    latest = accuracies[-GAMES_IN_A_RATING:]
    if not latest:
        return None
    standard_error = None
    if len(latest) > 1:
        standard_error = statistics.stdev(latest) / math.sqrt(len(latest))
    return Rating(statistics.fmean(latest), standard_error, len(latest))


class RivalLevel(msgspec.Struct, frozen=True):
    policy: type[BuiltinPolicy]
    accuracy: int


# From the weakest up. docs/engine.md gives the method.
RIVAL_LEVELS = [
    RivalLevel(UniformPlay, 3),
    RivalLevel(ExploreThenCommit, 3),
    RivalLevel(UCB, 56),
    RivalLevel(UCBDelta, 61),
    RivalLevel(MOSS, 66),
    RivalLevel(Thompson, 77),
    RivalLevel(EpsilonGreedy, 83),
    RivalLevel(KLUCB, 87),
    RivalLevel(Greedy, 91),
    RivalLevel(Gittins, 100),
]


def next_to_pass(rating: Rating) -> RivalLevel:
    """Return the weakest rival that is not passed. A provisional rating looks to the rival above it."""
    for level in RIVAL_LEVELS:
        if rating.is_provisional and level.accuracy >= rating.value:
            return level
        if not rating.is_provisional and not rating.is_clearly_above(level.accuracy):
            return level
    return RIVAL_LEVELS[-1]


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
