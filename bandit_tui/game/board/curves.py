"""Draws both players' regret over time, under a title and a legend."""

import numpy as np

from bandit_tui.game.board.model.curves import Quantity, quantity_shown, regret_figure
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import apart, boxed, first_fit, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, bold, dim, joined, line

_BORDER_AROUND_TITLE = 9


def regret_panel(view: View, width: int, height: int, framed: bool, with_luck: bool = False) -> list[Line]:
    """Draw the regret figure under its title and legend."""
    figure = regret_figure(view, with_luck)
    legend = _legend(figure, view)
    headings = _headings(figure.title, quantity_shown(view, with_luck))
    room = width - width_of(legend)
    if framed:
        heading = first_fit(room - _BORDER_AROUND_TITLE, *headings)
        return boxed(braille.draw(figure, width - 4, height - 2), width, heading, legend)
    heading = first_fit(room - 1, *headings)
    return [apart(heading, legend, width), *braille.draw(figure, width, height - 1)]


def _headings(title: str, quantity: Quantity) -> list[Line]:
    """Return wordings of the chart's heading, the longest first."""
    if quantity == "total":
        return [[bold(title), dim(" (this game hides the regret)")], [bold(title)]]
    if quantity == "pseudo-regret":
        return [[bold(title), dim(" (the gaps of the machines pulled)")], [bold(title)]]
    beyond = dim(" (behind the best machine)")
    return [[bold(title), beyond], [bold("Regret"), beyond], [bold("Regret")]]


def _legend(figure: Figure, view: View) -> Line:
    """Name each curve, with its value in the present round."""
    notation = Notation.of(view)
    entries = []
    for series in figure.series:
        latest = series.y[: view.played + 1][-1]
        entries.append(braille.legend_entry(series.look, f"{series.label} {notation.regret(latest)}"))
    legend = joined(entries, "  ")
    if view.rival and view.played > 0:
        yours, rivals = figure.series[:2]
        if np.array_equal(yours.y, rivals.y):
            return line(dim("curves coincide  "), legend)
    return legend
