"""In a large batch, Thompson and KL-UCB skip work. They must still pull what their indices say."""

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.confidence import kl_lower_bound, may_reach
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.side_by_side import Runs


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("thompson", {"family": "gaussian"}),
        ("thompson", {"family": "gaussian", "means": (1e6, 1e6, 1e6), "noise": 1e-3}),
        ("thompson", {"family": "uniform", "opening": (3, 1, 9)}),
        ("kl-ucb", {}),
        ("kl-ucb", {"means": (0, 0, 1, 1, 0.01)}),
        ("kl-ucb", {"means": (1, 1, 0.99)}),
        ("kl-ucb", {"means": (0.5, 0.5, 0.5), "opening": (300, 300, 300)}),
    ],
)
def test_the_pull_is_that_of_the_lowest_index(spec, options):
    settings = make_settings(Options(seed=0, rounds=150, **options))
    policy = settings.policy(spec)
    runs = Runs(settings, np.arange(600))
    for t in range(1, 151):
        seen = runs.seen(t)
        pulls = policy.choose(seen)
        assert np.array_equal(pulls, policy.index(seen).argmin(axis=1))
        runs.pull(pulls, t)


def test_a_rough_draw_is_near_the_exact_one_even_at_the_ends():
    ends = np.concatenate([np.arange(3000), 2**32 - 1 - np.arange(3000)]).astype(np.uint64)
    bits = np.concatenate([ends << np.uint64(32), draws.bits(np.arange(200_000))])
    assert np.abs(draws.rough_normal(bits) - draws.normal(bits)).max() < draws.ROUGH_ERROR / 2


def test_a_bound_may_always_reach_itself_and_never_far_below():
    near_zero = np.concatenate([[0], np.geomspace(1e-8, 0.5, 300)])
    p, budget = np.meshgrid(np.concatenate([near_zero, 1 - near_zero]), np.geomspace(1e-7, 20, 200))
    with np.errstate(all="ignore"):
        bound = kl_lower_bound(p, budget)
        assert may_reach(p, budget, bound).all()
        assert not may_reach(p, budget, bound - 0.01)[bound > 0.02].any()


def test_thompson_settles_a_near_tie_by_its_exact_draws():
    settings = make_settings(Options(seed=0, family="gaussian", arms=2, opening=(1, 1)))
    policy = settings.policy("thompson")
    seen = Runs(settings, np.arange(600)).seen(1)
    seen = replace(seen, means=[1e-9, 0] - seen.normal())  # the second machine's exact draw is lower by a hair
    assert (policy.choose(seen) == 1).all()
