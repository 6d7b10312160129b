"""The prices of whole games."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui import simulate
from bandit_tui.game.engine.beliefs import BernoulliModel, GaussianModel
from bandit_tui.game.engine.prices import GRADES, grade_of, price_games
from bandit_tui.game.review.model.move import costly_runs, price_last_move
from bandit_tui.game.review.model.verdict import judge_all, judge_table
from bandit_tui.game.session.live_game import LiveGame
from tests.games import OPENING, game_of, session_of, settings_of, store


def price_game(session):
    return price_games([session])[0]


SLIPS = [int(key) - 1 for key in "123414554454122333335333"]


@pytest.mark.parametrize("policy", ["ucb", "thompson", "uniform"])
@pytest.mark.slow
def test_a_policys_mean_total_price_is_its_excess_regret_over_gittins(policy):
    sessions = [session_of([0] * 40, rounds=40, rival=policy, seed=seed) for seed in range(400)]
    totals = np.array([prices.rival.total for prices in price_games(sessions)])
    theirs, best = simulate([policy, "gittins"], rounds=40, runs=10_000)["policies"]
    error = math.hypot(totals.std() / math.sqrt(len(totals)), theirs["standard_error"], best["standard_error"])
    assert error < 0.2
    assert totals.mean() == pytest.approx(theirs["pseudo_regret"] - best["pseudo_regret"], abs=4 * error)


@pytest.mark.slow
def test_always_pressing_1_averages_under_25_and_ucb_about_66():
    prices = price_games([session_of([0] * 100, "blind", seed=seed) for seed in range(500)])
    assert np.mean([game.you.accuracy for game in prices]) < 25
    assert np.mean([game.rival.accuracy for game in prices]) == pytest.approx(66, abs=2)


def pulls_of_a_sensible_reader(seed):
    """The lowest believed mean, from both players' results."""
    live = LiveGame(settings_of(seed=seed))
    counts = np.zeros(5)
    losses = np.zeros(5)
    while not live.finished:
        live.pull(int(((1 + losses) / (2 + counts)).argmin()))
        game = live.game
        for machine in {game.pulls["you"][-1], game.pulls["rival"][-1]}:
            counts[machine] += 1
            losses[machine] += game.losses[-1, machine]
    return live.game.pulls["you"].tolist()


@pytest.mark.slow
def test_a_sensible_player_who_reads_ucbs_results_is_seldom_flagged():
    games = judge_all([session_of(pulls_of_a_sensible_reader(seed), seed=seed) for seed in range(100)])
    assert np.mean([sum(move.grade > 0 for move in game.tables[0].moves) for game in games]) < 2


@pytest.mark.parametrize("family", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("show", ["blind", "open"])
def test_a_loss_that_a_player_never_saw_changes_none_of_their_prices(show, family):
    session = session_of(SLIPS, show, family=family, rounds=30)
    game = session.game
    yours, rivals = (game.pulls[side][:, None] == np.arange(5) for side in ("you", "rival"))

    def with_only(kept):
        return price_game(replace(session, game=replace(game, losses=np.where(kept, game.losses, 1 - game.losses))))

    before = price_game(session)
    assert np.array_equal(with_only(rivals).rival.of_machines, before.rival.of_machines)
    assert np.array_equal(with_only(yours | rivals).you.of_machines, before.you.of_machines)
    assert np.array_equal(with_only(yours).you.of_machines, before.you.of_machines) == (show == "blind")


@pytest.mark.parametrize("show", ["blind", "open"])
def test_copying_ucb_gives_exactly_its_accuracy(show):
    prices = price_game(session_of(game_of("ucb").pulls["you"].tolist(), show))
    assert prices.you.accuracy == prices.rival.accuracy


def test_staying_after_ten_losses_is_a_blunder():
    move = judge_table(session_of([0] * 11, "blind", means=(1, 0.5, 0.5))).moves[10]
    assert (GRADES[move.grade], move.best_pull) == ("blunder", 1)


def test_a_grade_begins_at_its_threshold():
    prices = np.array([0, 0.049999, 0.05, 0.149999, 0.15, 0.299999, 0.3])
    assert grade_of(prices, BernoulliModel().grade_from).tolist() == [0, 0, 1, 1, 2, 2, 3]
    assert grade_of((3.5 * prices).round(6), GaussianModel(1).grade_from).tolist() == [0, 0, 1, 1, 2, 2, 3]


@pytest.mark.parametrize("family", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("played", [1, 7, 24])
def test_the_coach_gives_the_reviews_price(family, played):
    whole = price_game(session_of(SLIPS, family=family, rounds=24))
    move = price_last_move(session_of(SLIPS[:played], family=family, rounds=24))
    assert move.prices.tolist() == whole.you.of_machines[played - 1].tolist()


def test_games_priced_together_get_the_prices_that_they_get_alone():
    games = [{}, {"rounds": 30}, {"rounds": 201}, {"arms": 6}, {"family": "gaussian", "rounds": 30}]
    sessions = [session_of(OPENING, **game) for game in games]
    for session, together in zip(sessions, price_games(sessions), strict=True):
        alone = price_game(session)
        assert (together and together.you.of_machines.tolist()) == (alone and alone.you.of_machines.tolist())


@pytest.mark.parametrize(("pulls", "rounds"), [([0] * 10, 100), ([0] * 4, 4)], ids=["unfinished", "low stake"])
def test_some_games_have_prices_but_no_accuracy(pulls, rounds):
    assert price_game(session_of(pulls, rounds=rounds)).you.accuracy is None


def test_the_report_holds_every_price_and_the_margins_two_parts(cli):
    report = cli("review --json", store("game.jsonl", SLIPS + [2] * 76)).json
    you = report["you"]
    rival = report["rival"]
    assert sum(move["price"] for move in report["moves"]) == pytest.approx(you["total_price"])
    assert you["accuracy"] == pytest.approx(100 * (1 - you["total_price"] / (50 - 20.985)), abs=0.01)
    assert [(move["best_pull"], move["grade"]) for move in report["moves"][3:5]] == [(4, "good"), (4, "blunder")]
    assert report["margin"] == rival["total_loss"] - you["total_loss"] == 2
    assert report["margin_from_choices"] == pytest.approx(rival["total_price"] - you["total_price"])
    assert report["margin_from_choices"] + report["margin_from_luck"] == pytest.approx(2)


def test_never_exploring_is_one_run_that_costs_much_though_each_move_costs_little():
    verdict = judge_table(session_of([0] * 100, "blind", means=(0.4, 0.1, 0.5), seed=3))
    (run,) = costly_runs(verdict.moves)
    assert run.price > 10 * run.costliest.price
    assert run.price == pytest.approx(verdict.yours.total_price, abs=0.1)
