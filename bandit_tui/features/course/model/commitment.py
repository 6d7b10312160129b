"""Trying two Bernoulli machines equally often, and then trusting the better average for good."""

import msgspec

from bandit_tui.core.machines.concentration import binomial_chances


class TwoMachines(msgspec.Struct, frozen=True):
    better: float  # their mean losses, strictly between 0 and 1
    worse: float

    @property
    def gap(self) -> float:
        return self.worse - self.better

    def chance_of_wrong_pick(self, pulls: int) -> float:
        """After so many pulls of each. A tie is settled by a coin."""
        of_better = binomial_chances(pulls, self.better)
        of_worse = binomial_chances(pulls, self.worse)
        worse_has_fewer_losses = of_worse.cumsum() - of_worse
        return float(of_better @ (worse_has_fewer_losses + of_worse / 2))

    def expected_regret(self, pulls: int, rounds: int) -> float:
        """m·Δ for exploring, and Δ for each later round if the pick was wrong."""
        return self.gap * (pulls + self.chance_of_wrong_pick(pulls) * (rounds - 2 * pulls))
