"""What it costs to try two machines equally often, and then to keep one for good."""

import msgspec

from bandit_tui.core.machines.concentration import binomial_chances


class TwoMachines(msgspec.Struct, frozen=True):
    """Two Bernoulli machines, for a player who tries both equally often and then keeps the better average."""

    better: float  # their mean losses, strictly between 0 and 1
    worse: float

    @property
    def gap(self) -> float:
        return self.worse - self.better

    def chance_of_wrong_pick(self, pulls: int) -> float:
        """Return the chance of keeping the worse machine after `pulls` of each. A coin settles a tie."""
        of_better = binomial_chances(pulls, self.better)
        of_worse = binomial_chances(pulls, self.worse)
        worse_has_fewer_losses = of_worse.cumsum() - of_worse
        return float(of_better @ (worse_has_fewer_losses + of_worse / 2))

    def expected_regret(self, pulls: int, rounds: int) -> float:
        return regret_of_looking(self.gap, pulls, self.chance_of_wrong_pick(pulls), rounds)


def regret_of_looking(gap: float, pulls: int, chance_of_wrong_pick: float, rounds: int) -> float:
    """Return the gap for each try of the worse machine, and for each later round if the pick was wrong."""
    return gap * (pulls + chance_of_wrong_pick * (rounds - 2 * pulls))
