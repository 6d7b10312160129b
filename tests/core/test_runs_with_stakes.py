"""The simulator on games with stakes or an opening."""

import random
import tracemalloc

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui import BanditError, play, simulate
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.runs.side_by_side import Runs
from tests.games import settings_of, write

STAKES = {"stakes": [1, 2, 5, 1, 9, 22]}
OPENING = {"opening": [7, 0, 2]}
RECORDS = {"records": [[8, 8], [0, 1], [1, 3]]}
SHUFFLED = {"means": [0.5, 0.4, 0.6], "shuffle": True}
MIXED = """
shuffle = true
machines = [
    { family = "bernoulli", mean = 0.4 },
    { family = "gaussian", mean = 0.5, sd = 0.3 },
    { family = "discrete", values = [0.1, 0.7, 0.3] },
]
"""
GAMES = [
    STAKES,
    OPENING | {"rounds": 30},
    RECORDS | {"rounds": 30},
    RECORDS | STAKES | {"rewards": True},
    SHUFFLED | OPENING | STAKES,
    SHUFFLED | OPENING | STAKES | {"family": "uniform"},
    OPENING | STAKES | {"family": "gaussian"},
    OPENING | STAKES | {"scenario": "mixed.toml"},
]


@pytest.fixture(autouse=True)
def mixed(home):
    write("mixed.toml", MIXED)


def hopeful(seen):
    left = (seen.horizon - seen.t) / seen.horizon
    return (seen.sums + seen.means) / (seen.counts + 2) - left * seen.uniform()


def unbatched(seen):
    return seen.means + np.random.random(seen.means.shape)


class Sampler:
    def __init__(self, arms, rounds):
        self.left = rounds
        self.rewards = [[] for _ in range(arms)]

    def select(self):
        guesses = [random.gauss(sum(each) / (len(each) + 1), self.left / 100) for each in self.rewards]
        return guesses.index(max(guesses))

    def update(self, arm, reward):
        self.rewards[arm].append(reward)
        self.left -= 1


def assert_runs_are_games(policy, game, runs=6):
    result = simulate(policy, runs=runs, seed=50, per_run=True, **game)
    games = [play(policy, seed=50 + run, **game)["you"] for run in range(runs)]
    for key in ("total_loss", "regret", "pseudo_regret"):
        assert result["per_run"][key] == pytest.approx([each[key] for each in games], abs=1e-9)
    assert sum(result["policies"][0]["counts"]) == pytest.approx(result["rounds"])


@pytest.mark.parametrize("game", GAMES, ids=str)
@pytest.mark.filterwarnings("error")  # a function that fell back to single games would hide a wrong batch
def test_run_r_is_the_game_with_seed_s_plus_r(game):
    rules = settings_of(**game).rules
    names = [name for name, policy in CATALOG.items() if not policy.follows_a_schedule and not policy.unsuited(rules)]
    for policy in [*names, hopeful, Sampler]:
        assert_runs_are_games(policy, game)


def test_a_function_that_cannot_play_in_a_batch_also_chooses_once_a_move():
    with pytest.warns(UserWarning, match="one game at a time"):
        assert_runs_are_games(unbatched, OPENING | STAKES)


def test_a_class_keeps_its_choice_through_a_stake_of_thousands():
    assert_runs_are_games(Sampler, {"stakes": [3, 2_500, 4]}, runs=3)


@pytest.mark.parametrize("game", [{"family": "gaussian"}, {"scenario": "mixed.toml"}])
def test_a_long_opening_adds_up_to_the_last_bit_as_in_one_game(game):
    settings = settings_of(opening=(6_000, 0, 77), **game)
    seen = Runs(settings, np.arange(8, dtype=np.int64)).seen(1)
    tallies = [deal_opening(replace(settings, seed=seed)).tally for seed in range(8)]
    assert seen.sums.tolist() == [tally.sums.tolist() for tally in tallies]
    assert seen.counts.tolist() == [tally.counts.tolist() for tally in tallies]


def test_memory_does_not_grow_with_the_opening():
    def peak_memory(pulls):
        tracemalloc.start()
        Runs(settings_of(opening=(pulls, pulls)), np.arange(500, dtype=np.int64))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak_memory(10_000) < 1.2 * peak_memory(500)


def test_jobs_never_change_the_output(eager_workers):
    game = {"family": "gaussian", "runs": 130} | OPENING | STAKES
    assert simulate("thompson", jobs=1, **game) == simulate("thompson", jobs=2, **game)


@pytest.mark.parametrize("game", [STAKES, OPENING])
def test_a_policy_with_a_schedule_refuses(game):
    with pytest.raises(BanditError, match="etc"):
        simulate("etc", **game)


def test_a_class_that_fails_in_the_opening_is_told_so_and_rounds_count_from_after_it():
    class Fragile:
        heard = 0

        def select(self):
            return 0

        def update(self, arm, loss):
            self.heard += 1
            assert self.heard < 4

    with pytest.raises(BanditError, match="failed in the opening of seed 0"):
        simulate(Fragile, opening=[2, 2])
    with pytest.raises(BanditError, match="failed in round 1 of seed 0"):
        simulate(Fragile, opening=[2, 1])
