"""Draws a game's course over time: both players' regret, the rival's indices, and who pulled what."""

import math

import numpy as np

from bandit_tui.core.game import SIDES
from bandit_tui.game.board.model.curves import Quantity, index_figure, quantity_shown, regret_figure
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.charts.dots import CellGrid
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import at_most, beside, boxed, first_fit, padded
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, bold, dim, joined, line

_BORDER_AROUND_TITLE = 6
_ROWS_FOR_A_RULER = 4  # of the rounds, which in fewer rows gives way to the curves
_ROUNDS_PER_JUMP = 10  # by which the lanes scroll
_LANE_MARKS = {"you": "●", "rival": "○"}
_BOTH = "◉"
_NARROW_GUTTER = 5
_GLOSSES: dict[Quantity, str] = {
    "total": "this game hides the regret",
    "regret": "behind the best machine",
    "pseudo-regret": "the gaps of the machines pulled",
}


def regret_panel(view: View, width: int, height: int, with_luck: bool) -> list[Line]:
    """Draw the regret figure in a frame, under its title."""
    figure = regret_figure(view, with_luck)
    title = bold(figure.title)
    gloss = dim(f" ({_GLOSSES[quantity_shown(view, with_luck)]})")
    heading = first_fit(width - _BORDER_AROUND_TITLE, line(title, gloss), title)
    plot = braille.draw(figure, width - 4, height - 2, _NARROW_GUTTER, _names(figure, Notation.of(view)))
    return boxed(padded(plot, height - 2), width, heading)


def chart_beside_its_title(figure: Figure, notation: Notation, width: int, height: int) -> list[Line]:
    """Draw a regret figure with its title at its left, which leaves every row to the curves."""
    quantity = figure.y_axis.label
    title = (notation.words.total if quantity == "total" else quantity.capitalize()).replace("-", "- ").split()
    names = _names(figure, notation)
    side = max(map(len, title)) + 1
    with_ruler = height if height >= _ROWS_FOR_A_RULER else height + 1
    plot = braille.draw(figure, width - side, with_ruler, gutter=3, names=names)[:height]
    if not plot:
        return [at_most(line(bold(figure.title), "  ", _in_a_row(figure, names)), width)]
    return beside([[bold(word)] for word in title], side, plot)


def _names(figure: Figure, notation: Notation) -> list[str]:
    """Name each curve, with its value if it ends where the first does."""
    write = notation.amount if figure.y_axis.label == "total" else notation.regret
    end = figure.series[0].x[-1]
    return [f"{each.label} {write(each.y[-1])}" if each.x[-1] == end else each.label for each in figure.series]


def _in_a_row(figure: Figure, names: list[str]) -> Line:
    return joined((Span(name, series.look.style) for name, series in zip(names, figure.series, strict=True)), "  ")


def index_panel(view: View, machines: range, width: int, height: int) -> list[Line]:
    """Draw the rival's indices over time, or nothing if it has no such indices."""
    figure = index_figure(view, machines)
    if figure is None:
        return []
    plot = braille.draw(figure, width - 4, height - 2, gutter=_NARROW_GUTTER)
    lit = figure.series[0]
    return boxed(padded(plot, height - 2), width, bold(figure.title), braille.legend_entry(lit.look, lit.label))


def pull_lanes(view: View, width: int, height: int) -> list[Line]:
    """Draw the latest rounds from left to right, with a lane for each machine or, if rows run out, for a few."""
    rows = height - 3
    per_lane = math.ceil(view.arms / rows)
    firsts = range(0, view.arms, per_lane)
    spacing = (rows - 1) // (len(firsts) - 1)
    top = (rows - 1 - spacing * (len(firsts) - 1)) // 2
    names = [""] * rows
    for lane, first in enumerate(firsts):
        last = min(first + per_lane, view.arms)
        names[top + spacing * lane] = f"{first + 1}-{last}" if last > first + 1 else str(last)
    gutter = max(map(len, names)) + 1
    room = width - 4 - gutter
    start = max(math.ceil((view.played - room) / _ROUNDS_PER_JUMP) * _ROUNDS_PER_JUMP, 0)
    grid = CellGrid(rows, room)
    rounds = np.arange(view.played - start)
    lanes = [top + spacing * (player.pulls[start:] // per_lane) for player in view.players]
    for side, its_lanes in zip(SIDES, lanes, strict=False):
        grid.write((its_lanes, rounds), ord(_LANE_MARKS[side]), side)
    if view.rival:
        shared = lanes[0] == lanes[1]
        grid.write((lanes[0][shared], rounds[shared]), ord(_BOTH), "you")
    drawn = grid.lines(left_edge=Span("".join("┤" if name else "│" for name in names), "frame"))
    lines = [line(dim(name.rjust(gutter - 1)), row) for name, row in zip(names, drawn, strict=True)]
    lines.append(line(Span("└".rjust(gutter), "frame"), HorizontalAxis(start, start + room, least_step=1).draw(room)))
    key = [Span(f"{_LANE_MARKS[side]} {view.short_name(side)}", side) for side in SIDES[: len(lanes)]]
    return boxed(lines, width, bold("Who pulled what"), joined(key, " "))
