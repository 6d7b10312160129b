"""What is known exactly about the mean m̂ of n draws from one machine."""

import math
from functools import cache

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.regret import Amount


class Concentration(msgspec.Struct, frozen=True):
    """The laws of one machine's sample mean. The defaults suit a continuous, symmetric loss."""

    @property
    def variance(self) -> float:
        raise NotImplementedError

    def psi(self, lam: Floats) -> Floats:
        """Return ψ(λ) = ln E[exp(λ(X − m))] for one draw X."""
        raise NotImplementedError

    def mean_deviation(self, n: int) -> float:
        """Return E|m̂ − m|, the expected error of the mean of n draws."""
        raise NotImplementedError

    def exact_tails(self, n: int, epsilon: Floats) -> tuple[Floats, Floats] | None:
        """Return P(m̂ − m ≤ −ε) and P(m̂ − m ≥ ε), or None if no formula gives them."""
        return None

    @property
    def tightest_lambda(self) -> float:
        """The λ at which 2ψ(λ)/λ² is largest."""
        return 0.0

    def lattice(self, n: int) -> float:
        """Return the distance between the values that m̂ can take, or 0 if they are continuous."""
        return 0.0


def parabola(sigma_squared: float, lam: Floats) -> Floats:
    """Return λ²σ²/2, which is a Gaussian's ψ, and bounds the ψ of any σ-sub-Gaussian loss."""
    return lam**2 * sigma_squared / 2


def standard_score(variance: float, n: int, epsilon: Floats) -> Floats:
    """Return ε in standard errors of m̂. The result stays finite for a machine without noise."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(np.minimum(epsilon / np.sqrt(variance / n), 1e100))


def threshold(epsilon: Amount) -> Amount:
    """Return the least deviation that counts as reaching ε, so that rounding cannot exclude one equal to ε."""
    return epsilon * (1 - 1e-9)


class Spread(msgspec.Struct, frozen=True, eq=False):
    """A discrete distribution of m̂ − m, exact or measured, in rising order."""

    deviations: Floats
    weights: Floats

    def tails(self, epsilon: Floats) -> tuple[Floats, Floats]:
        """Return P(m̂ − m ≤ −ε) and P(m̂ − m ≥ ε), each summed from its own end so that a tiny one is not lost."""
        reach = threshold(epsilon)
        how_many_low = np.searchsorted(self.deviations, -reach, side="right")
        how_many_high = len(self.weights) - np.searchsorted(self.deviations, reach)
        from_below = np.append(0, self.weights.cumsum())
        from_above = np.append(0, self.weights[::-1].cumsum())
        return from_below[how_many_low] / from_below[-1], from_above[how_many_high] / from_above[-1]


class TwoPoints(Concentration, frozen=True):
    """A loss with two values that lie `span` apart. The upper one has chance `p`."""

    span: float
    p: float

    @property
    def variance(self) -> float:
        return self.span**2 * self.p * (1 - self.p)

    def psi(self, lam: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            log_moment = np.logaddexp(np.log1p(-self.p), np.log(self.p) + lam * self.span)
        return np.asarray(log_moment - lam * self.span * self.p)

    def mean_deviation(self, n: int) -> float:
        spread = self._binomial(n)
        return float(abs(spread.deviations) @ spread.weights)

    def exact_tails(self, n: int, epsilon: Floats) -> tuple[Floats, Floats]:
        return self._binomial(n).tails(epsilon)

    @property
    def tightest_lambda(self) -> float:
        if self.p in (0, 1):
            return 0.0
        return 2 * (math.log1p(-self.p) - math.log(self.p)) / self.span

    def lattice(self, n: int) -> float:
        return self.span / n

    def _binomial(self, n: int) -> Spread:
        if self.p in (0, 1):
            return Spread(np.zeros(1), np.ones(1))
        k = np.arange(n + 1.0)
        return Spread(self.span * (k / n - self.p), binomial_chances(n, self.p))


def log_choose(n: Floats | int, k: Floats) -> Floats:
    """Return the logarithm of n choose k, for whole numbers."""
    whole_n = np.asarray(n, np.int64)
    whole_k = k.astype(np.int64)
    size = 2 ** int(whole_n.max()).bit_length()  # a power of two, so that few tables are ever made
    table = _log_factorials(size)
    return np.asarray(table[whole_n] - table[whole_k] - table[whole_n - whole_k])


@cache
def _log_factorials(count: int) -> Floats:
    return np.array([math.lgamma(k + 1) for k in range(count)])


def normal_tail(z: Floats) -> Floats:
    """Return 1 − Φ(z), accurately even far into the tail."""
    return np.array([math.erfc(value / math.sqrt(2)) / 2 for value in z.tolist()])


def binomial_chances(n: int, p: float) -> Floats:
    """Return the chances of 0, 1, … n successes in n tries, for p strictly between 0 and 1."""
    k = np.arange(n + 1.0)
    return np.asarray(np.exp(log_choose(n, k) + k * math.log(p) + (n - k) * math.log1p(-p)))


def beta_binomial_chances(tries: int, pulls: int, losses: Floats) -> Floats:
    """Return the chances of 0, 1, … `tries` more losses, under a uniform prior: a row for each record in `losses`."""
    more = np.arange(tries + 1.0)
    before = log_choose(pulls, losses)[:, None]
    after = log_choose(pulls + tries, losses[:, None] + more)
    chances: Floats = np.exp(log_choose(tries, more) + before - after)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
