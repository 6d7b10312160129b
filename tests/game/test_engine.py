from functools import cache

import numpy as np
import pytest

from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.beliefs import BernoulliModel, GaussianModel
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import expected_losses, prices_of
from tests.games import game_of, settings_of


def totals(model, counts, sums, rounds_left):
    return expected_losses(model, Tally(np.array([counts], float), np.array([sums], float)), np.array([rounds_left]))[0]


@pytest.mark.parametrize(
    ("records", "rounds_left", "prices"),
    [
        ([(6, 4), (0, 0)], 1, [0, 0.0833]),
        ([(6, 4), (0, 0)], 5, [0.0407, 0]),
        ([(6, 4), (0, 0)], 40, [0.0677, 0]),
        ([(12, 8), (1, 1)], 60, [0.0375, 0]),
        ([(1, 0), (0, 1), (0, 0), (0, 0), (0, 0)], 98, [0, 0.4026, 0.0770, 0.0770, 0.0770]),
        ([(0, 2), (3, 3), (7, 2), (1, 0), (2, 4)], 76, [0.5405, 0.2762, 0.0459, 0, 0.4192]),
    ],
)
def test_bernoulli_check_values(records, rounds_left, prices):
    wins, losses = np.transpose(records)
    assert prices_of(totals(BernoulliModel(), wins + losses, losses, rounds_left)) == pytest.approx(prices, abs=0.002)


@pytest.mark.parametrize(
    ("sd", "counts", "sums", "rounds_left", "prices"),
    [
        (1, (4, 0), (-2, 0), 2, [0, 0.2749]),
        (1, (4, 0), (-2, 0), 40, [0.1639, 0]),
        (1, (10, 2, 1), (-5, 1, 0.2), 30, [0.0013, 0.7022, 0]),
        (1, (3, 1, 1), (-12, 6, 12), 190, [0, 6, 9]),
        (0.1, (4, 0), (-1.6, 0), 40, [0.2299, 0]),
        (10, (20, 2), (-120, -97), 150, [0.0316, 0]),
    ],
)
def test_gaussian_check_values(sd, counts, sums, rounds_left, prices):
    assert prices_of(totals(GaussianModel(sd), counts, sums, rounds_left)) == pytest.approx(prices, abs=0.002)


@pytest.mark.parametrize(
    ("model", "rounds", "least", "within"),
    [
        (BernoulliModel(), 100, 20.985, 0.001),
        (BernoulliModel(), 40, 9.638, 0.001),
        (GaussianModel(1), 100, -104.1, 0.1),
        (GaussianModel(1), 40, -37.5, 0.1),
    ],
)
def test_the_least_expected_loss_of_five_machines(model, rounds, least, within):
    assert totals(model, [0] * 5, [0] * 5, rounds).min() == pytest.approx(least, abs=within)


def exact_totals(records, rounds_left):
    """Q of each machine, by backward induction over the states of all machines at once."""
    found = []
    for i, (wins, losses) in enumerate(records):
        others = records[:i] + records[i + 1 :]
        chance = (1 + losses) / (2 + wins + losses)
        after_a_loss = exact_value(tuple(sorted([*others, (wins, losses + 1)])), rounds_left - 1)
        after_a_win = exact_value(tuple(sorted([*others, (wins + 1, losses)])), rounds_left - 1)
        found.append(chance * (1 + after_a_loss) + (1 - chance) * after_a_win)
    return found


@cache
def exact_value(records, rounds_left):
    return min(exact_totals(records, rounds_left)) if rounds_left else 0


@pytest.mark.parametrize(
    ("arms", "rounds", "least", "mean_error"),
    [(2, 40, 14.553123, 0.002), (3, 20, 6.534169, 0.003), (5, 14, 4.331248, 0.005)],
)
def test_prices_are_close_to_those_of_the_exact_joint_solution(arms, rounds, least, mean_error):
    assert exact_value(((0, 0),) * arms, rounds) == pytest.approx(least, abs=1e-6)
    errors = []
    for seed in range(20):
        ((_, seen),) = game_of("thompson", seed=seed, arms=arms, rounds=rounds).before_each_round("you")
        rounds_left = rounds - np.arange(rounds)
        prices = prices_of(expected_losses(BernoulliModel(), Tally(seen.counts, seen.sums), rounds_left))
        for row in range(rounds):
            records = tuple(
                (int(n - lost), int(lost)) for n, lost in zip(seen.counts[row], seen.sums[row], strict=True)
            )
            errors.append(abs(prices[row] - prices_of(np.array(exact_totals(records, rounds - row)))))
    exact_value.cache_clear()
    assert np.mean(errors) < mean_error
    assert np.max(errors) < 0.04


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ({"rounds": 200}, None),
        ({"scenario": "close-race"}, None),
        ({"family": "gaussian", "noise": 0.1, "means": (-3, 3)}, None),
        ({"rounds": 201}, "200 rounds"),
        ({"family": "uniform"}, "Bernoulli"),
        ({"scenario": "jackpot"}, "Bernoulli"),
        ({"family": "gaussian", "noise": 11}, "sd from 0.1 to 10"),
        ({"family": "gaussian", "means": (0, 3.1)}, "within ±3"),
    ],
)
def test_which_games_have_prices(game, cause):
    reason = why_no_prices(settings_of(**game))
    assert reason is None if cause is None else cause in reason


@pytest.mark.parametrize("model", [BernoulliModel(), GaussianModel(1)], ids=["bernoulli", "gaussian"])
def test_a_position_is_valued_in_a_crowd_as_it_is_alone(model):
    counts = np.array([[3, 1], [0, 4], [2, 2]], float)
    sums = np.array([[1, 0], [0, 3], [2, 1]], float)
    alone = np.array([totals(model, *record, rounds_left=6) for record in zip(counts, sums, strict=True)])
    crowd = np.arange(1_000) % 3
    together = expected_losses(model, Tally(counts[crowd], sums[crowd]), np.full(1_000, 6))
    assert together == pytest.approx(alone[crowd])
