"""Line charts in braille dots, resampled to the width at hand."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.render.axes import HorizontalAxis, VerticalAxis
from bandit_tui.render.lines import Line, Span, dim, line
from bandit_tui.render.numbers import short

GUTTER = 8  # the cells left of the plot, for the vertical axis

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_BLANK_BRAILLE = 0x2800


class Stroke(msgspec.Struct, frozen=True):
    """Of every `period` columns of dots, the first `drawn` are drawn."""

    sample: str
    drawn: int
    period: int


SOLID, DOTTED, DASHED, SPARSE = Stroke("──", 1, 1), Stroke("┄┄", 1, 2), Stroke("╌╌", 4, 6), Stroke("··", 1, 4)


class Series(msgspec.Struct, frozen=True, eq=False):
    x: Floats  # rising
    y: Floats
    ink: str
    stroke: Stroke = SOLID
    tag: str = ""  # a character written at the curve's end, so that colour is never needed

    def key(self, label: str) -> Span:
        """Its entry in a legend."""
        return Span(f"{self.tag or self.stroke.sample} {label}", self.ink)


def chart(
    series: Sequence[Series],
    across: HorizontalAxis,
    size: tuple[int, int],
    span: tuple[float, float] | None = None,
    label: Callable[[float], str] = short,
    least_step: float = 0.0,
    cursor: float | None = None,
) -> list[Line]:
    """Earlier series lie on top. Without a `span`, the vertical axis covers every value and zero."""
    width, rows = size[0] - GUTTER, size[1] - 1
    if width < 4 or rows < 2:
        return []
    span = span or (min(0, *(s.y.min() for s in series)), max(0, *(s.y.max() for s in series)))
    upward = VerticalAxis.covering(float(span[0]), float(span[1]), rows, least_step)
    inks = ["frame", *(s.ink for s in series)]
    codes, owners = _paint(series, across, upward, width, rows)
    values = [upward.tick(row) for row in reversed(range(rows))]
    if 0 in values and span[0] < 0 < span[1]:
        zero = codes[values.index(0)]
        zero[zero == ord(" ")] = ord("┈")
    if cursor is not None:
        column = codes[:, across.column(cursor, width)]
        column[column == ord(" ")] = ord("┊")
    texts = codes.astype(np.uint32).view(f"U{width}")[:, 0].tolist()
    lines = []
    for value, text, owner in zip(values, texts, owners, strict=True):
        edges = [0, *(np.flatnonzero(owner[1:] != owner[:-1]) + 1).tolist(), width]
        tick = "" if value is None else label(value)
        tick = f"{value:.0e}" if len(tick) >= GUTTER else tick
        axis = [dim(tick.rjust(GUTTER - 1)), Span("┤" if tick else "│", "frame")]
        lines.append(axis + [Span(text[a:b], inks[owner[a]]) for a, b in pairwise(edges)])
    return [*lines, line(Span("└".rjust(GUTTER), "frame"), across.draw(width))]


def _paint(
    series: Sequence[Series], across: HorizontalAxis, upward: VerticalAxis, width: int, rows: int
) -> tuple[Ints, Ints]:
    """The character of each cell, and which series owns it, counted from 1."""
    layers = [_cells(_dots(one, across, upward, 2 * width, 4 * rows)) for one in series]
    bits = np.bitwise_or.reduce(layers).astype(np.int64)
    codes, owners = np.where(bits, bits + _BLANK_BRAILLE, ord(" ")), np.zeros_like(bits)
    for number, layer in reversed(list(enumerate(layers, 1))):
        owners[layer > 0] = number
    for number, (one, layer) in enumerate(zip(series, layers, strict=True), 1):
        for column in np.flatnonzero(layer.any(axis=0))[::-1] if one.tag else ():
            cell = layer[:, column].argmax(), column
            if codes[cell] >= _BLANK_BRAILLE:  # not yet taken by another tag
                codes[cell], owners[cell] = ord(one.tag), number
                break
    return codes, owners


def _cells(dots: Bools) -> Ints:
    """Each block of 4 × 2 dots as the bits of a braille character."""
    ones = dots.view(np.uint8)
    return np.asarray(sum(ones[r::4, c::2] * _DOT_BITS[r, c] for r in range(4) for c in range(2)))


def _dots(series: Series, across: HorizontalAxis, upward: VerticalAxis, columns: int, rows: int) -> Bools:
    """In each column, the dots from the curve's lowest to its highest point there."""
    x = across.share(series.x) * columns
    edges = np.arange(columns + 1)
    at_edges = np.interp(edges, x, series.y)
    low, high = np.minimum(at_edges[:-1], at_edges[1:]), np.maximum(at_edges[:-1], at_edges[1:])
    starts = np.searchsorted(x, edges)
    filled = np.flatnonzero(starts[:-1] < starts[1:])
    if filled.size:
        within = series.y[: starts[-1]]
        low[filled] = np.minimum(low[filled], np.minimum.reduceat(within, starts[filled]))
        high[filled] = np.maximum(high[filled], np.maximum.reduceat(within, starts[filled]))
    bottom, top = (np.floor((y - upward.low) / upward.per_row * 4 + 2) for y in (low, high))
    top = np.maximum(top - 1, bottom)  # the neighbouring column draws the shared dot
    column, height = edges[:-1], np.arange(rows)[::-1, None]
    drawn = (column + 1 > x[0]) & (column <= x[-1]) & (column % series.stroke.period < series.stroke.drawn)
    return np.asarray((height >= bottom) & (height <= top) & drawn)
