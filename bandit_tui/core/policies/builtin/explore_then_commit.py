"""Tries every machine m times, and then stays with the best of them for good."""

import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Parameter, Reason, untried_first
from bandit_tui.core.text import counted


class ExploreThenCommit(BuiltinPolicy, frozen=True):
    """Takes as a machine's index its pulls n while t ≤ mN, its average m̂ at t = mN + 1, and −n from then on."""

    name = "etc"
    title = "ETC"
    other_names = ("explore-then-commit", "explore-first")
    full_name = "Explore Then Commit"
    summary = "tries each machine equally often, then keeps to the best"
    parameters = (Parameter("m", "m", limits.check_count, lambda rules: 10),)

    m: float

    def formula(self, seen: Observed) -> Floats:
        decision = self._decision_round(seen)
        committed = np.where(seen.t == decision, seen.means, -seen.counts)
        return untried_first(seen, np.where(seen.t < decision, seen.counts, committed))

    def reason(self, seen: Observed) -> Reason:
        decision = self._decision_round(seen)
        if seen.t < decision:
            return Reason(
                IndexKind.COUNT, (f"I first try each machine {counted(self.m, 'time')}. Next is machine {{machine}}.",)
            )
        if seen.t == decision:
            return Reason(IndexKind.ESTIMATE, ("I commit to machine {machine}, which has my {best} average.",))
        return Reason(IndexKind.COUNT, ("I have committed to machine {machine}.",))

    def _decision_round(self, seen: Observed) -> float:
        arms: int = seen.counts.shape[1]
        return self.m * arms + 1
