import numpy as np
import pytest

from bandit_tui import simulate
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Tally
from tests.games import game_of, settings_of


def mean_reward_in_round_1000(policy, runs=3_000):
    """The best machine's mean reward, less the pseudo-regret that the last round adds."""
    before, after = (
        simulate(policy, scenario="testbed", rounds=rounds, runs=runs)["policies"][0]["pseudo_regret"]
        for rounds in (999, 1_000)
    )
    best_of_ten_normals = 1.5388
    return best_of_ten_normals - (after - before)


@pytest.mark.parametrize(("policy", "reward"), [("sample-average", 1.03), ("sample-average:start-reward=5", 1.43)])
@pytest.mark.slow
def test_the_testbed_gives_the_books_figures(policy, reward):
    assert mean_reward_in_round_1000(policy) == pytest.approx(reward, abs=0.04)


def test_the_first_pull_replaces_the_starting_estimate():
    settings = settings_of(arms=2)
    seen = settings.observed(Tally(np.array([1.0, 0.0]), np.array([1.0, 0.0])), played=1)
    assert settings.policy("sample-average:start=-5").index(seen).tolist() == [[1, -5]]


@pytest.mark.parametrize("seed", range(5))
def test_a_tie_goes_to_the_lowest_third_draw(seed):
    game = game_of("sample-average", seed=seed, rounds=1)
    assert game.pulls["you"][0] == game.prefix(0).observed("you").uniform(2).argmin()


def test_with_epsilon_1_it_plays_at_random():
    assert game_of("sample-average:epsilon=1").pulls["you"].tolist() == game_of("uniform").pulls["you"].tolist()


@pytest.mark.parametrize(("family", "loss"), [("gaussian", -5), ("bernoulli", -4)])
@pytest.mark.parametrize("rewards", [False, True])
def test_a_start_can_be_given_as_a_reward_or_as_a_loss(family, loss, rewards):
    settings = settings_of(family=family, rewards=rewards)
    assert settings.policy("sample-average:start_reward=5").start == loss
    assert settings.policy("sample-average:start-loss=5").start == 5
    with pytest.raises(BanditError, match="start is given twice"):
        settings.policy("sample-average:start-loss=5,start-reward=5")


@pytest.mark.parametrize("option", ["simulate --policy", "--pulls 1 --rival", "--json --autopilot"])
def test_under_rewards_a_start_must_say_which_it_is(option, cli):
    assert "write start-reward=5 or start-loss=5" in cli(option, "sample-average:start=5", "--rewards").refusal
