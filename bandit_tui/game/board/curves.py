"""Both players' regret over time."""

import math
from typing import Literal, TypeAlias

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.game.session.view import RunningTotals, View
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.layout import apart, boxed, first_fit, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, bold, dim, joined, line

_Quantity: TypeAlias = Literal["total", "regret", "pseudo-regret"]

_YOU = Look("you")
_RIVAL = Look("rival", "dotted")
_FIRST_TRY = Look("dim", "sparse")

_ROUND_ENDS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # times a power of ten
_BORDER_AROUND_TITLE = 9


def regret_figure(view: View, with_luck: bool = False) -> Figure:
    """Chart pseudo-regret where it is revealed (unless `with_luck`), else regret, else your total."""
    notation = Notation.of(view)
    rounds_axis = _rounds_axis(view)

    series = [_series("Auto" if view.watched else "You", _curve(view.you.curves, notation, with_luck), _YOU)]
    if view.rival:
        series.append(_series(view.rival_title, _curve(view.rival.curves, notation, with_luck), _RIVAL))
    if view.first_attempt:
        whole_attempt = _curve(view.first_attempt, notation, with_luck)
        series.append(_series("first try", whole_attempt[: int(rounds_axis.high) + 1], _FIRST_TRY))

    quantity = _quantity(view, with_luck)
    return Figure(
        title=_title(quantity, notation, is_alone=view.rival is None),
        x_axis=rounds_axis,
        y_axis=Axis.covering(quantity, [one.y for one in series]),
        series=tuple(series),
    )


def regret_panel(view: View, width: int, height: int, framed: bool, with_luck: bool = False) -> list[Line]:
    """Draw the regret figure under its title and legend."""
    figure = regret_figure(view, with_luck)
    legend = _legend(figure, view)
    headings = _headings(figure.title, _quantity(view, with_luck))
    room = width - width_of(legend)
    if framed:
        heading = first_fit(room - _BORDER_AROUND_TITLE, *headings)
        return boxed(braille.draw(figure, width - 4, height - 2), width, heading, legend)
    heading = first_fit(room - 1, *headings)
    return [apart(heading, legend, width), *braille.draw(figure, width, height - 1)]


def _rounds_axis(view: View) -> Axis:
    """Return an axis that grows in round steps, so that the chart does not move at every pull."""
    needed = max(view.played, 10)
    decade = 10 ** int(math.log10(needed))
    end = next(factor * decade for factor in _ROUND_ENDS if factor * decade >= needed)
    return Axis("round", 0, min(end, view.rounds), whole_numbers=True)


def _curve(curves: RunningTotals, notation: Notation, with_luck: bool) -> Floats:
    if curves.pseudo_regret is not None and not with_luck:
        return curves.pseudo_regret
    if curves.regret is not None:
        return curves.regret
    return notation.value(curves.loss, _rounds_of(curves.loss))


def _series(label: str, curve: Floats, look: Look) -> Series:
    return Series(label, _rounds_of(curve), curve, look)


def _rounds_of(curve: Floats) -> Floats:
    return np.arange(len(curve), dtype=float)


def _quantity(view: View, with_luck: bool) -> _Quantity:
    if view.you.curves.regret is None:
        return "total"
    if view.show == "all" and not with_luck:
        return "pseudo-regret"
    return "regret"


def _title(quantity: _Quantity, notation: Notation, is_alone: bool) -> str:
    if quantity == "total" and is_alone:
        return f"Your total {notation.words.noun}"
    if quantity == "total":
        return notation.words.total
    if quantity == "pseudo-regret":
        return "Pseudo-regret"
    return "Cumulative regret"


def _headings(title: str, quantity: _Quantity) -> list[Line]:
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
