"""ψ(λ) under the parabola λ²σ²/2, for one draw and for the mean of n."""

import numpy as np

from bandit_tui.features.lab.model.experiment import Lab
from bandit_tui.features.lab.model.subgaussian import PsiCurves, Variances, exponential_mean, psi_curves, variances
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.layout import beside, first_fit, table, wrap
from bandit_tui.kit.notation import LOSSES
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_PSI_FORMULA = "ψ(λ) = ln E exp(λ(X − {}))"
_PSI_LABEL = _PSI_FORMULA.format(LOSSES.true_mean)
_PSI_LOOK = Look("you")
_PARABOLA_LABEL = "λ²σ²/2"
_PARABOLA_LOOK = Look("rival", "dotted")
_EXPONENTIAL_LABEL = "exponential"
_EXPONENTIAL_LOOK = Look("gold", tag="x")

_LONG_HEADINGS = ("", "variance", "≤ variance proxy", "≤ Hoeffding (b − a)²/4", "assumed σ²")
_SHORT_HEADINGS = ("", "variance", "≤ proxy", "≤ Hoeffding", "σ²")
_WIDTH_FOR_LONG_HEADINGS = 76


def psi_figure(curves: PsiCurves, exponential: bool) -> Figure:
    series = [
        Series(_PSI_LABEL, curves.lam, curves.psi, _PSI_LOOK),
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
    below = proxy_table(lab, width) + wrap(_verdict(lab), width) + wrap(_caption(lab, exponential), width)
    half = width // 2
    chart_height = max(height - len(below) - 1, 7)
    one_draw = _chart(lab, 1, exponential, half - 1, chart_height)
    many_draws = _chart(lab, lab.n, exponential, half - 1, chart_height)
    return [_legend(lab, exponential), *beside(one_draw, half, many_draws), *below]


def _legend(lab: Lab, exponential: bool) -> Line:
    psi = _PSI_FORMULA.format(words_of(lab).true_mean)
    entries = [braille.legend_entry(_PSI_LOOK, psi), braille.legend_entry(_PARABOLA_LOOK, _PARABOLA_LABEL)]
    if exponential:
        entries.append(braille.legend_entry(_EXPONENTIAL_LOOK, _EXPONENTIAL_LABEL))
    return joined(entries, "   ")


def _chart(lab: Lab, n: int, exponential: bool, width: int, height: int) -> list[Line]:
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


def _verdict(lab: Lab) -> Span:
    if lab.sigma_holds:
        return Span("σ² is at least the variance proxy, so ψ stays under the parabola.", "good")
    return bold("σ² is below the variance proxy: ψ breaks through at ▲.", "bad")


def _caption(lab: Lab, exponential: bool) -> Span:
    if not exponential:
        return dim("Lower σ until the parabola cuts ψ. Raise n: every figure falls like 1/n, so λ's axis stretches.")
    mean = exponential_mean(lab)
    return Span(
        f"An exponential with mean {short(mean)} has ψ = ∞ from λ = 1/mean = {short(1 / mean)} on: "
        "it leaves every parabola, so no σ works.",
        "gold",
    )


def proxy_table(lab: Lab, width: int) -> list[Line]:
    headings = _LONG_HEADINGS if width >= _WIDTH_FOR_LONG_HEADINGS else _SHORT_HEADINGS
    rows: list[list[Text]] = [
        [dim(heading) for heading in headings],
        _proxy_row("one draw", variances(lab, 1)),
        _proxy_row(f"mean of {lab.n:,}", variances(lab, lab.n)),
    ]
    return table(rows, "<>>>>")


def _proxy_row(name: str, values: Variances) -> list[Text]:
    hoeffding = "unbounded"
    if values.hoeffding is not None:
        hoeffding = short(values.hoeffding, 4)
    return [name, short(values.variance, 4), short(values.proxy, 4), hoeffding, short(values.assumed, 4)]
