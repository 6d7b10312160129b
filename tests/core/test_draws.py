import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.core import draws
from bandit_tui.core.beta import beta_draws
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.families.discrete import Bernoulli, Discrete


def plain_bits(*keys):
    x = 0
    for key in keys:
        x = (x + 0x9E3779B97F4A7C15 * (key + 1)) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        x ^= x >> 31
    return x


def test_bits_of_zero_is_splitmix64s_first_output():
    assert draws.bits(0).item() == 0xE220A8397B1DCDAF


@given(st.lists(st.integers(0, 2**53 - 1), min_size=1, max_size=5))
def test_arrays_and_scalars_agree_with_whole_number_arithmetic(keys):
    h = plain_bits(*keys)
    from_scalars = draws.bits(*keys)
    from_arrays = draws.bits(*[np.array([key]) for key in keys])
    assert from_scalars.item() == h
    assert from_arrays.item() == h
    assert draws.unit(from_scalars).item() == (h >> 11) / 2**53

    upper_half, lower_half = divmod(h, 2**32)
    radius = math.sqrt(-2 * math.log((upper_half + 0.5) / 2**32))
    z = radius * math.cos(2 * math.pi * lower_half / 2**32)
    assert draws.normal(from_scalars).item() == round(z * 2**20) / 2**20


@pytest.mark.parametrize(
    ("machine", "mean", "variance", "sigma"),
    [
        (Bernoulli(0.3), 0.3, 0.21, 0.5),
        (Gaussian(-2, 3), -2, 9, 3),
        (Uniform(1, 0.6), 1, 0.12, 0.6),
        (Discrete((1, -9), (93, 7)), 0.3, 6.51, 5),
        (Discrete((0, 1, 5)), 2, 14 / 3, 2.5),
    ],
)
def test_each_family_draws_what_it_states(machine, mean, variance, sigma):
    losses = machine.loss(draws.bits(1, np.arange(200_000)))
    assert machine.mean == pytest.approx(mean)
    assert machine.sigma == pytest.approx(sigma)
    assert losses.mean() == pytest.approx(mean, abs=4 * math.sqrt(variance / len(losses)))
    assert losses.var() == pytest.approx(variance, rel=0.03)
    lowest, highest = machine.support
    assert lowest <= losses.min() <= losses.max() <= highest


def beta_cdf(x, a, b):
    """For whole a and b, the chance of at least a successes in a + b − 1 trials."""
    n = a + b - 1
    return sum(math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(a, n + 1))


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 2), (9, 1), (2, 2), (3, 40), (300, 500)])
def test_beta_draws_have_the_exact_distribution(a, b):
    size = 50_000
    bits = draws.bits(a, b, np.arange(size))
    drawn = np.sort(beta_draws(np.full(size, float(a)), np.full(size, float(b)), bits))
    tolerance = 2 / math.sqrt(size)  # Kolmogorov's bound at p < 0.001
    for share in np.linspace(0.02, 0.98, 25):
        quantile = float(drawn[int(share * size)])
        assert beta_cdf(quantile, a, b) == pytest.approx(share, abs=tolerance)


def test_beta_draws_never_change():
    a = np.array([1.0, 1, 7, 3, 250, 2])
    b = np.array([1.0, 5, 1, 4, 90, 2000])
    pinned = [
        0.96896533749532,
        0.13563196720349,
        0.98654422630028,
        0.37411364892362,
        0.72245926380415,
        0.0011855169763846,
    ]
    assert beta_draws(a, b, draws.bits(5, np.arange(6))) == pytest.approx(pinned, rel=1e-12)


@pytest.mark.parametrize("kind", [np.int32, np.uint32, np.int64])
def test_the_largest_key_of_its_type_does_not_overflow(kind):
    """NumPy 1's default integer is int32 on Windows."""
    key = int(np.iinfo(kind).max)
    assert draws.bits(np.array([key], kind)).item() == plain_bits(key)
