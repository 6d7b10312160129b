"""Chernoff's method: every λ gives a bound, and one λ gives the best."""

import math

import numpy as np
from msgspec.structs import replace

from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.model.theory import best_lambda, chernoff_at
from bandit_tui.features.lab.views.tails_table import measured_chance
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_POINTS = 241
_SMALLEST_ON_A_LINEAR_AXIS = 0.02
_SMALLEST_SHOWN = 1e-300


def chernoff_figure(sigma: float, n: int, epsilon: float, lam: float) -> Figure:
    best = best_lambda(sigma, n, epsilon)
    end = max(2.1 * best, 1.02 * lam)  # at twice the best λ, the bound is back at 1
    lams = np.linspace(0, end, _POINTS)
    bounds = chernoff_at(lams, sigma, n, epsilon).clip(_SMALLEST_SHOWN, 1)  # above 1 it says no more than 1 does
    lowest = float(bounds.min())
    y_axis = Axis("chance", 0, 1)
    if lowest < _SMALLEST_ON_A_LINEAR_AXIS:
        y_axis = Axis("chance", lowest, 1, logarithmic=True)
    return Figure(
        title="Chernoff's bound",
        x_axis=Axis("λ", 0, end),
        y_axis=y_axis,
        series=(Series("exp(λ²σ²/2n − λε)", lams, bounds, Look("rival")),),
        marks=(Mark(f"λ = {short(lam)}", lam),),
    )


def chernoff_view(lab: Lab, tails: Tails, lam: float, width: int, height: int) -> list[Line]:
    figure = chernoff_figure(lab.sigma, lab.n, lab.epsilon, lam)
    question = f"How often is an average of n = {lab.n:,} too high by {short(lab.epsilon)} or more?"
    curve = figure.series[0]
    above = [
        *wrap(bold(question), width),
        *wrap(line(dim("Each steepness λ bounds that chance: "), Span(curve.label, curve.look.style)), width),
    ]
    rows: list[list[Text]] = [
        [f"── the bound at λ = {short(lam)}", bold(_bound(chernoff_at(lam, lab.sigma, lab.n, lab.epsilon)), "rival")],
        [f"┄┄ seen in {tails.samples:,} samples", Span(measured_chance(tails.measured_high, tails.samples), "you")],
    ]
    below = table(rows, "<<") + wrap(_advice(lab, lam), width)
    if not lab.sigma_holds:
        below += wrap(Span("But σ is too small for this machine, so none of these is a true bound.", "bad"), width)
    if tails.measured_high > 0:
        seen = Series("seen", curve.x, np.full_like(curve.x, tails.measured_high), Look("you", "dotted"))
        figure = replace(figure, series=(curve, seen))
    return [*above, *braille.draw(figure, width, height - len(above) - len(below)), *below]


def _bound(bound: float) -> str:
    if bound >= 1:
        return "1 or more, which says nothing"
    if bound < _SMALLEST_SHOWN:
        return f"below {short(_SMALLEST_SHOWN)}"
    return short(bound, 4)


def _advice(lab: Lab, lam: float) -> Span:
    best = best_lambda(lab.sigma, lab.n, lab.epsilon)
    if math.isclose(lam, best):
        return Span("The best: λ = nε/σ² gives exp(−nε²/2σ²), which UCB's bar is made from.", "good")
    direction = "up" if lam < best else "down"
    return dim(f"There is a tighter bound to be had. Turn λ {direction}.")
