"""Keyed randomness: every random number is a pure function of its keys.

A seed therefore means the same losses whatever is pulled, for any horizon, NumPy version or
number of workers. Nothing here may ever change: stored games depend on it.
"""

from enum import IntEnum

import numpy as np

from bandit_tui.core.arrays import Bits, Floats, Ints

_GOLDEN = 0x9E3779B97F4A7C15
# Near 1, single precision moves u by up to 2⁻²³, and so √(−2·ln u) by up to 2⁻¹¹. This is twice as much.
ROUGH_ERROR = 2.0**-10

_ANGLE_PER_STEP = 2 * np.pi * 2.0**-32


class Purpose(IntEnum):
    """The second key, which keeps the uses of one seed apart."""

    LOSS = 0
    MEAN = 1
    SHUFFLE = 2
    POLICY = 3
    SAMPLE = 4
    PUZZLE = 5
    DAILY = 6
    OPENING = 7
    MEAN_FROM_RECORD = 8
    TABLE = 9
    DEALER = 10
    COURSE = 11


def absorb(state: Bits, key: int | Ints) -> Bits:
    """Take one more key into the state, through SplitMix64's finaliser."""
    if isinstance(key, np.ndarray):
        wide_key = key.astype(np.uint64)  # before adding: it may have only 32 bits
        x = state + (wide_key + np.uint64(1)) * np.uint64(_GOLDEN)
    else:
        x = state + np.uint64((int(key) + 1) * _GOLDEN % 2**64)
    x ^= x >> np.uint64(30)
    x *= np.uint64(0xBF58476D1CE4E5B9)
    x ^= x >> np.uint64(27)
    x *= np.uint64(0x94D049BB133111EB)
    x ^= x >> np.uint64(31)
    return x


def bits(*keys: int | Ints) -> Bits:
    """Return 64 random bits for each combination of the keys, which broadcast."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        state = absorb(state, key)
    return state


def streams(seeds: int | Ints, purpose: Purpose, arms: int) -> Bits:
    """Return the state after the keys (seed, purpose, machine), in shape (seeds, arms), ready for a round's key."""
    return bits(np.reshape(seeds, (-1, 1)), purpose, np.arange(arms))


def unit(h: Bits) -> Floats:
    """Turn random bits into uniform draws on [0, 1)."""
    return (h >> np.uint64(11)).view(np.int64) * 2.0**-53


def halves(h: Bits) -> tuple[Ints, Ints]:
    """Split random bits into their upper and their lower 32."""
    return (h >> np.uint64(32)).view(np.int64), (h & np.uint64(0xFFFFFFFF)).view(np.int64)


def open_unit(half: Ints | Floats) -> Floats:
    """Turn 32 random bits into a uniform draw on (0, 1), whose logarithm is finite."""
    return (half + 0.5) * 2.0**-32


def normal(h: Bits) -> Floats:
    """Turn random bits into standard normal draws by Box–Muller, rounded so that all maths libraries agree."""
    hi, lo = halves(h)
    return rounded(_radius(hi) * np.cos(lo * _ANGLE_PER_STEP))


def rough_normal(h: Bits) -> Floats:
    """Return `normal(h)` to within `ROUGH_ERROR`, in single precision, whose ln and cos are many times as fast."""
    hi, lo = (half.astype(np.float32) for half in halves(h))
    return np.asarray(_radius(hi) * np.cos(lo * _ANGLE_PER_STEP))


def _radius(half: Ints | Floats) -> Floats:
    return np.asarray(np.sqrt(-2 * np.log(open_unit(half))))


def rounded(values: Floats) -> Floats:
    """Round to multiples of 2⁻²⁰, which hides last-bit differences between maths libraries."""
    multiples: Floats = np.rint(values * 2.0**20) * 2.0**-20
    return multiples
