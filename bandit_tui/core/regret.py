"""Regret, pseudo-regret, the luck between them, and who won."""

from typing import Literal, TypeAlias, TypeVar

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints

Result: TypeAlias = Literal["won", "tied", "lost"]
Amount = TypeVar("Amount", float, Floats)

_ADDED_IN_PAIRS = 8  # NumPy adds so many terms of a row in pairs, and any fewer from left to right


class Score(msgspec.Struct, frozen=True):
    total_loss: float
    regret: float
    pseudo_regret: float

    @property
    def luck(self) -> float:
        """Pseudo-regret less regret, which is positive for a lucky player."""
        return self.pseudo_regret - self.regret


def gaps(means: Floats) -> Floats:
    """Return each machine's gap Δ_i = m_i − m*, along the last axis."""
    above: Floats = means - means.min(axis=-1, keepdims=True)
    return above


def regret(total_loss: Amount, t: int | Ints, best_mean: float | Floats) -> Floats:
    """Return the total loss less what the best machine costs on average in t rounds: Σ ℓ_s(I_s) − t·m*."""
    return np.asarray(total_loss - t * best_mean, np.float64)


def pseudo_regret(counts: Floats, gap: Floats) -> Floats:
    """Return Σ Δ_i·n_i along the last axis, added in an order that does not depend on the other axes."""
    if counts.shape[-1] < _ADDED_IN_PAIRS:  # any layout gives the same sum, and the given one is the fastest
        return np.asarray((counts * gap).sum(axis=-1))
    return np.asarray(np.multiply(counts, gap, order="C").sum(axis=-1))


def compare(first: float | Floats, second: float | Floats) -> Floats:
    """Return −1 where `first` is lower, 1 where it is higher, and 0 where only rounding parts the two."""
    return np.where(np.isclose(first, second, rtol=1e-11, atol=1e-12), 0.0, np.sign(first - second))


def result_of(your_loss: float, rival_loss: float) -> Result:
    """Return your result against the rival. The lower total loss wins."""
    sign = compare(your_loss, rival_loss)
    if sign < 0:
        return "won"
    if sign > 0:
        return "lost"
    return "tied"
