import os

import numpy as np
import pytest

from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.classroom.model.debrief import RIVAL_LEVELS
from bandit_tui.features.daily.model.rating import Rating, habits_of, next_to_pass, rating_of
from bandit_tui.game.engine.bernoulli import BernoulliModel
from bandit_tui.game.engine.whittle import expected_losses, prices_of
from bandit_tui.game.review.model.verdict import judge
from tests.games import session_of

LADDER_GAMES = int(os.environ.get("LADDER_GAMES", 2_000))


def accuracies_of(name, games):
    settings = rated_settings(0)
    policy = settings.policy(name)
    runs = Runs(settings, np.arange(games, dtype=np.int64))
    counts, sums, pulls = [], [], []
    for t in range(1, RATED_ROUNDS + 1):
        counts.append(runs.tally.counts.copy())
        sums.append(runs.tally.sums.copy())
        pulls.append(policy.choose(runs.seen(t)))
        runs.pull(pulls[-1], t)
    rounds_left = np.repeat(np.arange(RATED_ROUNDS, 0, -1), games)
    totals = expected_losses(BernoulliModel(), Tally(np.vstack(counts), np.vstack(sums)), rounds_left)
    stake = RATED_ROUNDS / 2 - totals[0].min()
    prices = paid(prices_of(totals), np.concatenate(pulls)).reshape(RATED_ROUNDS, games)
    return 100 * (1 - prices.sum(axis=0) / stake)


@pytest.mark.parametrize("level", RIVAL_LEVELS, ids=lambda level: level.policy.name)
def test_a_level_is_its_rivals_mean_accuracy(level):
    accuracies = accuracies_of(level.policy.name, LADDER_GAMES)
    one_game = judge(session_of(level.policy.name, "blind", seed=3, rounds=RATED_ROUNDS)).prices
    assert accuracies[3] == pytest.approx(one_game.you.accuracy, abs=1e-3)
    standard_error = accuracies.std() / LADDER_GAMES**0.5
    assert abs(level.accuracy - accuracies.mean()) < 0.5 + 3 * standard_error


def test_the_rating_is_the_mean_of_the_last_ten():
    rating = rating_of([0, 0, *[70, 90] * 5])
    assert (rating.value, rating.games) == (80, 10)
    assert rating.standard_error == pytest.approx(10 / 3)
    assert rating_of([]) is None
    assert rating_of([50]).standard_error is None


def test_it_is_provisional_before_five_games():
    assert [rating_of([99] * games).is_provisional for games in (4, 5)] == [True, False]
    assert next_to_pass(rating_of([60] * 4)).accuracy == 61


@pytest.mark.parametrize("level", RIVAL_LEVELS[2:-1], ids=lambda level: level.policy.name)
def test_a_rival_is_passed_only_beyond_the_error(level):
    within = Rating(level.accuracy + 1, standard_error=1, games=10)
    beyond = Rating(level.accuracy + 1, standard_error=0.9, games=10)
    assert next_to_pass(within) == level
    assert next_to_pass(beyond).accuracy > level.accuracy


@pytest.mark.parametrize(("player", "fault"), [("ucb", "exploring"), ([0] * 40, "not_exploring")])
def test_habits_split_the_whole_price(player, fault):
    verdict = judge(session_of(player, "blind", rounds=40))
    habits = habits_of([verdict])
    assert habits.total == pytest.approx(verdict.prices.you.total)
    assert getattr(habits, fault) > habits.total / 2
