"""Draws a figure in the terminal, with its curves in braille dots."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.kit.charts.axes import HorizontalAxis, VerticalAxis, draw_ranking
from bandit_tui.kit.figure import Axis, Band, Figure, Look, Points, Series, Stroke
from bandit_tui.kit.numbers import power_of_ten, short
from bandit_tui.kit.text import Line, Span, dim

_BLANK = ord(" ")
Dots: TypeAlias = NDArray[np.uint8]  # the bits of each cell, with the top row first
BLANK_BRAILLE = 0x2800  # adding a cell's bits to it gives the cell's character
DOT_ROWS = 4
DOT_COLUMNS = 2
# From the bottom of a cell up.
_LEFT_BITS = (64, 4, 2, 1)
_RIGHT_BITS = (128, 32, 16, 8)
# A character for each column of dots. The pattern repeats.
_PATTERNS: dict[Stroke, str] = {"solid": "#", "thick": "#", "dotted": "# ", "dashed": "####  ", "sparse": "#   "}
GUTTER = 8  # the cells left of the plot, for the vertical axis
POINT = "●"  # of a scatter whose look has no tag
STROKE_SYMBOLS: dict[Stroke, str] = {"solid": "─", "thick": "─", "dotted": "┄", "dashed": "╌", "sparse": "·"}

_LABEL_WIDTH = GUTTER - 1
_FEWEST_COLUMNS = 4
_FEWEST_ROWS = 2
_LEAST_MARGIN = 9  # for names, so that a longer number seldom squeezes the plot


class CellGrid:
    """A grid of styled characters. `where` is any NumPy index into it: a cell, a row, a column or a mask."""

    def __init__(self, rows: int, columns: int) -> None:
        self.codes = np.full((rows, columns), _BLANK, np.uint32)  # Unicode code points
        self._style_numbers = np.zeros((rows, columns), np.uint8)
        self._styles: list[str] = []

    def write(self, where: Any, codes: int | NDArray[np.uint32], style: str) -> None:
        self.codes[where] = codes
        self._style_numbers[where] = self._number_of(style)

    def widen(self, columns: int) -> None:
        """Add blank columns at the right."""
        shape = (len(self.codes), columns)
        self.codes = np.hstack([self.codes, np.full(shape, _BLANK, np.uint32)])
        self._style_numbers = np.hstack([self._style_numbers, np.zeros(shape, np.uint8)])

    def fill_blanks(self, where: Any, character: str, style: str) -> None:
        """Write the character into those of the chosen cells that are still blank."""
        chosen = np.zeros(self.codes.shape, bool)
        chosen[where] = True
        self.write(chosen & (self.codes == _BLANK), ord(character), style)

    def lines(self, left_edge: Span) -> list[Line]:
        """Return the grid as lines, each after its character of `left_edge`. Blanks join the span on their left."""
        rows, columns = self.codes.shape
        width = columns + 1
        edge_codes = np.array([ord(character) for character in left_edge.text], np.uint32)
        edge_styles = np.full(rows, self._number_of(left_edge.style), np.uint8)
        codes = np.concatenate([edge_codes[:, None], self.codes], axis=1).ravel()
        style_numbers = np.concatenate([edge_styles[:, None], self._style_numbers], axis=1).ravel()

        # Cells are counted in reading order. A span starts with each line, and where the style changes.
        written = np.flatnonzero(codes != _BLANK)
        written_styles = style_numbers[written]
        starts_a_span = written % width == 0
        starts_a_span[1:] |= written_styles[1:] != written_styles[:-1]
        starts = written[starts_a_span].tolist()
        span_styles = written_styles[starts_a_span].tolist()

        text = codes.astype("<u4").tobytes().decode("utf-32-le")
        lines: list[Line] = [[] for _ in range(rows)]
        for (start, end), number in zip(pairwise([*starts, len(text)]), span_styles, strict=True):
            lines[start // width].append(Span(text[start:end], self._styles[number]))
        return lines

    def _number_of(self, style: str) -> int:
        if style not in self._styles:
            self._styles.append(style)
        return self._styles.index(style)


class PlotArea(msgspec.Struct, frozen=True):
    """The cells between two axes."""

    horizontal: HorizontalAxis
    vertical: VerticalAxis
    columns: int
    rows: int

    @property
    def dot_columns(self) -> int:
        return DOT_COLUMNS * self.columns

    def no_dots(self) -> Dots:
        return np.zeros((self.rows, self.columns), np.uint8)

    def curve(self, x: Floats, y: Floats, stroke: Stroke) -> Dots:
        if x.size == 0:
            return self.no_dots()
        positions = self.horizontal.share(x) * self.dot_columns
        lowest, highest = _extent(positions, y, self.dot_columns)
        return self._filled(lowest, highest, positions, stroke)

    def between(self, x: Floats, low: Floats, high: Floats) -> Dots:
        if x.size == 0:
            return self.no_dots()
        positions = self.horizontal.share(x) * self.dot_columns
        lowest, _ = _extent(positions, low, self.dot_columns)
        _, highest = _extent(positions, high, self.dot_columns)
        return self._filled(lowest, highest, positions, "solid")

    def row_of(self, y: float) -> int:
        """Return the row that holds a value, from the top."""
        return self.rows - 1 - round((y - self.vertical.low) / self.vertical.per_row)

    def cells_of(self, x: Floats, y: Floats) -> Bools:
        """Return a mask of the cells that hold one of these points."""
        shares = self.horizontal.share(x)
        rows_up = self._dot_row(y) // DOT_ROWS
        inside = (shares >= 0) & (shares <= 1) & (rows_up >= 0) & (rows_up < self.rows)
        columns = np.minimum(shares[inside] * self.columns, self.columns - 1).astype(np.int64)
        cells = np.zeros((self.rows, self.columns), bool)
        cells[self.rows - 1 - rows_up[inside], columns] = True
        return cells

    def _filled(self, lowest: Floats, highest: Floats, positions: Floats, stroke: Stroke) -> Dots:
        bottom = self._dot_row(lowest)
        # The dot at the very top is left to the neighbouring column, which starts from it.
        past_top = np.maximum(self._dot_row(highest), bottom + 1)

        column = np.arange(self.dot_columns)
        reached = (column > positions[0] - 1) & (column <= positions[-1])
        drawn = reached & _stroked_columns(stroke, self.dot_columns)
        past_top = np.where(drawn, past_top, bottom)

        left = _bars(bottom[0::2], past_top[0::2], _bars_from_the_floor(self.rows, _LEFT_BITS))
        right = _bars(bottom[1::2], past_top[1::2], _bars_from_the_floor(self.rows, _RIGHT_BITS))
        return left | right

    def _dot_row(self, y: Floats) -> Ints:
        """Return the row of dots for each y, from the bottom. What lies outside the plot is put just outside it."""
        rows_up = (y - self.vertical.low) / self.vertical.per_row
        dots_up = np.floor(rows_up * DOT_ROWS + DOT_ROWS / 2)  # the axis starts in the middle of a row
        nearby = np.minimum(np.maximum(dots_up, -1), DOT_ROWS * self.rows)
        return np.asarray(nearby, np.int64)


def _extent(positions: Floats, y: Floats, dot_columns: int) -> tuple[Floats, Floats]:
    """Find a curve's lowest and highest value in each column of dots: at the column's edges, or at a point between."""
    edges = np.arange(dot_columns + 1.0)
    at_edges = np.interp(edges, positions, y)
    low = np.minimum(at_edges[:-1], at_edges[1:])
    high = np.maximum(at_edges[:-1], at_edges[1:])

    first_point = positions.searchsorted(edges)  # of each column
    has_points = first_point[:-1] < first_point[1:]
    starts = first_point[:-1][has_points]
    inside = y[: first_point[-1]]
    low[has_points] = np.minimum(low[has_points], np.minimum.reduceat(inside, starts))
    high[has_points] = np.maximum(high[has_points], np.maximum.reduceat(inside, starts))
    return low, high


@lru_cache(maxsize=32)
def _stroked_columns(stroke: Stroke, dot_columns: int) -> Bools:
    pattern = [character == "#" for character in _PATTERNS[stroke]]
    return np.resize(pattern, dot_columns)


def _bars(bottom: Ints, past_top: Ints, from_the_floor: Dots) -> Dots:
    """Return an upright bar in each column: the bar up to its top, less the bar below its bottom."""
    whole = from_the_floor.take(past_top, axis=1, mode="clip")
    below = from_the_floor.take(bottom, axis=1, mode="clip")
    return whole - below


@lru_cache(maxsize=32)
def _bars_from_the_floor(rows: int, bits: tuple[int, ...]) -> Dots:
    """Return a table whose column k holds the cells of a bar k dots high, which spares a test of every dot."""
    table = np.zeros((rows, DOT_ROWS * rows + 1), np.uint8)
    for dot in range(DOT_ROWS * rows):
        rows_up, dots_up = divmod(dot, DOT_ROWS)
        table[rows - 1 - rows_up, dot + 1 :] += bits[dots_up]
    return table


def draw(figure: Figure, width: int, height: int, gutter: int = GUTTER, names: Sequence[str] = ()) -> list[Line]:
    """Draw the plot and its axes, or nothing if there is no room. The caller places the title.

    `names` are written after the ends of the curves. Without them, the caller places a legend too.
    """
    if figure.entries:
        return draw_ranking(figure, width, height)
    rows = height - 1
    if rows < _FEWEST_ROWS:
        return []
    vertical = _vertical(figure.y_axis, rows)
    largest_exponent = math.log10(figure.y_axis.high) if figure.y_axis.logarithmic else None
    labels = _row_labels(vertical, rows, largest_exponent, figure.y_axis.percentages)
    label_width = max(gutter - 1, *map(len, labels))
    margin = max(_LEAST_MARGIN, *(len(name) + 1 for name in names)) if names else 0
    columns = width - label_width - 1 - margin
    if columns < _FEWEST_COLUMNS:
        return []
    area = PlotArea(_horizontal(figure.x_axis), vertical, columns, rows)
    plot = _plot(figure, area)
    if names:
        plot.widen(margin)
        _name_the_curves(plot, figure, area, names)

    edge = "".join(["┤" if label else "│" for label in labels])
    lines = plot.lines(left_edge=Span(edge, "frame"))
    for label, row in zip(labels, lines, strict=True):
        if label:
            row.insert(0, dim(label.rjust(label_width)))
        else:
            row[0] = Span(" " * label_width + row[0].text, row[0].style)
    corner = Span("└".rjust(label_width + 1), "frame")
    return [*lines, [corner, *area.horizontal.draw(columns)]]


def legend_entry(look: Look, text: str) -> Span:
    sample = look.tag or 2 * STROKE_SYMBOLS[look.stroke]
    return Span(f"{sample} {text}", look.style)


def legend(figure: Figure) -> list[Span]:
    """Return an entry for each of the figure's curves and scatters that has a label."""
    drawn: list[Series | Points] = [*figure.series, *figure.points]
    return [legend_entry(each.look, each.label) for each in drawn if each.label]


