"""The built-in policies. Each returns an index per run and machine; the lowest is pulled."""

import math

import numpy as np

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.confidence import kl_lower_bound, width
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.beta import beta_draws
from bandit_tui.core.policies.gittins import gittins_index


def _untried_first(seen: Observed, index: Floats) -> Floats:
    return index if seen.counts.min() else np.where(seen.counts == 0, -np.inf, index)


def ucb(seen: Observed, alpha: float, sigma: float) -> Floats:
    """m̂ − σ√(2α·ln t / n)"""
    return _untried_first(seen, seen.means - width(sigma, alpha * np.log(seen.t), seen.counts))


def ucb_delta(seen: Observed, delta: float, sigma: float) -> Floats:
    """m̂ − σ√(2·ln(1/δ) / n)"""
    return _untried_first(seen, seen.means - width(sigma, -math.log(delta), seen.counts))


def moss(seen: Observed, sigma: float) -> Floats:
    """m̂ − σ√((4/n)·ln max(1, T/(N·n)))"""
    neglect = np.maximum(1, seen.horizon / (seen.counts.shape[1] * seen.counts))
    return _untried_first(seen, seen.means - width(sigma, 2 * np.log(neglect), seen.counts))


def kl_ucb(seen: Observed) -> Floats:
    """The smallest q in [0, m̂] with n·kl(m̂, q) ≤ ln t"""
    return _untried_first(seen, kl_lower_bound(seen.means, np.log(seen.t) / seen.counts))


def thompson(seen: Observed, sigma: float) -> Floats:
    """A draw from Beta(1 + losses, 1 + wins) on Bernoulli machines, else from N(m̂, σ²/n)"""
    if seen.kind == "bernoulli":
        return beta_draws(1 + seen.sums, 1 + seen.counts - seen.sums, seen._round_streams())
    return _untried_first(seen, seen.means + sigma * seen.normal() / np.sqrt(seen.counts))


def greedy(seen: Observed) -> Floats:
    """m̂"""
    return _untried_first(seen, seen.means)


def uniform(seen: Observed) -> Floats:
    """A lottery number"""
    return seen.uniform()


def explores(seen: Observed, epsilon: float) -> Bools:
    """Whether ε-greedy's coin says explore, as a column."""
    return seen.uniform(1)[:, :1] < epsilon


def epsilon_greedy(seen: Observed, epsilon: float) -> Floats:
    """`uniform` with probability ε, else `greedy`"""
    return np.where(explores(seen, epsilon), uniform(seen), greedy(seen))


def explore_then_commit(seen: Observed, m: float) -> Floats:
    """n while t ≤ mN, m̂ at t = mN + 1, and −n from then on"""
    decision = m * seen.counts.shape[1] + 1
    committed = np.where(seen.t == decision, seen.means, -seen.counts)
    return _untried_first(seen, np.where(seen.t < decision, seen.counts, committed))


def gittins(seen: Observed) -> Floats:
    """The finite-horizon Gittins index; after the last round, as if one were left"""
    return gittins_index(seen.counts - seen.sums, seen.sums, np.maximum(seen.horizon - seen.t + 1, 1))
