"""The policy that pulls at random in every round."""

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Reason


class UniformPlay(BuiltinPolicy, frozen=True):
    """Takes a uniform random number as each machine's index."""

    name = "uniform"
    title = "Uniform"
    other_names = ("random",)
    summary = "pulls at random and never learns"

    def formula(self, seen: Observed) -> Floats:
        return seen.uniform()

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.LOTTERY, ("I always pull at random. This time it is machine {machine}.",))
