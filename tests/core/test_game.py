import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.core import bounds
from bandit_tui.core.game import SIDES
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.policies.catalog import CATALOG
from tests.games import game_of, settings_of

SEEDS = st.integers(0, 2**53 - 1)
PULLS = st.lists(st.integers(0, 4), min_size=40, max_size=40)
FAMILY = st.sampled_from(list(SIMPLE_FAMILIES))


@given(SEEDS, FAMILY, PULLS, PULLS)
def test_your_pulls_change_neither_the_losses_nor_the_rival(seed, family, pulls, other_pulls):
    one = game_of(pulls, seed=seed, family=family)
    other = game_of(other_pulls, seed=seed, family=family)
    assert (one.losses == other.losses).all()
    assert (one.pulls["rival"] == other.pulls["rival"]).all()


@given(SEEDS, FAMILY, PULLS)
def test_a_longer_game_starts_like_a_shorter_one(seed, family, pulls):
    short = game_of(pulls, seed=seed, family=family, rounds=40)
    long = game_of(pulls, seed=seed, family=family, rounds=999)
    assert (short.losses == long.losses).all()
    assert (short.pulls["rival"] == long.pulls["rival"]).all()


@given(SEEDS, FAMILY, PULLS, st.integers(0, 40), st.sampled_from(SIDES))
def test_the_books_balance_at_every_round(seed, family, pulls, t, side):
    game = game_of(pulls, seed=seed, family=family).prefix(t)
    score = game.score(side)
    curve = game.pseudo_regret_curve(side)
    assert game.observed(side).counts.sum() == t
    assert curve[0] == 0
    assert (np.diff(curve) >= 0).all()
    assert score.pseudo_regret == pytest.approx(curve[-1])
    assert score.total_loss == pytest.approx(t * game.means.min() + score.pseudo_regret - score.luck, abs=1e-9)


@given(SEEDS, st.lists(st.floats(-3, 3, width=32), min_size=2, max_size=6))
def test_scaling_gaussian_machines_changes_no_pull(seed, means):
    def scaled_game(scale):
        scaled_means = tuple(scale * mean for mean in means)
        return game_of([0] * 60, seed=seed, family="gaussian", means=scaled_means, sigma=scale)

    small = scaled_game(1)
    large = scaled_game(128)
    assert (small.pulls["rival"] == large.pulls["rival"]).all()


@pytest.mark.parametrize("name", CATALOG)
@pytest.mark.parametrize("seed", range(3))
def test_a_policy_plays_the_same_as_rival_and_as_autopilot(name, seed):
    rounds = 60 if CATALOG[name].plans_ahead else 400
    game = game_of(name, rival=name, seed=seed, rounds=rounds)
    assert (game.pulls["you"] == game.pulls["rival"]).all()
    assert game.result == "tied"


def test_noise_and_sigma_set_each_other_only_when_alone():
    def noise_and_sigma(**options):
        settings = settings_of(family="gaussian", **options)
        return settings.noise, settings.sigma

    assert noise_and_sigma() == (1, 1)
    assert noise_and_sigma(noise=2) == (2, 2)
    assert noise_and_sigma(sigma=3) == (3, 3)
    assert noise_and_sigma(noise=2, sigma=3) == (2, 3)
    assert settings_of(sigma=3).machine(0.5) == Bernoulli(0.5)


def test_reward_means_become_loss_means():
    assert settings_of(rewards=True, means=(0.7, 0.1)).means == (0.3, 0.9)
    assert settings_of(rewards=True, means=(0.7, 0.1), family="gaussian").means == (-0.7, -0.1)


@pytest.mark.parametrize(("spec", "expected"), [("ucb:alpha=3", 333.0723), ("ucb-delta", 222.5482)])
def test_guarantee_check_values(spec, expected):
    settings = settings_of(family="gaussian", means=(0, 0.5), rounds=1000)
    assert bounds.guarantee(settings.policy(spec), settings.listed, 1000).regret == pytest.approx(expected, abs=1e-4)


def test_at_human_horizons_the_bound_exceeds_the_worst_regret():
    settings = settings_of(means=(0.3, 0.4, 0.5, 0.6, 0.7), alpha=3)
    assert round(bounds.guarantee(settings.policy("ucb"), settings.listed, 100).regret) == 579
    assert bounds.worst_regret(settings.listed, 100) == pytest.approx(40)


@pytest.mark.parametrize(
    ("spec", "cause"), [("ucb:alpha=2", "α = 2"), ("ucb:sigma=0.4", "σ = 0.4"), ("ucb-delta:delta=0.1", "δ = 0.1")]
)
def test_a_failed_condition_is_named_and_gives_no_number(spec, cause):
    settings = settings_of(means=(0.3, 0.5))
    assert bounds.guarantee(settings.policy(spec), settings.listed, 100) is None
    assert cause in bounds.failed_conditions(settings.policy(spec), 0.5, 100)


def test_lai_robbins_rates():
    kl = 0.5 * np.log(0.5 / 0.3) + 0.5 * np.log(0.5 / 0.7)
    ln_t = np.log(1000)
    assert bounds.lai_robbins([Bernoulli(0.3), Bernoulli(0.5)], 1000).regret == pytest.approx(0.2 / kl * ln_t)
    assert bounds.lai_robbins([Gaussian(0, 1), Gaussian(0.5, 2)], 1000).regret == pytest.approx(16 * ln_t)
    assert bounds.lai_robbins([Uniform(0), Uniform(1)], 1000) is None
