"""What theory says about the mean m̂ of n draws from one machine."""

import math

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.discrete import Discrete
from bandit_tui.core.machines.families.gaussian import Gaussian
from bandit_tui.core.machines.families.uniform import Uniform
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.regret import Amount
from bandit_tui.core.special import log_choose, normal_tail


def threshold(epsilon: Amount) -> Amount:
    """From where a deviation reaches ε. One equal to ε counts, whatever rounding made of it."""
    return epsilon * (1 - 1e-9)


class Spread(msgspec.Struct, frozen=True, eq=False):
    """A discrete distribution of m̂ − m, exact or measured, in rising order."""

    deviations: Floats
    weights: Floats

    def tails(self, epsilon: Floats) -> tuple[Floats, Floats]:
        """P(m̂ − m ≤ −ε) and P(m̂ − m ≥ ε), each summed from its own end."""
        reach = threshold(epsilon)
        below, above = (np.append(0, weights.cumsum()) for weights in (self.weights, self.weights[::-1]))
        low = below[np.searchsorted(self.deviations, -reach, side="right")]
        high = above[len(self.weights) - np.searchsorted(self.deviations, reach)]
        return low / below[-1], high / above[-1]


def _two_points(machine: Machine) -> tuple[float, float]:
    """The distance between the two values that the lab's discrete machines have, and the upper's chance."""
    low, high = machine.support
    return high - low, (machine.mean - low) / (high - low)


def variance(machine: Machine) -> float:
    if isinstance(machine, Gaussian):
        return machine.sd**2
    if isinstance(machine, Uniform):
        return machine.half_width**2 / 3
    span, p = _two_points(machine)
    return span**2 * p * (1 - p)


def psi(machine: Machine, lam: Floats, n: int = 1) -> Floats:
    """ln E[exp(λ(m̂ − m))]"""
    lam = lam / n
    if isinstance(machine, Gaussian):
        return n * parabola(machine.sd**2, lam)
    if isinstance(machine, Uniform):
        x = np.maximum(abs(lam) * machine.half_width, 1e-100)
        return np.asarray(n * (x + np.log(-np.expm1(-2 * x) / (2 * x))))
    span, p = _two_points(machine)
    with np.errstate(divide="ignore"):
        return np.asarray(n * (np.logaddexp(np.log1p(-p), np.log(p) + lam * span) - lam * span * p))


def parabola(sigma_squared: float, lam: Floats) -> Floats:
    return lam**2 * sigma_squared / 2


def exponential_psi(mean: float, lam: Floats, n: int = 1) -> Floats:
    """ψ of the exponential distribution, which is infinite from λ = 1/mean on."""
    x = lam * mean / n
    with np.errstate(divide="ignore"):
        return np.asarray(n * (-x - np.log(np.maximum(1 - x, 0))))


def tightest_lambda(machine: Machine) -> float:
    """Where 2ψ(λ)/λ² is largest. For a symmetric machine that is at 0."""
    if isinstance(machine, Gaussian | Uniform):
        return 0.0
    span, p = _two_points(machine)
    return 2 * (math.log1p(-p) - math.log(p)) / span if 0 < p < 1 else 0.0


def variance_proxy(machine: Machine) -> float:
    """The smallest σ² for which ψ stays under the parabola."""
    lam = tightest_lambda(machine)
    return variance(machine) if abs(lam) < 1e-4 else float(2 * psi(machine, np.array(lam)) / lam**2)


def hoeffding(machine: Machine) -> float | None:
    """(b − a)²/4, for a bounded machine."""
    return None if isinstance(machine, Gaussian) else machine.sigma**2


def _binomial(machine: Machine, n: int) -> Spread:
    (span, p), k = _two_points(machine), np.arange(n + 1.0)
    if not 0 < p < 1:
        return Spread(np.zeros(1), np.ones(1))
    return Spread(span * (k / n - p), np.exp(log_choose(n, k) + k * math.log(p) + (n - k) * math.log1p(-p)))


def exact_tails(machine: Machine, n: int, epsilon: Floats) -> tuple[Floats, Floats] | None:
    """The lower and the upper tail, where they are binomial or normal."""
    if isinstance(machine, Uniform):
        return None
    if isinstance(machine, Gaussian):
        one_side = central_limit(machine, n, epsilon) / 2
        return one_side, one_side
    return _binomial(machine, n).tails(epsilon)


def _mean_deviation(machine: Machine, n: int) -> float:
    """E|m̂ − m|"""
    if isinstance(machine, Bernoulli | Discrete):
        spread = _binomial(machine, n)
        return float(abs(spread.deviations) @ spread.weights)
    standard_error = math.sqrt(variance(machine) / n)
    if isinstance(machine, Gaussian):
        return standard_error * math.sqrt(2 / math.pi)
    # E|Z| = (2/π)·∫ (1 − φ(u))/u² du over u > 0, where φ is Z's characteristic function.
    step, end = 0.05, 400
    u = np.arange(step / 2, end, step)
    phi = np.sinc(u * math.sqrt(3 / n) / math.pi) ** n
    return standard_error * 2 / math.pi * float(((1 - phi) / u**2).sum() * step + 1 / end)


def markov(machine: Machine, n: int, epsilon: Floats) -> Floats:
    return _mean_deviation(machine, n) / epsilon


def chebyshev(machine: Machine, n: int, epsilon: Floats) -> Floats:
    return variance(machine) / (n * epsilon**2)


def chernoff(sigma: float, n: int, epsilon: Floats) -> Floats:
    """For both tails; half of it bounds one."""
    return np.asarray(2 * np.exp(-n * (epsilon / sigma) ** 2 / 2))


def _standard_score(machine: Machine, n: int, epsilon: Floats) -> Floats:
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(np.minimum(epsilon / np.sqrt(variance(machine) / n), 1e100))


def central_limit(machine: Machine, n: int, epsilon: Floats) -> Floats:
    """An approximation, which guarantees nothing."""
    return 2 * normal_tail(_standard_score(machine, n, epsilon))


def central_limit_closed_form(machine: Machine, n: int, epsilon: Floats) -> Floats:
    z = _standard_score(machine, n, epsilon)
    return np.asarray(math.sqrt(2 / math.pi) / z * np.exp(-(z**2) / 2))
