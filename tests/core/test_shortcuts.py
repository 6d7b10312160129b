"""A large batch takes shortcuts, which must change no draw, no pull and no sum."""

import numpy as np
import pytest
from msgspec.structs import replace

import bandit_tui
from bandit_tui.core import draws, regret
from bandit_tui.core.confidence import kl_lower_bound, may_reach
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.play_ahead import play_ahead
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.rollout import rollout, rollout_stretches
from bandit_tui.core.runs.side_by_side import Runs


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("thompson", {"family": "gaussian"}),
        ("thompson", {"family": "gaussian", "means": (1e6, 1e6, 1e6), "noise": 1e-3}),
        ("thompson", {"family": "uniform", "opening": (3, 1, 9)}),
        ("kl-ucb", {}),
        ("kl-ucb:c=30", {}),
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


@pytest.mark.parametrize("arms", range(2, 19))
def test_the_pseudo_regrets_of_a_batch_are_numpys_sums_of_single_rows(arms):
    counts, gaps = (np.asfortranarray(draws.unit(draws.streams(np.arange(200), key, arms))) for key in (0, 1))
    assert regret.pseudo_regret(counts, gaps).tolist() == [(n * gap).sum() for n, gap in zip(counts, gaps, strict=True)]


def one_by_one(settings, policy, seeds):
    runs = Runs(settings, seeds)
    return runs, {t: (cells, losses) for t, cells, losses in runs.play(policy.choose, settings.rounds)}


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        *((name, {}) for name in CATALOG if name != "gittins"),
        ("ucb", {"family": "gaussian", "opening": (3, 0, 40)}),
        ("ucb", {"means": (0, 0)}),
        ("ucb", {"arms": 40}),  # too many to be played ahead side by side, but not alone
        ("moss", {"arms": 2, "family": "uniform", "opening": (900, 0)}),
        ("ucb-delta", {"means": (0.5, 0.5, 0.5)}),
        ("etc:m=100", {}),
        ("thompson", {"family": "gaussian", "arms": 9}),
        ("thompson", {"records": ((2, 1), (0, 0), (9, 9))}),
    ],
)
def test_guessing_ahead_changes_no_pull_and_no_bit_of_a_sum(spec, options):
    settings = make_settings(Options(seed=0, rounds=1_500, **options))
    policy = settings.policy(spec)
    seeds = np.arange(5, 8)
    expected, rounds = one_by_one(settings, policy, seeds)
    runs = Runs(settings, seeds)
    stops = [1, 777, 1_499, 1_500]
    found = {t: (cells, losses) for t, cells, losses in runs.play_quickly(policy, 1_500, stops)}
    assert set(stops) <= set(found) < set(rounds)
    assert all(np.array_equal(found[t], rounds[t]) for t in found)
    assert all(np.array_equal(getattr(runs.tally, name), getattr(expected.tally, name)) for name in ("sums", "means"))
    alone = replace(settings, seed=5)
    pulls = rollout(policy, alone, deal_losses(5, deal_machines(alone), 1_500))
    assert pulls.tolist() == [cells[0] // 3 for cells, _ in rounds.values()]


def test_a_long_game_asks_its_policy_far_less_often_than_once_a_round(monkeypatch):
    ucb = CATALOG["ucb"]
    calls = []
    formula = ucb.formula
    monkeypatch.setattr(ucb, "formula", lambda self, seen: calls.append(1) or formula(self, seen))
    bandit_tui.simulate("ucb", runs=5, rounds=30_000, seed=0)
    bandit_tui.play("ucb", rounds=30_000, seed=0)
    assert 0 < len(calls) < 6_000


@pytest.mark.parametrize("spec", [name for name, policy in CATALOG.items() if policy.has_a_plain_bonus])
@pytest.mark.parametrize("options", [{}, {"family": "gaussian", "arms": 12}, {"means": (0.5, 0.5), "opening": (7, 0)}])
def test_playing_ahead_guesses_every_pull_of_a_policy_with_a_plain_bonus(spec, options):
    settings = make_settings(Options(seed=1, rounds=600, **options))
    policy = settings.policy(spec)
    runs = Runs(settings, np.array([1]))
    runs.pull(policy.choose(runs.seen(1)), 1)
    guess = play_ahead(policy, runs.seen(2), deal_losses(1, deal_machines(settings), 600)[1:])
    _, rounds = one_by_one(settings, policy, np.array([1]))
    assert guess.tolist() == [cells[0] for cells, _ in rounds.values()][1:]


@pytest.mark.parametrize("spec", ["ucb", "etc:m=2000"])
def test_one_long_game_takes_few_guesses(spec):
    settings = make_settings(Options(seed=0, rounds=20_000))
    losses = deal_losses(0, deal_machines(settings), 20_000)
    assert len(list(rollout_stretches(settings.policy(spec), settings, losses))) < 40


def test_a_policy_that_has_settled_is_no_longer_played_ahead(monkeypatch):
    rounds = []
    monkeypatch.setattr(
        "bandit_tui.core.rollout.play_ahead", lambda *given: rounds.append(len(given[-1])) or play_ahead(*given)
    )
    bandit_tui.simulate("ucb", means=[0.3, 0.7], runs=3, rounds=200_000)
    assert 0 < sum(rounds) < 3 * 40_000
