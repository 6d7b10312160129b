"""What theory says about the mean m̂ of n draws, whatever the machine."""

import math

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import Concentration, normal_tail, parabola, standard_score
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.regret import Amount


def markov(concentration: Concentration, n: int, epsilon: Floats) -> Floats:
    """E|m̂ − m| / ε"""
    return concentration.mean_deviation(n) / epsilon


def chebyshev(variance: float, n: int, epsilon: Floats) -> Floats:
    return variance / (n * epsilon**2)


def chernoff(sigma: float, n: int, epsilon: Floats) -> Floats:
    """For both tails; half of it bounds one."""
    return np.asarray(2 * np.exp(-n * (epsilon / sigma) ** 2 / 2))


def chernoff_at(lam: Amount, sigma: float, n: int, epsilon: float) -> Amount:
    """exp(λ²σ²/2n − λε): every λ ≥ 0 gives a bound on one tail."""
    exponent = parabola(sigma**2 / n, np.asarray(lam)) - lam * epsilon
    with np.errstate(over="ignore"):
        bound: Amount = np.exp(exponent)[()]
    return bound


def best_lambda(sigma: float, n: int, epsilon: float) -> float:
    """Where `chernoff_at` is lowest. There it is half of `chernoff`."""
    return n * epsilon / sigma**2


def central_limit(variance: float, n: int, epsilon: Floats) -> Floats:
    """An approximation, which guarantees nothing."""
    return 2 * normal_tail(standard_score(variance, n, epsilon))


def central_limit_closed_form(variance: float, n: int, epsilon: Floats) -> Floats:
    z = standard_score(variance, n, epsilon)
    return np.asarray(math.sqrt(2 / math.pi) / z * np.exp(-(z**2) / 2))


def psi_of_mean(concentration: Concentration, n: int, lam: Floats) -> Floats:
    """ln E[exp(λ(m̂ − m))]"""
    return n * concentration.psi(lam / n)


def exponential_psi(mean: float, lam: Floats, n: int = 1) -> Floats:
    """ψ of the exponential distribution, which for one draw is infinite from λ = 1/mean on."""
    x = lam * mean / n
    with np.errstate(divide="ignore"):
        return np.asarray(n * (-x - np.log(np.maximum(1 - x, 0))))


def variance_proxy(concentration: Concentration) -> float:
    """The smallest σ² for which ψ stays under the parabola: the largest value of 2ψ(λ)/λ²."""
    lam = concentration.tightest_lambda
    if abs(lam) < 1e-4:
        return concentration.variance  # the limit at λ = 0
    return float(2 * concentration.psi(np.array(lam)) / lam**2)


def hoeffding(machine: Machine) -> float | None:
    """(b − a)²/4, for a machine whose losses lie between a and b."""
    low, high = machine.support
    if math.isinf(high - low):
        return None
    return machine.sigma**2
