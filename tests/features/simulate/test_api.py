import numpy as np
import pytest

import bandit_tui
from bandit_tui import BanditError


def test_play_is_the_command_counted_from_zero(cli):
    expected = cli("--seed 7 --means 0.2,0.6 --pulls 1,2,2 --json").json
    for side in ("you", "rival"):
        expected[side]["pulls"] = [pull - 1 for pull in expected[side]["pulls"]]
    assert bandit_tui.play(np.array([0, 1, 1]), seed=np.int64(7), means=np.array([0.2, 0.6])) == expected


def test_simulate_is_the_command(cli):
    expected = cli("simulate --scenario jackpot --policy ucb --policy greedy --runs 20 --json").json
    assert bandit_tui.simulate(["ucb", "greedy"], scenario="jackpot", runs=20) == expected


def test_a_function_gets_the_built_in_policies_draws():
    mine = bandit_tui.play(lambda seen: seen.uniform(), seed=1)
    built_in = bandit_tui.play("uniform", seed=1)
    assert mine == built_in


@pytest.mark.parametrize(
    ("player", "game", "cause"),
    [([5], {}, "0 to 4"), ([0], {"round": 3}, "Did you mean rounds?"), ([0], {"arms": "many"}, "arms")],
)
def test_bad_input_raises_one_kind_of_error(player, game, cause):
    with pytest.raises(BanditError, match=cause):
        bandit_tui.play(player, **game)