def points_across(width: int) -> int:
    """Return how many points of a curve a figure of this width can tell apart."""
    return DOT_COLUMNS * (width - GUTTER)


def _horizontal(axis: Axis) -> HorizontalAxis:
    return HorizontalAxis(axis.low, axis.high, _least_step(axis), axis.logarithmic)


def _vertical(axis: Axis, rows: int) -> VerticalAxis:
    # A logarithmic axis is a linear axis of exponents.
    if axis.logarithmic:
        return VerticalAxis.covering(math.log10(axis.low), math.log10(axis.high), rows, least_step=1)
    return VerticalAxis.covering(axis.low, axis.high, rows, _least_step(axis))


def _least_step(axis: Axis) -> float:
    return 1.0 if axis.whole_numbers else 0.0


@lru_cache(maxsize=32)  # an axis seldom changes from one pull to the next
def _row_labels(
    vertical: VerticalAxis, rows: int, largest_exponent: float | None, percentages: bool
) -> tuple[str, ...]:
    """Return each row's label, from the top down. Only a logarithmic axis has a largest exponent."""
    return tuple(_row_label(vertical.tick(row), largest_exponent, percentages) for row in reversed(range(rows)))


def _row_label(tick: float | None, largest_exponent: float | None, percentages: bool) -> str:
    if tick is None:
        return ""
    if largest_exponent is not None:
        return power_of_ten(tick) if tick <= largest_exponent else ""
    if percentages:
        return f"{short(100 * tick)}%" if tick <= 1 else ""
    label = short(tick)
    if len(label) > _LABEL_WIDTH:
        return f"{tick:.0e}"
    return label


