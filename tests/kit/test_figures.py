"""A figure holds the values themselves, so that any back end can draw it."""

import matplotlib.figure
import numpy as np

import bandit_tui
from bandit_tui.features.lab.model.experiment import draw_deviations, make_lab, measured_spread
from bandit_tui.features.lab.model.findings import psi_curves, tail_curves
from bandit_tui.features.lab.views.bounds import tails_figure
from bandit_tui.features.lab.views.figures import draws_figure
from bandit_tui.game.board.model import regret_figure
from bandit_tui.game.session.view import view_of
from tests.games import game_of


def values_by_label(figure):
    return {series.label: series.y.tolist() for series in figure.series}


def test_the_regret_figure_has_a_curve_for_each_player():
    game = game_of()
    assert values_by_label(regret_figure(view_of(game, "open"))) == {
        "You": game.regret_curve("you").tolist(),
        "UCB": game.regret_curve("rival").tolist(),
    }


def test_a_blind_game_shows_only_your_total():
    game = game_of()
    figure = regret_figure(view_of(game, "blind"))
    assert figure.title == "Your total loss"
    assert values_by_label(figure) == {"You": game.loss_curve("you").tolist()}


def test_the_simulation_figure_keeps_real_rounds_on_a_logarithmic_axis():
    result = bandit_tui.simulate("ucb", rounds=20, runs=3)
    (axes,) = result.figure(log=True, ax=matplotlib.figure.Figure().add_subplot()).axes
    assert axes.get_xscale() == "log"
    assert axes.lines[0].get_xdata()[-1] == 20
    assert axes.lines[0].get_ydata().tolist() == result["policies"][0]["curve"]["pseudo_regret"]


def test_the_tails_figure_holds_chances_and_marks_epsilon():
    lab = make_lab()
    curves = tail_curves(lab, measured_spread(next(draw_deviations(lab))), points=20)
    figure = tails_figure(curves, lab.epsilon)
    assert figure.y_axis.logarithmic
    assert values_by_label(figure)["measured"] == curves.measured.tolist()
    assert [mark.x for mark in figure.marks] == [lab.epsilon]


def test_the_exponential_leaves_the_psi_figure_at_a_finite_height():
    figure = draws_figure(psi_curves(make_lab(), n=1, points=20), exponential=True)
    exponential = values_by_label(figure)["exponential"]
    assert np.isfinite(exponential).all()
    assert exponential[-1] > figure.y_axis.high
