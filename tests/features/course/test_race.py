import numpy as np
import pytest

from bandit_tui.core import limits
from bandit_tui.core.deal import deal_means
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.batch import Batch, play_batch
from bandit_tui.features.course.race.model import Race, RaceRecord, run_race, with_fresh_runs
from bandit_tui.features.course.race.views import race_page, race_picture
from bandit_tui.features.course.race.words import where_the_averages_crossed, who_won_on_average, who_won_the_games
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.text import plain


def settings_of(seed=0, **options):
    return make_settings(Options(seed=seed, **options))


def test_greedy_wins_most_single_games_and_is_worse_on_average():
    race = run_race(settings_of(), runs=2_000)
    assert race.greedy_ahead / race.runs == pytest.approx(0.73, abs=0.04)
    assert race.greedy_mean > 1.5 * race.ucb_mean
    assert race.stuck_runs_decide
    assert 700 < race.crossing < 1_600


@pytest.mark.parametrize("options", [{}, {"family": "gaussian", "alpha": 1.0}, {"means": (0.2, 0.5), "shuffle": True}])
def test_the_runs_are_the_simulators(options):
    settings = settings_of(7, **options)
    race = run_race(settings, runs=20, rounds=300)
    for record, policy in ((race.greedy, settings.policy("greedy")), (race.ucb, settings.ucb)):
        simulated = play_batch(Batch(settings, policy, range(7, 27), 300), lambda pulls: None)
        assert record.total_loss[-1].tolist() == simulated.total_loss.tolist()
        assert record.pseudo_regret[-1].tolist() == simulated.pseudo_regret.tolist()


def test_fresh_runs_follow_the_last_and_wrap_around():
    assert with_fresh_runs(settings_of(5)).seed == 105
    assert with_fresh_runs(settings_of(limits.MAX_SEED)).seed == 99
    assert run_race(settings_of(limits.MAX_SEED), runs=3, rounds=10).runs == 3


def record_of(halfway, end, stuck=()):
    costs = np.array([[0] * len(end), halfway, end], float)
    best_pulls = np.array([[0], [1], [2]]) * np.ones(len(end))
    best_pulls[2, list(stuck)] = 1
    return RaceRecord(costs, costs, best_pulls)


@pytest.mark.parametrize(
    ("greedy", "games", "averages", "crossing"),
    [
        (record_of([1, 1, 1], [1, 1, 90], [2]), "Greedy won 2", "against 30.7, because", "crossed near round 100"),
        (record_of([9, 9, 9], [20, 20, 90], [2]), "UCB won 3", "of 10 against 43.3.", "did not cross"),
        (record_of([1, 1, 1], [1, 1, 1]), "Greedy won 3", "greedy did better", "not caught up after 100"),
        (record_of([1, 1, 1], [1, 11, 11], [1]), "UCB won 2", "although it got stuck", "not caught up after 100"),
        (record_of([5, 5, 5], [10, 10, 10]), "each won 0", "level", "Neither"),
    ],
)
def test_each_outcome_is_told_as_it_happened(greedy, games, averages, crossing):
    race = Race(0, np.array([0, 50, 100]), greedy, record_of([5, 5, 5], [10, 10, 10]))
    on_games, on_averages = who_won_the_games(race), who_won_on_average(race)
    assert games in on_games
    assert averages in on_averages
    assert crossing in where_the_averages_crossed(race)
    assert len(on_games + on_averages) <= 220


@pytest.mark.parametrize("options", [{}, {"means": (0.5, 0.5)}, {"means": (0.0, 1.0)}, {"family": "gaussian"}])
def test_the_pictures_fit(options):
    race = run_race(settings_of(**options), rounds=300)
    for t in (0, 1, 150, 300):
        assert len(race_picture(race, t, 78, 16)) == 16
        for width, height in ((58, 17), (78, 21), (118, 37)):
            for every_game in (False, True):
                lines = race_page(race, t, every_game, width, height)
                assert len(lines) <= height
                assert max(map(width_of, lines)) <= width


def test_the_picture_has_a_sign_for_each_game():
    race = run_race(settings_of(4866))
    grid = "".join(plain(row) for row in race_picture(race, race.rounds, 78, 16)[:11])
    assert grid.count("○") + grid.count("×") == race.ucb_ahead
    assert grid.count("●") + grid.count("■") == race.greedy_ahead
    assert grid.count("×") + grid.count("■") == race.greedy_stuck


def curves_of(settings):
    race = run_race(settings, runs=5, rounds=60)
    return race.greedy.total_loss.tolist(), race.ucb.total_loss.tolist()


def test_the_race_leaves_out_stakes_and_an_opening():
    assert curves_of(settings_of(stakes=(2, 8), opening=(9, 0, 2))) == curves_of(settings_of(arms=3))


def test_the_race_keeps_the_means_that_records_dealt_also_in_fresh_runs():
    settings = settings_of(records=((8, 8), (0, 1), (1, 3)))
    listed = settings_of(means=tuple(deal_means(settings, settings.seed)[0].tolist()))
    assert curves_of(settings) == curves_of(listed)
    assert curves_of(with_fresh_runs(settings)) == curves_of(with_fresh_runs(listed))
