"""The scores on the debrief's ruler are those of the rivals."""

import os

import numpy as np
import pytest

from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.classroom.model.debrief import RIVAL_LEVELS
from bandit_tui.features.classroom.model.record import CLASS_ROUNDS
from bandit_tui.game.engine.beliefs import BernoulliModel
from bandit_tui.game.engine.prices import expected_losses, prices_of
from bandit_tui.game.review.model.verdict import judge
from tests.games import session_of, settings_of

LADDER_GAMES = int(os.environ.get("LADDER_GAMES", 2_000))


def scores_of(name, games):
    settings = settings_of(seed=0, rounds=CLASS_ROUNDS)
    policy = settings.policy(name)
    runs = Runs(settings, np.arange(games, dtype=np.int64))
    counts, sums, pulls = [], [], []
    for t in range(1, CLASS_ROUNDS + 1):
        counts.append(runs.tally.counts.copy())
        sums.append(runs.tally.sums.copy())
        pulls.append(policy.choose(runs.seen(t)))
        runs.pull(pulls[-1], t)
    rounds_left = np.repeat(np.arange(CLASS_ROUNDS, 0, -1), games)
    totals = expected_losses(BernoulliModel(), Tally(np.vstack(counts), np.vstack(sums)), rounds_left)
    stake = CLASS_ROUNDS / 2 - totals[0].min()
    prices = paid(prices_of(totals), np.concatenate(pulls)).reshape(CLASS_ROUNDS, games)
    return np.maximum(100 * (1 - prices.sum(axis=0) / stake), 0)


@pytest.mark.parametrize("level", RIVAL_LEVELS, ids=lambda level: level.name)
@pytest.mark.slow
def test_a_level_is_its_rivals_mean_score(level):
    name = next(name for name, policy in CATALOG.items() if policy.title == level.name)
    scores = scores_of(name, LADDER_GAMES)
    one_game = judge(session_of(name, "blind", seed=3, rounds=CLASS_ROUNDS))
    assert scores[3] == pytest.approx(one_game.score, abs=1e-3)
    standard_error = scores.std() / LADDER_GAMES**0.5
    assert abs(level.value - scores.mean()) < 0.5 + 3 * standard_error
