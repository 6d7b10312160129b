"""The few special functions that the mathematics needs."""

import math
from functools import cache

import numpy as np

from bandit_tui.core.arrays import Floats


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
