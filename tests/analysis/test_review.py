import math

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.analysis.review.move_facts import move_facts
from bandit_tui.analysis.review.posterior import p_best
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.gaussian import Gaussian
from tests.games import OPENING, game_of, store


def chance(machines, counts, sums, machine=0):
    return p_best(machines, np.array([counts], float), np.array([sums], float), np.array([machine]))[0]


@pytest.mark.parametrize("seed", range(3))
def test_gittins_has_no_gap_to_its_own_advice(seed):
    assert not move_facts(game_of("gittins", seed=seed)).gittins.gap.any()


def test_unseen_losses_change_no_judgement():
    game = game_of()
    seen = np.arange(5) == np.array(OPENING)[:, None]
    unseen_flipped = np.where(seen, game.losses, 1 - game.losses)
    before = move_facts(game)
    after = move_facts(replace(game, losses=unseen_flipped))
    assert before.gittins.gap.any()
    assert before.gittins.gap.tolist() == after.gittins.gap.tolist()
    for name in ("explored", "ucb_pull", "p_best"):
        assert getattr(before, name).tolist() == getattr(after, name).tolist()


def test_exploring_is_an_untried_machine_or_not_the_lowest_mean():
    moves = move_facts(game_of([0, 0, 1, 1, 0], means=(0, 1)))
    assert moves.explored.tolist() == [True, False, True, True, False]


def test_p_best_after_one_win_and_one_loss():
    assert chance([Bernoulli(0.5)] * 2, [1, 1], [0, 1]) == pytest.approx(5 / 6, abs=1e-6)


def test_p_best_of_two_gaussians():
    # With an N(0, 1) prior and sd 2, the posteriors are N(−1/4, 1/2) and N(1/8, 1/4).
    expected = (1 + math.erf((1 / 8 + 1 / 4) / math.sqrt(2 * 3 / 4))) / 2
    assert chance([Gaussian(0, 2)] * 2, [4, 12], [-2, 2]) == pytest.approx(expected, abs=1e-5)


def test_p_best_agrees_with_sampling_when_one_belief_is_sharp():
    counts = np.array([90_000, 40, 0])
    sums = np.array([27_000, 13, 0])
    sampled_means = np.random.default_rng(0).beta(1 + sums, 1 + counts - sums, (400_000, 3))
    winners = sampled_means.argmin(axis=1)
    found = [chance([Bernoulli(0.5)] * 3, counts, sums, machine) for machine in range(3)]
    assert found == pytest.approx(np.bincount(winners) / 400_000, abs=0.004)


def test_the_report_of_an_unfinished_game(cli):
    report = cli("review --json", store("game.jsonl")).json
    you = report["you"]
    moves = report["moves"]
    assert you["luck"] == pytest.approx(you["pseudo_regret"] - you["regret"])
    assert sum(move["cost"] for move in moves) == pytest.approx(you["pseudo_regret"])
    assert [move["pull"] - 1 for move in moves] == OPENING
    assert moves[0]["p_best"] == pytest.approx(1 / 5, abs=1e-6)
    assert report["ucb_games"] == 10_000
    for rival in report["rivals"]:
        assert rival["total_loss"] == game_of(rival=rival["policy"]).total_loss("rival")


@pytest.mark.parametrize(("pulls", "share"), [([0, 0], 1), ([0, 1], 0.5), ([1, 1], 0)])
def test_the_standing_counts_ties_as_half(pulls, share, cli):
    path = store("game.jsonl", pulls, means=(0.2, 0.8))  # in two rounds, UCB always tries both
    assert cli("review --json", path).json["beats_ucb_share"] == share


@pytest.mark.parametrize(
    ("game", "has_chances"),
    [({"family": "gaussian", "noise": 11}, True), ({"family": "uniform"}, False), ({"rounds": 201}, True)],
)
def test_other_games_get_all_but_the_grades(game, has_chances, cli):
    move = cli("review --json", store("game.jsonl", **game)).json["moves"][-1]
    assert (move["grade"], move["price"], move["best_pull"]) == (None, None, None)
    assert (move["p_best"] is not None) == has_chances
    assert "These moves have no prices" in cli("review game.jsonl").words


def test_ucbs_pull_is_ucbs_on_your_own_pulls_whoever_the_rival_is():
    game = game_of("ucb", rival="greedy")
    assert move_facts(game).ucb_pull.tolist() == game.pulls["you"].tolist()


@pytest.mark.parametrize(("mean", "noise"), [(1e8, 1e-9), (1e9, 5e-324), (1e4, 1e-300)])
def test_a_sharp_belief_far_from_the_others(mean, noise, cli):
    path = store("game.jsonl", [0, 1, 0, 1], family="gaussian", means=(mean, 0), noise=noise)
    chances = [move["p_best"] for move in cli("review --json", path).json["moves"]]
    assert chances == pytest.approx([0.5, 1, 0, 1], abs=1e-6)
