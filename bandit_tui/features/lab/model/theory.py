"""What theory says about the mean m̂ of n draws, whatever the machine."""

import math

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import Concentration, normal_tail, parabola, standard_score
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.regret import Amount
from bandit_tui.core.settings import DEFAULT_ALPHA


def markov(concentration: Concentration, n: int, epsilon: Floats) -> Floats:
    """Return Markov's bound, E|m̂ − m| / ε."""
    return concentration.mean_deviation(n) / epsilon


def chebyshev(variance: float, n: int, epsilon: Floats) -> Floats:
    return variance / (n * epsilon**2)


def chernoff(sigma: float, n: int, epsilon: Floats) -> Floats:
    """Return the Cramér–Chernoff bound on both tails. Half of it bounds one tail."""
    return np.asarray(2 * np.exp(-n * (epsilon / sigma) ** 2 / 2))


def chernoff_at(lam: Amount, sigma: float, n: int, epsilon: float) -> Amount:
    """Return exp(λ²σ²/2n − λε), which bounds one tail for every λ ≥ 0."""
    exponent = parabola(sigma**2 / n, np.asarray(lam)) - lam * epsilon
    with np.errstate(over="ignore"):
        bound: Amount = np.exp(exponent)[()]
    return bound


def best_lambda(sigma: float, n: int, epsilon: float) -> float:
    """Return the λ at which `chernoff_at` is lowest, and equals half of `chernoff`."""
    return n * epsilon / sigma**2


def central_limit(variance: float, n: int, epsilon: Floats) -> Floats:
    """Return the central limit theorem's approximation of both tails, which is no bound."""
    return 2 * normal_tail(standard_score(variance, n, epsilon))


def central_limit_closed_form(variance: float, n: int, epsilon: Floats) -> Floats:
    z = standard_score(variance, n, epsilon)
    return np.asarray(math.sqrt(2 / math.pi) / z * np.exp(-(z**2) / 2))


def psi_of_mean(concentration: Concentration, n: int, lam: Floats) -> Floats:
    """Return ψ(λ) = ln E[exp(λ(m̂ − m))] for the mean of n draws."""
    return n * concentration.psi(lam / n)


def exponential_psi(mean: float, lam: Floats, n: int = 1) -> Floats:
    """Return ψ of the exponential distribution, which for one draw is infinite from λ = 1/mean on."""
    x = lam * mean / n
    with np.errstate(divide="ignore"):
        return np.asarray(n * (-x - np.log(np.maximum(1 - x, 0))))


def variance_proxy(concentration: Concentration) -> float:
    """Return the smallest σ² for which ψ stays under the parabola: the largest value of 2ψ(λ)/λ²."""
    lam = concentration.tightest_lambda
    if abs(lam) < 1e-4:
        return concentration.variance  # the limit at λ = 0
    return float(2 * concentration.psi(np.array(lam)) / lam**2)


def hoeffding(machine: Machine) -> float | None:
    """Return (b − a)²/4 for a machine whose losses lie between a and b, or None if they are unbounded."""
    low, high = machine.support
    if math.isinf(high - low):
        return None
    return machine.sigma**2


def ucb_risk(t: int) -> float:
    """Return δ = t^−α, at which an interval's width is UCB's bonus in round t."""
    return float(t**-DEFAULT_ALPHA)
