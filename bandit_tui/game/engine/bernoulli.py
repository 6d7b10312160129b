"""Bernoulli machines, whose means are believed to be uniform on [0, 1]."""

from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.beliefs import Layer, Model, ValueCurves

_CELLS = 128  # part of the definition of a price: a finer grid would move some by up to 0.04
_FINE_MEANS = (np.arange(2_000) + 0.5) / 2_000
_LAMBDAS = np.linspace(0, 1, _CELLS + 1, dtype=np.float32)


class BernoulliModel(Model, frozen=True):
    prior_mean = 0.5
    grade_from = (0.05, 0.15, 0.30)

    def believed_means(self, seen: Tally) -> Floats:
        return chance_of_loss(seen.counts, seen.sums)

    def layers(self, reach: int) -> Iterator[Layer]:
        layer = _Triangle(reach)
        for h in range(1, reach + 1):
            layer.add_a_round(h, most_pulls=reach - h)
            yield layer


def chance_of_loss(pulls: int | Floats, losses: Floats) -> Floats:
    """Return the believed mean of a machine that cost 1 in `losses` of its `pulls`."""
    return (1 + losses) / (2 + pulls)


def _first_row(pulls: Ints) -> Ints:
    return pulls * (pulls + 1) // 2


class _Triangle(Layer):
    """A row of φ for each state: first the one of 0 pulls, then the two of 1 pull, and so on, by their losses."""

    def __init__(self, most_pulls: int) -> None:
        starts = _first_row(np.arange(most_pulls + 2))
        self._phi = np.zeros((starts[-1], len(_LAMBDAS)), np.float32)
        self._by_pulls = np.split(self._phi, starts[1:-1])
        self._chances = [
            chance_of_loss(pulls, np.arange(pulls + 1, dtype=np.float32))[:, None] for pulls in range(most_pulls)
        ]

    def add_a_round(self, h: int, most_pulls: int) -> None:
        """Advance φ to h rounds left, in place. A state needs only those of one more pull, written later."""
        stopping = h * _LAMBDAS
        for pulls in range(most_pulls + 1):
            after_a_win = self._by_pulls[pulls + 1][:-1]
            after_a_loss = self._by_pulls[pulls + 1][1:]
            going_on = after_a_win + self._chances[pulls] * (1 + after_a_loss - after_a_win)
            np.minimum(stopping, going_on, out=self._by_pulls[pulls])

    def curves(self, seen: Tally) -> ValueCurves:
        pulls = seen.counts.astype(np.int64)
        losses = seen.sums.astype(np.int64)
        after_a_win = self._phi[_first_row(pulls + 1) + losses]
        after_a_loss = self._phi[_first_row(pulls + 1) + losses + 1]
        chance = chance_of_loss(seen.counts, seen.sums)[..., None]
        return ValueCurves(
            now=self._phi[_first_row(pulls) + losses].astype(np.float64),
            after_a_pull=(1 - chance) * after_a_win + chance * after_a_loss,
            first_lambda=0.0,
            step=1 / _CELLS,
        )


def belief_density(pulls: float, losses: float, means: Floats) -> Floats:
    """Return how likely each of these true means is after a record, as shares that add up to 1."""
    log_density = losses * np.log(means) + (pulls - losses) * np.log1p(-means)
    density = np.exp(log_density - log_density.max())
    return np.asarray(density / density.sum())


def likely_range(pulls: float, losses: float) -> tuple[float, float]:
    """Return the range that holds a machine's true mean with a chance of 90%, after this record."""
    low, high = _FINE_MEANS[np.searchsorted(belief_density(pulls, losses, _FINE_MEANS).cumsum(), [0.05, 0.95])]
    return float(low), float(high)
