"""`regret_below` plays on until it is sure, and is seldom wrong however often it looks."""

from collections import Counter, deque
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from bandit_tui.core.policies.policy import lowest
from bandit_tui.core.runs.own_policies import Games
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.marking.model import regret_bar
from bandit_tui.features.marking.model.regret_bar import RegretBar, is_surely_positive, most_games
from tests.games import settings_of


@pytest.fixture(
    scope="module", params=[{"arms": 10, "rounds": 100}, {"arms": 3, "rounds": 2_000}], ids=["short", "long"]
)
def game(request):
    return request.param


@pytest.fixture(scope="module")
def real_regrets(game):
    """The pseudo-regrets of Thompson, of a copy with other random numbers, and of ε-greedy, game by game."""

    def copy(seen):
        return seen.beta(1 + seen.sums, 1 + seen.counts - seen.sums, k=9)

    settings = settings_of(**game)
    regrets = []
    for index in (settings.policy("thompson").index, copy, settings.policy("epsilon-greedy").index):
        runs = Runs(settings, np.arange(1_000))
        deque(runs.play(lambda seen, index=index: lowest(index(seen)), settings.rounds), maxlen=0)
        regrets.append(runs.pseudo_regret())
    return regrets


def verdict(regrets, bars, games):
    """Look after 200 games and then after every 25, as the referee does. The policy to beat scores `bars`."""

    def play_policies(settings, policies, seeds, jobs):
        return [SimpleNamespace(pseudo_regret=bars[seeds.start : seeds.stop])]

    bar = RegretBar(settings_of().policy("thompson"), games)
    with patch.object(regret_bar, "play_policies", play_policies):
        looks = (bar.compare(regrets[:played]).is_below for played in range(200, len(regrets) + 1, 25))
        return next((is_below for is_below in looks if is_below is not None), None)


@pytest.mark.parametrize(("row", "lead", "expected"), [(1, 0.0, False), (2, 0.1, True)])
@pytest.mark.slow
def test_the_reference_fails_and_a_lead_of_a_tenth_passes_in_199_markings_of_200(
    row, lead, expected, real_regrets, game
):
    bars = real_regrets[0]
    regrets = real_regrets[row] * (1 - lead) * bars.mean() / real_regrets[row].mean()  # so the true lead is exact
    settings = settings_of(**game)
    games = Games(settings, range(most_games(settings)))
    markings = np.random.default_rng(1).integers(len(bars), size=(200, len(games.seeds)))
    assert Counter(verdict(regrets[drawn], bars[drawn], games) for drawn in markings)[expected] >= 199


def test_rare_disasters_do_not_fool_it_however_often_it_looks(monkeypatch):
    monkeypatch.setattr(regret_bar, "WRONG_VERDICT_ODDS", 10)
    # A lead of 1 in 99 games of 100, and a loss of 99 in the other: no lead at all.
    markings = np.where(np.random.default_rng(1).random((300, 1_000)) < 0.01, -99.0, 1.0)
    fooled = [any(is_surely_positive(leads[:games], 99, 1) for games in range(25, 1_001, 25)) for leads in markings]
    assert 0 < np.mean(fooled) <= 0.1 + 3 * (0.1 * 0.9 / 300) ** 0.5


def test_on_equal_machines_every_policy_is_below_a_number_and_none_is_below_another():
    games = Games(settings_of(means=(0.5, 0.5)), range(20))
    assert RegretBar(1.0, games).compare([0.0] * 20).is_below is True
    assert RegretBar(settings_of().ucb, games).compare([0.0] * 20).is_below is None
