"""Gaussian machines of one known sd, whose means are believed to be standard normal.

φ − hλ depends only on the pulls n, on h, and on x = μ − λ. So a layer is a table over n and x, and one more
pull is a convolution.
"""

import math
from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.beliefs import Layer, Model, ValueCurves

_STEP = 0.01
_X = np.arange(-600, 601) * _STEP  # above it φ − hλ is 0, and below it goes on with slope h
_KERNEL_REACH = 5  # standard deviations
_NARROW_KERNEL = 0.8  # steps; below this a sampled density would not have the right variance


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
