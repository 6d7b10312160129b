"""UCB's bonus, Chernoff's λ, sums of machines, and the lab in rewards."""

import itertools

import numpy as np
import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.dials import VIEWS, LabControls
from bandit_tui.features.lab.model.experiment import (
    LAB_FAMILIES,
    draw_deviations,
    lab_in_rewards,
    make_lab,
    measure,
    measured_spread,
    run_lab,
    shown_spread,
)
from bandit_tui.features.lab.model.findings import PARTNERS, sum_curves, try_bonuses
from bandit_tui.features.lab.views.pages import lab_view
from bandit_tui.kit.layout import width_of


def test_the_best_lambda_gives_one_side_of_chernoffs_bound():
    best = theory.best_lambda(0.5, 50, 0.15)
    assert theory.chernoff_at(best, 0.5, 50, 0.15) == pytest.approx(0.210798 / 2, abs=1e-6)
    lams = np.linspace(0, 60, 601)
    assert lams[theory.chernoff_at(lams, 0.5, 50, 0.15).argmin()] == pytest.approx(best)


@pytest.mark.parametrize("family", LAB_FAMILIES)
def test_every_sum_stays_under_its_parabola(family):
    for partners in itertools.combinations_with_replacement(PARTNERS[1:], 2):
        curves = sum_curves([make_lab(family).machine, *partners])
        assert (curves.psi <= curves.parabola + 1e-9).all()


def test_gaussians_add_their_squares_exactly():
    curves = sum_curves([Gaussian(0, 3), Gaussian(1, 4)])
    assert curves.sigma_squared == 25
    assert curves.psi == pytest.approx(curves.parabola)


def test_the_bonuses_keep_their_promises():
    lab = make_lab()
    trials = try_bonuses(lab, measured_spread(np.concatenate(list(draw_deviations(lab)))))
    assert trials.chosen.too_short == run_lab(lab).miss_rate
    assert trials.chosen.promised == pytest.approx(lab.delta)
    assert trials.ucb[0].promised == pytest.approx(100**-2.5)
    assert all(trial.too_short <= trial.promised for trial in (trials.half, trials.chosen, *trials.ucb))


@pytest.mark.parametrize(("family", "loss"), [("bernoulli", 0.2), ("gaussian", -0.8), ("uniform", -0.8)])
def test_rewards_are_the_mirror_image_and_the_results_stay_in_losses(family, loss):
    lab = make_lab(family, mean=0.8, n=5, rewards=True)
    in_losses = run_lab(make_lab(family, mean=loss, n=5))
    assert run_lab(lab) == in_losses
    shown = measure(lab_in_rewards(lab), shown_spread(lab))
    assert shown.mean == 0.8
    assert (shown.measured_low, shown.miss_rate_low) == (in_losses.measured_high, in_losses.miss_rate)
    assert shown.exact_low == pytest.approx(in_losses.exact_high)


def test_an_impossible_mean_reward_is_refused_as_it_was_typed():
    with pytest.raises(BanditError, match=r"1\.5"):
        make_lab(mean=1.5, rewards=True)


@pytest.mark.parametrize("rewards", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        *({"family": family} for family in LAB_FAMILIES),
        {"mean": 0.0},
        {"n": 1, "delta": 0.9},
        {"sigma": 1e-9, "epsilon": 1e6},
        {"sigma": 1e6, "epsilon": 1e-9},
        {"family": "gaussian", "mean": 1e6, "noise": 1e-9},
    ],
)
def test_every_view_survives_the_ends_of_the_dials(options, rewards):
    lab = make_lab(**options, rewards=rewards)
    deviations = next(draw_deviations(lab))
    for view in VIEWS:
        assert lab_view(view, LabControls(lab), deviations, 58, 17)
    for view in ("bonus", "chernoff", "sums"):
        lines = lab_view(view, LabControls(lab), deviations, 78, 21)
        assert len(lines) <= 21
        assert max(map(width_of, lines)) <= 78
