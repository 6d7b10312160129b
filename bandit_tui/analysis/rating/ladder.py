"""The rivals' own mean accuracies in rated games."""

import msgspec

from bandit_tui.analysis.rating.rating import Rating
from bandit_tui.core.policies.builtin.epsilon_greedy import EpsilonGreedy
from bandit_tui.core.policies.builtin.explore_then_commit import ExploreThenCommit
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.builtin.greedy import Greedy
from bandit_tui.core.policies.builtin.kl_ucb import KLUCB
from bandit_tui.core.policies.builtin.moss import MOSS
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.policies.builtin.ucb_delta import UCBDelta
from bandit_tui.core.policies.builtin.uniform import UniformPlay
from bandit_tui.core.policies.policy import BuiltinPolicy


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


def highest_passed(rating: Rating) -> RivalLevel | None:
    passed = [level for level in RIVAL_LEVELS if rating.is_clearly_above(level.accuracy)]
    if not passed:
        return None
    return passed[-1]


def next_to_pass(rating: Rating) -> RivalLevel:
    """A provisional rating has passed no one yet, so it looks to the rival above it."""
    for level in RIVAL_LEVELS:
        if rating.is_provisional and level.accuracy >= rating.value:
            return level
        if not rating.is_provisional and not rating.is_clearly_above(level.accuracy):
            return level
    return RIVAL_LEVELS[-1]
