"""Exact Beta draws from keyed bits, by Cheng's rejection method BA (1978).

Attempt k uses the k-th draw of the entry's stream: its upper half proposes, its lower half accepts.
Stored games against `thompson` depend on every detail, so none may change.
"""

import math

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Bools, Floats

_LN_4 = math.log(4)
_SMALLEST = 0.05  # below it, a proposal could overflow
_LARGEST = 10**9


def beta_draws(a: Floats, b: Floats, streams: Bits) -> Floats:
    """Return one draw from Beta(a, b) per entry, for a, b ≥ 1. All three arrays have one shape."""
    return _draws(a, b, _spread(a, b), streams)


def checked_beta_draws(a: Floats, b: Floats, streams: Bits) -> Floats:
    """Return one draw from Beta(a, b) per entry, after checking a user's a and b, which may be below 1."""
    smaller = np.minimum(a, b)
    if not (smaller.min() >= _SMALLEST and np.maximum(a, b).max() <= _LARGEST):  # written so that NaN fails too
        raise ValueError(f"beta(a, b) needs a and b from {_SMALLEST} to {_LARGEST:,}")
    spread = np.where(smaller < 1, 1 / smaller, _spread(a, b))
    return _draws(a, b, spread, streams)


def _spread(a: Floats, b: Floats) -> Floats:
    """Return the proposal's scale, which Cheng calls β. It is 1 at a = 1 or b = 1; the floors settle 0/0."""
    total = a + b
    return np.asarray(np.sqrt(np.maximum(total - 2, 1) / np.maximum(2 * a * b - total, 1)))


def _draws(a: Floats, b: Floats, spread: Floats, streams: Bits) -> Floats:
    shape = a.T.shape  # the simulator stores its arrays by column, so these ravels copy nothing
    a = a.T.ravel()
    b = b.T.ravel()
    streams = streams.T.ravel()
    spread = spread.T.ravel()
    drawn, rejected = _attempt(a, b, spread, draws.absorb(streams, 0))
    waiting = np.flatnonzero(rejected)
    k = 1
    while waiting.size:
        h = draws.absorb(streams[waiting], k)
        drawn[waiting], rejected = _attempt(a[waiting], b[waiting], spread[waiting], h)
        waiting = waiting[rejected]
        k += 1
    return drawn.reshape(shape).T


def _attempt(a: Floats, b: Floats, spread: Floats, h: Bits) -> tuple[Floats, Bools]:
    """Return a proposed draw for each entry, and whether the proposal is rejected."""
    u1, u2 = map(draws.open_unit, draws.halves(h))
    logit = np.log(u1 / (1 - u1))
    v = spread * logit
    w = a * np.exp(v)
    total = a + b
    scale = b + w
    fit = total * np.log(total / scale) + a * v + logit - _LN_4
    return w / scale, fit < np.log(u1 * u1 * u2)
