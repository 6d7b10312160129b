"""A confidence interval around each sample's mean."""

import msgspec

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.machines.concentration import threshold


class Intervals(msgspec.Struct, frozen=True, eq=False):
    """m̂ ± width, with every value measured from the true mean m."""

    centres: Floats
    width: float

    @property
    def lows(self) -> Floats:
        return self.centres - self.width

    @property
    def highs(self) -> Floats:
        return self.centres + self.width

    @property
    def missed(self) -> Bools:
        return abs(self.centres) >= threshold(self.width)

    @property
    def reach(self) -> float:
        """How far the farthest end lies from m."""
        return float(abs(self.centres).max()) + self.width
