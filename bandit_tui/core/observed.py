"""All that a policy may know."""

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.machines import LossKind


class Rules(msgspec.Struct, frozen=True):
    """What everyone is told before the first round."""

    horizon: int
    sigma: float
    alpha: float
    kind: LossKind


class Observed(msgspec.Struct, frozen=True, eq=False):
    """A policy's own pulls before round `t`. The arrays have shape (runs, machines).

    Built-in policies also accept rows that are successive rounds of one run, with `t` as a
    column; that is how a whole game is checked or graded in one call. Other policies always
    get a plain `t`.
    """

    counts: Floats
    sums: Floats
    means: Floats  # sums / counts, and 0 for a machine not yet pulled
    t: int | Ints
    _rules: Rules
    _streams: Bits

    @property
    def horizon(self) -> int:
        return self._rules.horizon

    @property
    def sigma(self) -> float:
        return self._rules.sigma

    @property
    def kind(self) -> LossKind:
        return self._rules.kind

    def uniform(self, k: int = 0) -> Floats:
        """This round's k-th draw on [0, 1), for each run and machine."""
        return draws.unit(draws.absorb(self._round_streams(), k))

    def normal(self, k: int = 0) -> Floats:
        """This round's k-th draw as a standard normal, for each run and machine."""
        return draws.normal(draws.absorb(self._round_streams(), k))

    def _round_streams(self) -> Bits:
        return draws.absorb(self._streams, self.t)


def empirical_means(counts: Floats, sums: Floats) -> Floats:
    """Always sum / count: a running-mean update would change exact ties."""
    return sums / np.maximum(counts, 1)


def tally(pulls: Ints, paid: Floats, arms: int) -> tuple[Floats, Floats]:
    """Counts and sums of losses per machine."""
    counts, sums = np.bincount(pulls, minlength=arms), np.bincount(pulls, paid, minlength=arms)
    return counts.astype(np.float64), sums.astype(np.float64)


def running_tally(pulls: Ints, losses: Floats, counts: Floats, sums: Floats) -> tuple[Floats, Floats]:
    """The tally at the start and after each of `pulls`, added up in the order of play."""
    pulled = pulls[:, None] == np.arange(len(counts))
    return np.vstack([counts, pulled]).cumsum(axis=0), np.vstack([sums, pulled * losses]).cumsum(axis=0)
