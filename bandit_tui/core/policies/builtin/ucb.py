"""The upper confidence bound, which in losses is a lower one."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import ALPHA, SIGMA, GuaranteedPolicy, IndexKind, Reason, untried_first


class UCB(GuaranteedPolicy, frozen=True):
    """Takes a machine's average less its bonus as its index: B = m̂ − σ√(2α·ln t / n)."""

    name = "ucb"
    title = "UCB"
    other_names = ("upper-confidence-bound",)
    full_name = "Upper Confidence Bound"
    summary = "judges each machine by its index: its best case"
    parameters = (ALPHA, SIGMA)
    statement = "E[{count}] ≤ 8σ²α·ln T/Δ² + α/(α − 2)"
    condition = "α > 2"

    alpha: float

    def formula(self, seen: Observed) -> Floats:
        bonus = width(self.sigma, self.alpha * np.log(seen.t), seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(2α ln t/{count})")

    def failed_condition(self, rounds: int) -> str | None:
        if self.alpha > 2:
            return None
        return f"α = {self.alpha:g} is not above 2"

    def most_pulls(self, difficulty: Floats) -> Floats:
        return 8 * self.alpha * difficulty + self.alpha / (self.alpha - 2)