def _plot(figure: Figure, area: PlotArea) -> CellGrid:
    grid = CellGrid(area.rows, area.columns)
    _draw_series(grid, figure, area)
    for points in reversed(figure.points):
        _draw_points(grid, points, figure, area)
    if figure.y_axis.low < 0 < figure.y_axis.high:
        _draw_zero_line(grid, area)
    for mark in figure.marks:
        column = area.horizontal.column(mark.x, area.columns)
        grid.fill_blanks(np.s_[:, column], "┊", "frame")
    for band in figure.bands:
        grid.fill_blanks(_band_dots(band, figure, area) > 0, "░", band.style)
    return grid


def _draw_series(grid: CellGrid, figure: Figure, area: PlotArea) -> None:
    """Draw the curves. A cell shows the dots of all that cross it, in the style of the first."""
    layers = [(series.look, area.curve(*_on_the_axes(series, figure), series.look.stroke)) for series in figure.series]
    all_dots = area.no_dots()
    for look, dots in reversed(layers):
        all_dots = dots if look.covers else all_dots | dots
        crossed = dots > 0
        grid.write(crossed, BLANK_BRAILLE + all_dots[crossed].astype(np.uint32), look.style)
    for look, dots in layers:
        if look.tag:
            _draw_tag(grid, look, dots)


