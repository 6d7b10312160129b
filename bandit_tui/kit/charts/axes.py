"""Axes: where values lie on the columns and rows of a terminal."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.kit.numbers import nice_steps, tick_label, ticks, widened
from bandit_tui.kit.text import Line, Span, dim

_COLUMNS_PER_TICK = 9
_STEPS_TO_TRY = 7
_MOST_ROWS_PER_STEP = 6
_OVERHANG = 0.4  # how far past its middle a row still shows a value, in rows


class HorizontalAxis(msgspec.Struct, frozen=True):
    low: float
    high: float
    least_step: float = 0.0  # 1 where only whole numbers make sense
    logarithmic: bool = False

    def share(self, x: float | Floats) -> Floats:
        """Return how far along the axis x lies, from 0 to 1."""
        if self.logarithmic:
            linear = HorizontalAxis(float(np.log(self.low)), float(np.log(self.high)))
            return linear.share(np.log(x))
        low, high = widened(self.low, self.high)
        return np.asarray((x - low) / (high - low))

    def column(self, x: float, width: int) -> int:
        column = int(float(self.share(x)) * width)
        return min(max(column, 0), width - 1)

    def ticks(self, width: int) -> list[float]:
        if self.logarithmic:
            first = math.ceil(math.log10(self.low))
            last = math.floor(math.log10(self.high))
            return [10.0**exponent for exponent in range(first, last + 1)]
        low, high = widened(self.low, self.high)
        return ticks(low, high, max(width // _COLUMNS_PER_TICK, 3), self.least_step)

    def draw(self, width: int) -> Line:
        """Draw the axis as one line, with each tick's value written where it lies."""
        return list(_ruler(self, width))


@lru_cache(maxsize=32)  # an axis seldom changes from one pull to the next
def _ruler(axis: HorizontalAxis, width: int) -> tuple[Span, ...]:
    labels = [(axis.column(tick, width), dim(tick_label(tick))) for tick in axis.ticks(width)]
    return tuple(labelled(labels, width, Span("─", "frame")))


def column_of(score: float, width: int) -> int:
    """Return the column of a score on a ruler from 0 to 100."""
    return min(max(round(score / 100 * (width - 1)), 0), width - 1)


def labelled(labels: Sequence[tuple[int, Span]], width: int, fill: Span) -> Line:
    """Return a line with the labels centred on their rising columns. One that would touch another is left out."""
    spans: Line = []
    used = 0
    earliest_start = 0
    for column, label in labels:
        length = len(label.text)
        start = min(max(column - length // 2, 0), width - length)
        if start < earliest_start:
            continue
        spans.append(Span(fill.text * (start - used), fill.style))
        spans.append(label)
        used = start + length
        earliest_start = used + 1
    spans.append(Span(fill.text * (width - used), fill.style))
    return spans


class VerticalAxis(msgspec.Struct, frozen=True):
    """An axis whose round ticks fall exactly on rows, which are counted from the bottom."""

    low: float  # at the middle of the bottom row
    step: float  # between two ticks
    rows_per_step: int

    @classmethod
    def covering(cls, low: float, high: float, rows: int, least_step: float = 0.0) -> Self:
        """Return the finest axis that holds the range."""
        low, high = widened(low, high)
        best = cls(low, high - low, max(rows - 1, 1))  # in case no round step fits
        to_beat = math.inf
        steps = nice_steps(max((high - low) / rows, least_step))
        spacings = _tick_spacings(rows, least_step)
        for step in steps[:_STEPS_TO_TRY]:
            for rows_per_step in spacings:
                per_row = step / rows_per_step
                if per_row >= to_beat:
                    continue
                bottom = math.floor(low / per_row + _OVERHANG) * per_row
                top = bottom + per_row * (rows - (1 - _OVERHANG))
                if top >= high:
                    best = cls(bottom, step, rows_per_step)
                    to_beat = per_row * 0.999  # a tie goes to the smaller step, whatever the rounding
        return best

    @property
    def per_row(self) -> float:
        return self.step / self.rows_per_step

    @property
    def row_of_zero(self) -> int:
        return -round(self.low / self.per_row)

    def tick(self, row: int) -> float | None:
        """Return the value to write beside a row, or None if the row has no tick."""
        steps, rows_past_a_tick = divmod(row - self.row_of_zero, self.rows_per_step)
        if rows_past_a_tick:
            return None
        return steps * self.step


def _tick_spacings(rows: int, least_step: float) -> range:
    """Return how many rows apart ticks may be. A tick on every row looks crowded, unless there are few."""
    widest = min(max(rows - 1, 1), _MOST_ROWS_PER_STEP)
    if rows < 5 or least_step > 0:
        return range(1, widest + 1)
    return range(2, widest + 1)
