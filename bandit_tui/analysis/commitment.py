"""Trying two Bernoulli machines equally often, and then trusting the better average for good."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.special import log_choose


class TwoMachines(msgspec.Struct, frozen=True):
    better: float  # their mean losses, strictly between 0 and 1
    worse: float

    @property
    def gap(self) -> float:
        return self.worse - self.better

    def chance_of_wrong_pick(self, pulls: int) -> float:
        """After so many pulls of each. A tie is settled by a coin."""
        of_better = _binomial(pulls, self.better)
        of_worse = _binomial(pulls, self.worse)
        worse_has_fewer_losses = of_worse.cumsum() - of_worse
        return float(of_better @ (worse_has_fewer_losses + of_worse / 2))

    def expected_regret(self, pulls: int, rounds: int) -> float:
        """m·Δ for exploring, and Δ for each later round if the pick was wrong."""
        return self.gap * (pulls + self.chance_of_wrong_pick(pulls) * (rounds - 2 * pulls))


def _binomial(n: int, p: float) -> Floats:
    k = np.arange(n + 1.0)
    return np.asarray(np.exp(log_choose(n, k) + k * np.log(p) + (n - k) * np.log1p(-p)))
