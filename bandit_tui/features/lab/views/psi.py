"""The views that rest on ψ(λ): the parabola above it, Chernoff's best λ, and sums of machines."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model.experiment import Lab, Tails, concentration_of
from bandit_tui.features.lab.model.findings import PsiCurves, SumCurves, psi_curves, sum_curves
from bandit_tui.features.lab.model.theory import best_lambda, chernoff_at, hoeffding, variance_proxy
from bandit_tui.features.lab.words import (
    SUM_QUESTION,
    chernoff_advice,
    chernoff_question,
    measured_chance,
    psi_caption,
    psi_verdict,
    sum_answer,
    words_of,
)
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import beside, first_fit, table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_PSI_FORMULA = "ψ(λ) = ln E[exp(λ(X − {}))]"
_PSI_LOOK = Look("you")
_PARABOLA_LABEL = "λ²σ²/2"
_PARABOLA_LOOK = Look("rival", "dotted")
_EXPONENTIAL_LABEL = "exponential"
_EXPONENTIAL_LOOK = Look("gold", tag="x")

_LONG_HEADINGS = ("", "variance", "≤ variance proxy", "≤ Hoeffding (b − a)²/4", "assumed σ²")
_SHORT_HEADINGS = ("", "variance", "≤ proxy", "≤ Hoeffding", "σ²")
_WIDTH_FOR_LONG_HEADINGS = 76
_LAMBDA_POINTS = 241
_SMALLEST_ON_A_LINEAR_AXIS = 0.02
_SMALLEST_SHOWN = 1e-300


def psi_figure(curves: PsiCurves, exponential: bool) -> Figure:
    series = [
        Series("ψ", curves.lam, curves.psi, _PSI_LOOK),
        Series(_PARABOLA_LABEL, curves.lam, curves.parabola, _PARABOLA_LOOK),
    ]
    if exponential:
        # No line can be drawn to infinity, so it is cut off well above the axis.
        finite = np.minimum(curves.exponential, 2 * curves.highest_psi)
        series.insert(0, Series(_EXPONENTIAL_LABEL, curves.lam, finite, _EXPONENTIAL_LOOK))
    return Figure(
        title="One draw" if curves.n == 1 else f"The mean of {curves.n:,} draws",
        x_axis=Axis("λ", -curves.reach, curves.reach),
        y_axis=Axis("ψ(λ)", 0, curves.highest_psi),
        series=tuple(series),
    )


def subgaussian_view(lab: Lab, exponential: bool, width: int, height: int) -> list[Line]:
    below = proxy_table(lab, width) + wrap(psi_verdict(lab), width) + wrap(psi_caption(lab, exponential), width)
    half = width // 2
    chart_height = max(height - len(below) - 1, 7)
    one_draw = _psi_chart(lab, 1, exponential, half - 1, chart_height)
    many_draws = _psi_chart(lab, lab.n, exponential, half - 1, chart_height)
    return [_legend(lab, exponential), *beside(one_draw, half, many_draws), *below]


def _legend(lab: Lab, exponential: bool) -> Line:
    psi = _PSI_FORMULA.format(words_of(lab).true_mean)
    entries = [braille.legend_entry(_PSI_LOOK, psi), braille.legend_entry(_PARABOLA_LOOK, _PARABOLA_LABEL)]
    if exponential:
        entries.append(braille.legend_entry(_EXPONENTIAL_LOOK, _EXPONENTIAL_LABEL))
    return joined(entries, "   ")


def _psi_chart(lab: Lab, n: int, exponential: bool, width: int, height: int) -> list[Line]:
    curves = psi_curves(lab, n, braille.points_across(width))
    figure = psi_figure(curves, exponential)
    title = bold(figure.title)
    long_title = line(title, dim(f" against {figure.x_axis.label}"))
    broken_cells = curves.breaks_through.reshape(-1, 2).any(axis=1)
    arrows = "".join(np.where(broken_cells, "▲", " "))
    return [
        first_fit(width, long_title, title),
        *braille.draw(figure, width, height - 2),
        line(" " * braille.GUTTER, Span(arrows, "bad")),
    ]


def proxy_table(lab: Lab, width: int) -> list[Line]:
    headings = _LONG_HEADINGS if width >= _WIDTH_FOR_LONG_HEADINGS else _SHORT_HEADINGS
    rows: list[list[Text]] = [
        [dim(heading) for heading in headings],
        _proxy_row("one draw", lab, 1),
        _proxy_row(f"mean of {lab.n:,}", lab, lab.n),
    ]
    return table(rows, "<>>>>")


def _proxy_row(name: str, lab: Lab, n: int) -> list[Text]:
    """Give the candidates for σ² of the mean of n draws. Each of the first three is at most the next."""
    of_one_draw = (lab.concentration.variance, variance_proxy(lab.concentration), hoeffding(lab.machine), lab.sigma**2)
    return [name, *("unbounded" if value is None else short(value / n, 4) for value in of_one_draw)]


def chernoff_figure(sigma: float, n: int, epsilon: float, lam: float) -> Figure:
    best = best_lambda(sigma, n, epsilon)
    end = max(2.1 * best, 1.02 * lam)  # at twice the best λ, the bound is back at 1
    lams = np.linspace(0, end, _LAMBDA_POINTS)
    bounds = chernoff_at(lams, sigma, n, epsilon).clip(_SMALLEST_SHOWN, 1)  # above 1 it says no more than 1 does
    lowest = float(bounds.min())
    y_axis = Axis("chance", 0, 1)
    if lowest < _SMALLEST_ON_A_LINEAR_AXIS:
        y_axis = Axis("chance", lowest, 1, logarithmic=True)
    return Figure(
        title="Chernoff's bound",
        x_axis=Axis("λ", 0, end),
        y_axis=y_axis,
        series=(Series("exp(λ²σ²/(2n) − λε)", lams, bounds, Look("rival")),),
        marks=(Mark(f"λ = {short(lam)}", lam),),
    )


def chernoff_view(lab: Lab, tails: Tails, lam: float, width: int, height: int) -> list[Line]:
    figure = chernoff_figure(lab.sigma, lab.n, lab.epsilon, lam)
    curve = figure.series[0]
    above = [
        *wrap(bold(chernoff_question(lab)), width),
        *wrap(line(dim("Each λ bounds that chance: "), Span(curve.label, curve.look.style)), width),
    ]
    bound = chernoff_at(lam, lab.sigma, lab.n, lab.epsilon)
    rows: list[list[Text]] = [
        [f"── the bound at λ = {short(lam)}", bold(_bound_text(bound), "rival")],
        [f"┄┄ seen in {tails.samples:,} samples", Span(measured_chance(tails.measured_high, tails.samples), "you")],
    ]
    below = table(rows, "<<") + wrap(chernoff_advice(lab, lam), width)
    if not lab.sigma_holds:
        below += wrap(Span("σ is too small for this machine, so these bounds need not hold.", "bad"), width)
    if tails.measured_high > 0:
        seen = Series("seen", curve.x, np.full_like(curve.x, tails.measured_high), Look("you", "dotted"))
        figure = replace(figure, series=(curve, seen))
    return [*above, *braille.draw(figure, width, height - len(above) - len(below)), *below]


def _bound_text(bound: float) -> str:
    if bound >= 1:
        return "1 or more, which says nothing"
    if bound < _SMALLEST_SHOWN:
        return f"below {short(_SMALLEST_SHOWN)}"
    return short(bound, 4)


def sum_figure(curves: SumCurves) -> Figure:
    label = f"parabola λ²σ²/2, σ² = {short(curves.sigma_squared)}"
    return Figure(
        title="The sum of one pull each",
        x_axis=Axis("λ", curves.lam[0], curves.lam[-1]),
        y_axis=Axis.covering("ψ(λ)", [curves.parabola]),
        series=(
            Series("the sum's ψ(λ)", curves.lam, curves.psi, _PSI_LOOK),
            Series(label, curves.lam, curves.parabola, _PARABOLA_LOOK),
        ),
    )


def sums_view(machines: Sequence[Machine], width: int, height: int) -> list[Line]:
    curves = sum_curves(machines)
    figure = sum_figure(curves)
    legend = joined([braille.legend_entry(series.look, series.label) for series in figure.series], "   ")
    above = [*wrap(bold(SUM_QUESTION), width), legend]
    below = _sum_table(machines, curves) + wrap(sum_answer(len(machines)), width)
    return [*above, *braille.draw(figure, width, height - len(above) - len(below)), *below]


def _sum_table(machines: Sequence[Machine], curves: SumCurves) -> list[Line]:
    rows: list[list[Text]] = [[[], dim("σ"), dim("σ²"), dim("variance")]]
    for position, machine in enumerate(machines):
        sign = "+" if position else " "
        numbers = (machine.sigma, machine.sigma**2, concentration_of(machine).variance)
        rows.append([f"{sign} {machine.family_name()}", *map(short, numbers)])
    totals = (math.sqrt(curves.sigma_squared), curves.sigma_squared, curves.variance)
    rows.append([bold("= the sum"), *(bold(short(total)) for total in totals)])
    return table(rows, "<>>>")
