"""Unlike machines added up: ψ of the sum stays under the parabola of the added σ²."""

import math
from collections.abc import Sequence

from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model.experiment import concentration_of
from bandit_tui.features.lab.model.sums import sum_curves
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.layout import table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_QUESTION = "Add one pull each of unlike machines. How noisy is the sum?"


def sum_figure(machines: Sequence[Machine]) -> Figure:
    curves = sum_curves(machines)
    ceiling = f"ceiling λ²σ²/2, σ² = {short(curves.sigma_squared)}"
    return Figure(
        title="The sum of one pull each",
        x_axis=Axis("λ", curves.lam[0], curves.lam[-1]),
        y_axis=Axis.covering("ψ(λ)", [curves.parabola]),
        series=(
            Series("the sum's swings ψ(λ)", curves.lam, curves.psi, Look("you")),
            Series(ceiling, curves.lam, curves.parabola, Look("rival", "dotted")),
        ),
    )


def sums_view(machines: Sequence[Machine], width: int, height: int) -> list[Line]:
    figure = sum_figure(machines)
    legend = joined([braille.legend_entry(series.look, series.label) for series in figure.series], "   ")
    above = [*wrap(bold(_QUESTION), width), legend]
    below = _sum_table(machines) + wrap(_answer(machines), width)
    return [*above, *braille.draw(figure, width, height - len(above) - len(below)), *below]


def _sum_table(machines: Sequence[Machine]) -> list[Line]:
    curves = sum_curves(machines)
    rows: list[list[Text]] = [[[], dim("noise σ"), dim("squared σ²"), dim("variance")]]
    for position, machine in enumerate(machines):
        sign = "+" if position else " "
        numbers = (machine.sigma, machine.sigma**2, concentration_of(machine).variance)
        rows.append([f"{sign} {machine.family_name()}", *map(short, numbers)])
    totals = (math.sqrt(curves.sigma_squared), curves.sigma_squared, curves.variance)
    rows.append([bold("= the sum"), *(bold(short(total)) for total in totals)])
    return table(rows, "<>>>")


def _answer(machines: Sequence[Machine]) -> Line:
    if len(machines) == 1:
        return line(dim("Turn a + dial to add a machine."))
    return line(
        Span("The squares σ² add, not the σ: the sum's swings stay under that ceiling. ", "good"),
        dim("So a sum of n like pulls has nσ², and their average has σ²/n."),
    )
