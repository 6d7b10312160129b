"""Combines the machines' own solutions by Whittle's integral, since solving them jointly is out of reach.

P(s, h, λ) = (∂φ/∂λ) / h                                  the share of the rounds spent on the safe machine
V(s₁ … s_N, h) = h·( λ₀ + ∫ Π_i P(s_i, h, λ) dλ )
Q(a) = μ(s_a) + E V(s₁ … s_a′ … s_N, h−1)
"""

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import Model, ValueCurves

_POSITIONS_AT_ONCE = 64  # with more, fetching fresh memory for their curves takes a third of the time


def expected_losses(model: Model, seen: Tally, rounds_left: Ints, progress: Progress = silent) -> Floats:
    """Q of each machine in each position: the loss over all the rounds left, if it is pulled now and play is then best.

    `seen` has a row for each position. One backward pass serves them all, so ask for many at once.
    """
    totals = model.believed_means(seen)
    longest = int(rounds_left.max())
    reach = int((seen.counts.max(axis=1) + rounds_left).max())
    for h, layer in zip(range(1, longest), model.layers(reach), strict=False):
        positions = np.flatnonzero(rounds_left == h + 1)
        for start in range(0, len(positions), _POSITIONS_AT_ONCE):
            block = positions[start : start + _POSITIONS_AT_ONCE]
            totals[block] += _value_after_each_pull(layer.curves(seen[block]), h)
        progress(h / longest)
    return totals


def prices_of(totals: Floats) -> Floats:
    """Turn expected losses into prices: price(a) = Q(a) − min Q."""
    return np.asarray((totals - totals.min(axis=-1, keepdims=True)).round(6))


def _value_after_each_pull(curves: ValueCurves, h: int) -> Floats:
    """Return E V after a pull of each machine. V is linear in each P, so the expectation is taken on φ."""
    safe_share = np.diff(curves.now) / (h * curves.step)
    safe_share_after = np.diff(curves.after_a_pull) / (h * curves.step)
    integral = (safe_share_after * _product_of_the_others(safe_share)).sum(axis=-1) * curves.step
    return np.asarray(h * (curves.first_lambda + integral))


def _product_of_the_others(factors: Floats) -> Floats:
    """Multiply, for each machine, the other machines' factors. Dividing would not do, since one may be 0."""
    before = np.ones_like(factors)
    before[:, 1:] = factors[:, :-1].cumprod(axis=1)
    after = np.ones_like(factors)
    after[:, :-1] = factors[:, :0:-1].cumprod(axis=1)[:, ::-1]
    return before * after
