"""A policy with its parameters filled in, ready to play."""

from collections.abc import Callable, Mapping

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Observed


class Policy(msgspec.Struct, frozen=True):
    name: str  # "ucb"; empty for someone's own policy
    spec: str  # "ucb:alpha=0.5", as the command line takes it
    title: str  # "UCB", as the screen calls it
    function: Callable[..., Floats]
    parameters: Mapping[str, float]

    def index(self, seen: Observed) -> Floats:
        # Formulas divide by the count of a machine that has not been pulled, then overwrite the result.
        with np.errstate(all="ignore"):
            return self.function(seen, **self.parameters)

    def choose(self, seen: Observed) -> Ints:
        return lowest(self.index(seen))


def lowest(index: Floats) -> Ints:
    """The machine with the lowest index in each row. Ties go to the lowest-numbered one."""
    runs, arms = index.shape
    if runs < 200 or arms > 255:
        return np.asarray(index.argmin(axis=1))
    # argmin pays for every short row; whole-column operations are several times faster.
    countdown = np.arange(arms, 0, -1, dtype=np.uint8)
    ties = (index == index.min(axis=1, keepdims=True)).view(np.uint8)
    return np.asarray(arms - (ties * countdown).max(axis=1), np.int64)
