"""The grid of characters that a terminal chart is drawn into, and the braille dots of its curves."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.kit.charts.axes import HorizontalAxis, VerticalAxis
from bandit_tui.kit.figure import Stroke
from bandit_tui.kit.text import Line, Span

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
