"""The charts of the web page."""

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.game.board.model import Tick
from bandit_tui.game.web import words
from bandit_tui.game.web.model.scene import Plot, Trace
from bandit_tui.kit.figure import Axis, Figure
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import tick_label, ticks

_MOST_POINTS = 200
_MOST_STEPS = 4  # between the ticks of an axis


def plot_of(figure: Figure, notation: Notation, steps_up: int = _MOST_STEPS) -> Plot:
    """Return a figure of regret or of totals, with no more detail than a screen can show."""
    x_axis = figure.x_axis
    least_top = figure.y_axis.low + 2 * notation.scale  # so that the first few pulls do not fill the chart
    y_axis = replace(figure.y_axis, high=max(figure.y_axis.high, least_top))
    traces = []
    for series in figure.series:
        kept = np.unique(np.linspace(0, len(series.x) - 1, _MOST_POINTS).round().astype(int))
        points = zip(_shares(series.x[kept], x_axis), _shares(series.y[kept], y_axis), strict=True)
        label = f"{series.label} {notation.regret(series.y[-1])}"
        traces.append(Trace(label, series.look.style, series.look.stroke, list(points)))
    gloss = words.CURVE_GLOSSES[y_axis.label]
    marks = _shares(np.array([mark.x for mark in figure.marks]), x_axis)
    return Plot(figure.title, gloss, x_axis.label, _ticks(x_axis, _MOST_STEPS), _ticks(y_axis, steps_up), traces, marks)


def _shares(values: Floats, axis: Axis) -> list[float]:
    shares: list[float] = ((values - axis.low) / (axis.high - axis.low)).round(4).tolist()
    return shares


def _ticks(axis: Axis, most_steps: int) -> list[Tick]:
    values = ticks(axis.low, axis.high, most_steps, least_step=1 if axis.whole_numbers else 0)
    return [Tick(at, tick_label(value)) for at, value in zip(_shares(np.array(values), axis), values, strict=True)]
