"""UCB with one confidence level for the whole game, as Lattimore and Szepesvári teach it."""

import math

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import SIGMA, GuaranteedPolicy, IndexKind, Parameter, Reason, untried_first


class UCBDelta(GuaranteedPolicy, frozen=True):
    """Takes m̂ − σ√(2·ln(1/δ) / n) as a machine's index."""

    name = "ucb-delta"
    title = "UCB-δ"
    full_name = "Upper Confidence Bound at level δ"
    summary = "plays UCB with a bonus that time does not raise"
    parameters = (Parameter("delta", "δ", limits.check_risk, lambda rules: rules.horizon**-2), SIGMA)
    statement = "E[{count}] ≤ 16σ²·ln T/Δ² + 3"
    condition = "δ = 1/T²"

    delta: float

    def formula(self, seen: Observed) -> Floats:
        bonus = width(self.sigma, -math.log(self.delta), seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(2 ln(1/δ)/{count})")

    def failed_condition(self, rounds: int) -> str | None:
        if math.isclose(self.delta, rounds**-2):
            return None
        return f"δ = {self.delta:g} is not 1/T²"

    def most_pulls(self, difficulty: Floats) -> Floats:
        return 16 * difficulty + 3
