"""The proof's formulas, which need no runs."""

import math

import numpy as np

from bandit_tui.core.arrays import Floats

LARGEST_THRESHOLD = 1e300  # keeps that of a vanishing gap finite


def threshold(sigma: float, alpha: float, rounds: int, gap: float) -> int:
    """u = ⌈8σ²α·ln T / Δ²⌉. After so many pulls, twice the bonus is at most the gap in every round."""
    if rounds == 1:
        return 0
    ratio = sigma / gap
    pulls = 8 * alpha * math.log(rounds) * ratio * ratio
    return math.ceil(min(max(pulls, 1), LARGEST_THRESHOLD))


def chance_bounds(alpha: float, arms: int, rounds: int) -> Floats:
    """(t−1)·t^−α for t = 1 … T: it bounds the chance of either event. They are 0 while each machine is tried once."""
    t = np.arange(1.0, rounds + 1)
    return np.where(t > arms, (t - 1) * t**-alpha, 0.0)


def union_bound(alpha: float, arms: int, rounds: int) -> float:
    """It bounds the expected number of rounds with one kind of event, if σ is valid."""
    return float(chance_bounds(alpha, arms, rounds).sum())


def union_limit(alpha: float) -> float | None:
    """1/(α−2), which the union bound never reaches. For α ≤ 2 it grows without limit."""
    if alpha <= 2:
        return None
    return 1 / (alpha - 2)
