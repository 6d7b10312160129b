"""What the engine believes of Bernoulli and Gaussian machines, and how it solves one alone.

It solves one machine at a time, against a safe machine that always costs λ. With h rounds left:

    φ(s, 0, λ) = 0
    φ(s, h, λ) = min( h·λ,  μ(s) + E φ(s′, h−1, λ) )          s′ is the state s after one more pull

For a Gaussian machine, φ − hλ depends only on the pulls n, on h, and on x = μ − λ. So a layer is a table over n and x,
and one more pull is a convolution.
"""

import math
from collections.abc import Iterator
from typing import ClassVar

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Tally

_CELLS = 128  # part of the definition of a price: a finer grid would move some by up to 0.04
_FINE_MEANS = (np.arange(2_000) + 0.5) / 2_000
_LAMBDAS = np.linspace(0, 1, _CELLS + 1, dtype=np.float32)
_STEP = 0.01
_X = np.arange(-600, 601) * _STEP  # above it φ − hλ is 0, and below it goes on with slope h
_KERNEL_REACH = 5  # standard deviations
_NARROW_KERNEL = 0.8  # steps; below this a sampled density would not have the right variance


class ValueCurves(msgspec.Struct, frozen=True, eq=False):
    """φ over an even grid of λ, in arrays of shape (positions, machines, grid)."""

    now: Floats
    after_a_pull: Floats  # E φ(s′)
    first_lambda: float | Floats  # so low that the safe machine always wins; it may differ by position
    step: float


class Layer:
    """φ of every state, for one number of rounds left."""

    def curves(self, seen: Tally) -> ValueCurves:
        raise NotImplementedError


class Model(msgspec.Struct, frozen=True):
    """The engine's beliefs about one kind of machine. Its prior is the way that means are dealt."""

    prior_mean: ClassVar[float]
    grade_from: ClassVar[tuple[float, float, float]]  # the prices of an inaccuracy, a mistake and a blunder

    def believed_means(self, seen: Tally) -> Floats:
        raise NotImplementedError

    def layers(self, reach: int) -> Iterator[Layer]:
        """Yield φ for h = 1, 2, …, in the states of at most `reach` − h pulls. Each is valid until the next."""
        raise NotImplementedError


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


class GaussianModel(Model, frozen=True):
    prior_mean = 0.0
    grade_from = (0.175, 0.525, 1.05)  # these means are 3.5 times as spread as Bernoulli ones

    sd: float

    def believed_means(self, seen: Tally) -> Floats:
        return seen.sums / (self.sd**2 + seen.counts)

    def layers(self, reach: int) -> Iterator[Layer]:
        kernels = [self._kernel(pulls) for pulls in range(reach)]
        after_a_pull = np.zeros((reach, len(_X)))
        for h in range(1, reach + 1):
            now = np.minimum(0, _X + after_a_pull)
            after_a_pull = np.empty((len(now) - 1, len(_X)))
            for pulls in range(len(after_a_pull)):
                after_a_pull[pulls] = _expected(now[pulls + 1], kernels[pulls], h)
            yield _Table(self, h, now, after_a_pull)

    def _kernel(self, pulls: int) -> Floats:
        """Return the chance of each move of the believed mean, in steps, at the next pull."""
        variance_before, variance_after = (self.sd**2 / (self.sd**2 + n) for n in (pulls, pulls + 1))
        spread = math.sqrt(variance_before - variance_after) / _STEP
        if spread < _NARROW_KERNEL:
            side = spread**2 / 2
            return np.array([side, 1 - 2 * side, side])
        half = math.ceil(_KERNEL_REACH * spread)
        density = np.exp(-0.5 * (np.arange(-half, half + 1) / spread) ** 2)
        return np.asarray(density / density.sum())


def _expected(row: Floats, kernel: Floats, h: int) -> Floats:
    half = len(kernel) // 2
    below = row[0] + h * _STEP * np.arange(-half, 0)
    return np.convolve(np.concatenate([below, row, np.zeros(half)]), kernel, "valid")


class _Table(Layer):
    def __init__(self, model: GaussianModel, h: int, now: Floats, after_a_pull: Floats) -> None:
        self._model = model
        self._h = h
        self._now = now
        self._after_a_pull = after_a_pull

    def curves(self, seen: Tally) -> ValueCurves:
        believed = self._model.believed_means(seen)
        # Around the best believed mean: farther down no machine is pulled, and farther up that one always is.
        lambdas = believed.min(axis=1, keepdims=True) + _X
        x = believed[..., None] - lambdas[:, None]
        pulls = seen.counts.astype(np.int64)
        safe = self._h * lambdas[:, None]
        now = np.empty(x.shape)
        after_a_pull = np.empty(x.shape)
        for state in np.ndindex(pulls.shape):
            now[state] = self._look_up(self._now[pulls[state]], x[state])
            after_a_pull[state] = self._look_up(self._after_a_pull[pulls[state]], x[state])
        return ValueCurves(safe + now, safe + after_a_pull, first_lambda=lambdas[:, :1], step=_STEP)

    def _look_up(self, row: Floats, x: Floats) -> Floats:
        return np.asarray(np.interp(x, _X, row) + self._h * np.minimum(x - _X[0], 0))
