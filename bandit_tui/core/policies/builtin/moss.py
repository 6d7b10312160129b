"""The minimax optimal strategy in the stochastic case."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import SIGMA, BuiltinPolicy, IndexKind, Reason, untried_first


class MOSS(BuiltinPolicy, frozen=True):
    """Takes m̂ − σ√((4/n)·ln max(1, T/(N·n))) as a machine's index, so the bonus ends after T/N pulls."""

    name = "moss"
    title = "MOSS"
    full_name = "Minimax Optimal Strategy in the Stochastic case"
    summary = "plays UCB, with no bonus after a fair share of pulls"
    parameters = (SIGMA,)

    sigma: float

    def formula(self, seen: Observed) -> Floats:
        arms = seen.counts.shape[1]
        neglect = np.maximum(1, seen.horizon / (arms * seen.counts))
        bonus = width(self.sigma, 2 * np.log(neglect), seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(4 ln max(1, T/N{count})/{count})")
