import numpy as np
import pytest

from bandit_tui import simulate
from bandit_tui.core.observed import Tally
from tests.games import game_of, settings_of, store


def mean_reward_in_round_1000(policy, runs=3_000):
    """The best machine's mean reward, less the pseudo-regret that the last round adds."""
    before, after = (
        simulate(policy, scenario="testbed", rounds=rounds, runs=runs)["policies"][0]["pseudo_regret"]
        for rounds in (999, 1_000)
    )
    best_of_ten_normals = 1.5388
    return best_of_ten_normals - (after - before)


@pytest.mark.parametrize(("policy", "reward"), [("sample-average", 1.03), ("sample-average:start=-5", 1.43)])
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


def test_it_is_not_among_the_reviews_rivals(cli):
    rivals = cli("review --json", store("game.jsonl", rival="sample-average")).json["rivals"]
    assert len(rivals) == 10
    assert "sample-average" not in [rival["policy"] for rival in rivals]
