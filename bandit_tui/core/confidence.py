"""Confidence bounds on a mean: the sub-Gaussian width, and the Kullback–Leibler bound."""

import numpy as np

from bandit_tui.core.arrays import Bools, Floats, Ints

_NEWTON_STEPS = 4
_TINY = 1e-300
_TINY_SINGLE = 1e-30
_NEWTON_ERROR = 1e-9  # far more than the steps leave
_ROUGH_ERROR = 2e-5  # of a divergence in single precision, for any budget up to 20


def width(sigma: float, log_inverse_delta: float | Floats, n: float | Floats) -> Floats:
    """Return σ·√(2·ln(1/δ)/n). A mean of n draws errs this far on one side with probability at most δ."""
    return np.asarray(sigma * np.sqrt(2 * log_inverse_delta / n))


def ucb_bonus(sigma: float, alpha: float, t: float | Floats | Ints, n: float | Floats) -> Floats:
    """Return UCB's bonus in round t for a machine with n pulls, σ·√(2α·ln t/n). It is the width at δ = t^−α."""
    return width(sigma, alpha * np.log(t), n)


def _negative_entropy(p: Floats) -> Floats:
    # The floor only keeps 0·ln 0 at 0.
    value: Floats = p * np.log(np.maximum(p, _TINY)) + (1 - p) * np.log(np.maximum(1 - p, _TINY))
    return value


def kl(p: Floats, q: float) -> Floats:
    """Return the divergence of Bernoulli(p) from Bernoulli(q). It is infinite where q rules out what p allows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        cross = np.where(p > 0, p * np.log(q), 0) + np.where(p < 1, (1 - p) * np.log1p(-q), 0)
    divergence: Floats = _negative_entropy(p) - cross
    return divergence


def kl_lower_bound(p: Floats, budget: Floats) -> Floats:
    """Return the smallest q in [0, p] with kl(p, q) ≤ budget.

    kl is convex and falling in x = ln q, so Newton's method climbs to the root from any lower
    bound. The number of steps is fixed, so an entry never depends on its neighbours.
    """
    rest = 1 - p
    level = _negative_entropy(p) - budget
    # kl ≥ (p − q)² / 2v, where v bounds q(1 − q) on the way: by p, by ¼, or by 1 − q.
    reach = np.minimum(np.sqrt(2 * budget * np.minimum(p, 0.25)), budget + np.sqrt(budget * (budget + 2 * rest)))
    x = np.maximum(level / p, np.log(np.maximum(p - reach, _TINY)))
    for _ in range(_NEWTON_STEPS):
        q = np.exp(x)
        spare = 1 - q
        x += (level - p * x - rest * np.log(spare)) * spare / (p - q)
    bound: Floats = np.fmin(np.exp(x), p)  # x is NaN where p or the budget is 0, and then q = p
    return bound


def may_reach(p: Floats, budget: Floats, q: Floats) -> Bools:
    """Tell where `kl_lower_bound(p, budget)` may be q or less. Where this is false, it is surely more.

    It works in single precision, whose ln is many times as fast, and allows for the rounding.
    """
    q = q + _NEWTON_ERROR
    divergence = _rough_term(p, q) + _rough_term(1 - p, 1 - q)
    return (p <= q) | (divergence <= budget + _ROUGH_ERROR)


def _rough_term(p: Floats, q: Floats) -> Floats:
    rough_p = np.maximum(p.astype(np.float32), _TINY_SINGLE)
    return np.asarray(rough_p * np.log(rough_p / q.astype(np.float32)))
