"""What the losses so far say about each machine's mean, starting from the prior that means are dealt from."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.special import log_choose

_REACH = 6  # standard deviations; beyond them a density counts as 0
_SMALLEST_SD = 1e-12


class Beliefs(msgspec.Struct, frozen=True, eq=False):
    """A density for each row and machine, which lies between `low` and `high`."""

    low: Floats  # (rows, machines)
    high: Floats

    def log_density(self, x: Floats) -> Floats:
        """From points of shape (rows, 1, points) to values of shape (rows, machines, points)."""
        raise NotImplementedError


class BetaBeliefs(Beliefs, frozen=True, eq=False):
    """About Bernoulli machines, from a uniform prior: f(x) = (n + 1)·C(n, losses)·x^losses·(1 − x)^wins."""

    coefficients: Floats  # of 1, ln x and ln(1 − x) in ln f(x)

    @classmethod
    def after(cls, counts: Floats, losses: Floats) -> "BetaBeliefs":
        wins = counts - losses
        mean = (losses + 1) / (counts + 2)
        sd = np.sqrt(mean * (1 - mean) / (counts + 3))
        room_for_skew = 12 / (counts + 2)
        reach = _REACH * sd + room_for_skew
        log_constant = np.log1p(counts) + log_choose(counts, losses)
        return cls(
            low=np.maximum(mean - reach, 0),
            high=np.minimum(mean + reach, 1),
            coefficients=np.stack([log_constant, losses, wins], axis=-1),
        )

    def log_density(self, x: Floats) -> Floats:
        terms = np.hstack([np.ones_like(x), np.log(x), np.log1p(-x)])
        return np.asarray(self.coefficients @ terms)


class NormalBeliefs(Beliefs, frozen=True, eq=False):
    """About Gaussian machines of known noise, from a standard normal prior."""

    mean: Floats  # (rows, machines, 1)
    sd: Floats

    @classmethod
    def after(cls, counts: Floats, sums: Floats, noise_sd: Floats) -> "NormalBeliefs":
        noise_variance = np.maximum(noise_sd, _SMALLEST_SD) ** 2
        mean = sums / (noise_variance + counts)
        sd = np.sqrt(noise_variance / (noise_variance + counts))
        reach = _REACH * sd
        # Measured from the belief that ends first, so that large means do not swallow small spreads.
        ends_first = (mean + reach).argmin(axis=1, keepdims=True)
        mean = mean - np.take_along_axis(mean, ends_first, axis=1)
        return cls(low=mean - reach, high=mean + reach, mean=mean[..., None], sd=sd[..., None])

    def log_density(self, x: Floats) -> Floats:
        log_constant = np.log(self.sd * np.sqrt(2 * np.pi))
        return np.asarray(-0.5 * ((x - self.mean) / self.sd) ** 2 - log_constant)
