"""Tries each machine once, and from then on only exploits."""

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Reason, untried_first


class Greedy(BuiltinPolicy, frozen=True):
    """Takes a machine's average m̂ as its index."""

    name = "greedy"
    title = "Greedy"
    summary = "takes the best average, and so can get stuck"

    def formula(self, seen: Observed) -> Floats:
        return untried_first(seen, seen.means)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.ESTIMATE, ("Machine {machine} has my {best} average, {value}.",))
