import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.features.classroom.model.debrief import Exploring
from bandit_tui.features.daily.model import habits_of
from bandit_tui.game.engine.prices import exploring_pulls
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.storage.reader import read_session
from tests.games import OPENING, game_of, store


def explored(game):
    return exploring_pulls(game, "you", "blind").tolist()


def test_unseen_losses_do_not_change_what_explores():
    game = game_of()
    seen = np.arange(5) == np.array(OPENING)[:, None]
    assert explored(replace(game, losses=np.where(seen, game.losses, 1 - game.losses))) == explored(game)


@pytest.mark.parametrize("rounds", [100, 201], ids=["with prices", "without"])
def test_staying_on_a_poor_machine_explores_only_while_it_is_less_known(rounds):
    assert explored(game_of([0, 0, 1, 1, 1, 0], means=(0, 1), rounds=rounds)) == [True, False, True, True, False, False]


@pytest.mark.parametrize("show", ["blind", "open"])
def test_the_review_the_debrief_and_the_habits_count_the_same_pulls_as_exploring(show, cli):
    path = store("game.jsonl", [2, 3, *[4] * 30, *range(5), 0, 0, 0], show=show, rounds=40)
    verdict = judge(read_session(path))
    reported = [move["explored"] for move in cli("review --json", path).json["moves"]]
    moves = verdict.tables[0].moves
    assert 0 < sum(reported) < 15
    assert reported == Exploring.of([verdict]).students.tolist() == [move.explores for move in moves]
    assert habits_of([verdict]).exploring == pytest.approx(sum(move.price for move in moves if move.explores))


def test_the_report_of_an_unfinished_game(cli):
    report = cli("review --json --reveal", store("game.jsonl")).json
    you = report["you"]
    moves = report["moves"]
    assert you["luck"] == pytest.approx(you["pseudo_regret"] - you["regret"])
    assert sum(move["cost"] for move in moves) == pytest.approx(you["pseudo_regret"])
    assert [move["pull"] - 1 for move in moves] == OPENING


@pytest.mark.parametrize("game", [{"family": "gaussian", "noise": 11}, {"family": "uniform"}, {"rounds": 201}])
def test_other_games_get_all_but_the_grades(game, cli):
    move = cli("review --json --reveal", store("game.jsonl", **game)).json["moves"][-1]
    assert (move["grade"], move["price"], move["best_pull"]) == (None, None, None)
    assert "cannot be judged" in cli("review --reveal game.jsonl").words


def test_ucbs_pull_is_ucbs_on_your_own_pulls_whoever_the_rival_is(cli):
    cli("--seed 1 --rival greedy --autopilot ucb --json --save game.jsonl")
    assert all(move["ucb_pull"] == move["pull"] for move in cli("review --json game.jsonl").json["moves"])
