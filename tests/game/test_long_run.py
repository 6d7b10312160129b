"""The long run: its check values, its sentences and its screen."""

import pytest

from bandit_tui.game.long_run import words
from bandit_tui.game.long_run.model import at_their_end, games_like, long_rounds, play_many, play_on, settling_round
from bandit_tui.game.result import screen as result_screen
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import plain
from tests.driver import playing
from tests.games import game_of, settings_of, store

SETTLED = [0, 1, 2, 3, 4] + [0] * 95


def said(texts):
    return " ".join(map(plain, texts))


def test_a_player_who_won_on_the_wrong_machine_is_overtaken():
    game = game_of(SETTLED, seed=674016)
    run = play_on(game)
    assert (game.total_loss("you"), game.total_loss("rival")) == (19, 21)
    assert run.curves.yours[[100, -1]] == pytest.approx([8.3545, 709.4404], abs=1e-4)
    assert run.curves.ucbs[[100, -1]] == pytest.approx([15.3639, 170.3208], abs=1e-4)
    assert run.bound == pytest.approx(1034.68, abs=0.01)
    assert run.ucb_pulls[:100].tolist() == game.pulls["rival"].tolist()
    t = run.curves.overtaken_from
    assert (run.curves.ucbs[t:] < run.curves.yours[t:]).all() and run.curves.ucbs[t - 1] >= run.curves.yours[t - 1]


@pytest.mark.parametrize(
    ("k", "stuck", "regret", "overtaken"),
    [
        (5, 650, 1784.92, 29),
        (15, 406, 706.68, 487),
        (25, 330, 436.78, 1216),
        (50, 238, 224.54, 3747),
        (100, 157, 110.23, None),
    ],
)
def test_what_settling_risks_in_the_default_game(k, stuck, regret, overtaken):
    games = at_their_end(play_many(settings_of(), k, 10_000))
    assert (games.stuck, games.curves.overtaken_from) == (stuck, overtaken)
    assert games.curves.yours[-1] == pytest.approx(regret, abs=0.005)
    assert games.curves.ucbs[[100, 1_000, 10_000]] == pytest.approx([14.59, 52.12, 124.13], abs=0.005)
    answer = said(words.answer_for_many_games(games, Notation()))
    assert f"In {1000 - stuck} games the settler is on the best machine and is never overtaken" in answer
    assert ("has not overtaken" in answer) == (overtaken is None)


def test_where_no_one_is_stuck_certainty_costs_the_whole_difference():
    games = at_their_end(play_many(settings_of(means=(0, 1)), 2, 500))
    assert games.stuck == 0
    assert games.cost_of_certainty == pytest.approx(games.curves.ucbs[-1] - games.curves.yours[-1])
    assert "stuck" not in said(words.answer_for_many_games(games, Notation()))


@pytest.mark.parametrize(("pulls", "k"), [(SETTLED, 6), ([2] * 100, 5), ([0] * 99 + [1], 100)])
def test_one_settles_in_the_last_round_with_a_switch(pulls, k):
    assert settling_round(game_of(pulls)) == k


def test_the_rounds_are_ten_times_the_games_within_limits():
    lengths = [long_rounds(settings_of(rounds=rounds)) for rounds in (1, 1_000, 3_000, 50_000)]
    assert lengths == [10_000, 10_000, 30_000, 100_000]


@pytest.mark.parametrize(
    ("pulls", "game", "there", "absent"),
    [
        ([2] * 100, {}, "UCB never overtakes you. Machine 3 is the best", "not the best"),
        ([1] * 299 + [0], {"means": (0, 1), "rounds": 300}, "UCB stays ahead.", "never"),
        ([1] * 50 + [0] * 50, {"seed": 12}, "UCB would lose its lead.", "never"),
        ([2] * 100, {"means": (0.9, 0.5, 0.5)}, "Machine 3 is one of the best", "is the best"),
        ([1] * 100, {"means": (0.5, 0.501, 0.9)}, "UCB never overtakes you in these rounds.", "Theory"),
        ([1] * 100, {"means": (0.2, 0.8), "alpha": 1}, "UCB stays ahead", "Theory"),
        ([1] * 100, {"means": (0.2, 0.8), "opening": (3, 3)}, "UCB stays ahead", "Theory"),
    ],
)
def test_each_outcome_is_told_as_it_happened(pulls, game, there, absent):
    answer = said(words.answer_for_this_game(play_on(game_of(pulls, **game))))
    assert there in answer
    assert absent not in answer


def test_ucb_plays_whoever_the_rival_was():
    against_ucb, against_another = (game_of(SETTLED, rival=rival) for rival in ("ucb", "gittins"))
    assert play_on(against_ucb).curves.ucbs.tolist() == play_on(against_another).curves.ucbs.tolist()
    assert at_their_end(games_like(against_another)).curves.ucbs[-1] == pytest.approx(124.13, abs=0.005)


def test_json_has_the_long_run_of_a_finished_game_without_stakes(cli):
    report = cli("review --json", store("a.jsonl", SETTLED, seed=674016)).json["long_run"]
    assert report == pytest.approx({"rounds": 10_000, "machine": 1, "you": 709.4404, "ucb": 170.3208}, abs=1e-4)
    assert cli("review --json --reveal", store("b.jsonl")).json["long_run"] is None
    assert cli("review --json", store("c.jsonl", [0] * 9, stakes=(4, 5))).json["long_run"] is None


@pytest.mark.parametrize(("key", "there"), [("1", "Gittins"), ("2", "daily"), ("3", "Lesson 8")])
async def test_it_is_one_enter_from_the_result_and_leads_on(key, there, monkeypatch):
    monkeypatch.setattr(result_screen, "PAUSE_AFTER_PULLING", 0)
    async with playing(seed=674016) as ui:
        await ui.press(*"123451", "f", "enter")
        await ui.until("UCB is ahead from round 863 on.")
        await ui.press("enter")
        await ui.until("576 stuck for good")
        await ui.until("On average, UCB is ahead from round 105 on.")
        await ui.press(key)
        await ui.until(there)


async def test_tapping_enter_past_the_last_pull_stays_on_the_result(monkeypatch):
    monkeypatch.setattr(result_screen, "PAUSE_AFTER_PULLING", 60)
    async with playing(rounds=2) as ui:
        await ui.press(*["enter"] * 4)
        assert ui.screen == "Result"


async def test_the_chart_draws_back_and_enter_skips_to_its_end(monkeypatch):
    monkeypatch.setattr(result_screen, "PAUSE_AFTER_PULLING", 0)
    async with playing() as ui:
        await ui.press("f")
        ui.app.animation_level = "full"
        await ui.press("enter")
        await ui.until("round by round")
        assert 100 <= ui.app.screen.t < 10_000
        await ui.press("enter")
        assert "round 10,000 of 10,000" in ui.text