def _draw_tag(grid: CellGrid, look: Look, dots: Dots) -> None:
    """Write a curve's tag as near to its end as the other tags allow."""
    crossed_columns = np.flatnonzero(dots.any(axis=0))
    for column in reversed(crossed_columns):
        cell = (dots[:, column].argmax(), column)
        if grid.codes[cell] >= BLANK_BRAILLE:
            grid.write(cell, ord(look.tag), look.style)
            return


def _name_the_curves(grid: CellGrid, figure: Figure, area: PlotArea, names: Sequence[str]) -> None:
    """Write each name after its curve. Names get a row each, in the order in which their curves end."""
    ends = sorted(zip(figure.series, names, strict=True), key=lambda end: -end[0].y[-1])[: area.rows]
    row = -1
    for place, (series, name) in enumerate(ends):
        lowest = area.rows - len(ends) + place
        row = min(max(area.row_of(series.y[-1]), row + 1), lowest)
        start = area.horizontal.column(series.x[-1], area.columns) + 1
        codes = np.array([ord(letter) for letter in f" {name}"], np.uint32)
        grid.write(np.s_[row, start : start + len(codes)], codes, series.look.style)


def _draw_points(grid: CellGrid, points: Points, figure: Figure, area: PlotArea) -> None:
    x, y = _on_the_axes(points, figure)
    grid.write(area.cells_of(x, y), ord(points.look.tag or POINT), points.look.style)


def _draw_zero_line(grid: CellGrid, area: PlotArea) -> None:
    from_bottom = area.vertical.row_of_zero
    if 0 <= from_bottom < area.rows:
        grid.fill_blanks(area.rows - 1 - from_bottom, "┈", "frame")


def _on_the_axes(values: Series | Points, figure: Figure) -> tuple[Floats, Floats]:
    """Return x and y without what a logarithmic axis cannot show, and y as an exponent if its axis is one."""
    x = values.x
    y = values.y
    if figure.x_axis.logarithmic:
        y = y[x > 0]
        x = x[x > 0]
    if figure.y_axis.logarithmic:
        x = x[y > 0]
        y = np.log10(y[y > 0])
    return x, y


def _band_dots(band: Band, figure: Figure, area: PlotArea) -> Dots:
    x = band.x
    low = band.low
    high = band.high
    if figure.x_axis.logarithmic:
        low = low[x > 0]
        high = high[x > 0]
        x = x[x > 0]
    if figure.y_axis.logarithmic:
        # An edge without a logarithm lies far below the axis.
        low = np.log10(np.maximum(low, 1e-300))
        high = np.log10(np.maximum(high, 1e-300))
    return area.between(x, low, high)
