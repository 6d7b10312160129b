"""The axes that charts, histograms and timelines share."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.render.lines import Line, Span, dim
from bandit_tui.render.numbers import nice_steps, short, ticks, widened


class HorizontalAxis(msgspec.Struct, frozen=True):
    """A horizontal axis."""

    low: float
    high: float
    least_step: float = 0.0  # 1 where only whole numbers make sense
    logarithmic: bool = False

    def share(self, x: float | Floats) -> Floats:
        """How far along the axis x lies, from 0 to 1."""
        scale = np.log if self.logarithmic else np.asarray
        low, high = widened(float(scale(self.low)), float(scale(self.high)))
        return np.asarray((scale(x) - low) / (high - low))

    def column(self, x: float, width: int) -> int:
        return min(max(int(float(self.share(x)) * width), 0), width - 1)

    def draw(self, width: int) -> Line:
        """One line, with each value written where it lies."""
        if self.logarithmic:
            values = [10.0**k for k in range(int(math.log10(self.high)) + 1)]
        else:
            values = ticks(*widened(self.low, self.high), max(width // 9, 3), self.least_step)
        return labelled([(self.column(x, width), dim(short(x, 4))) for x in values], width, Span("─", "frame"))


def labelled(labels: Sequence[tuple[int, Span]], width: int, fill: Span) -> Line:
    """Labels centred on their columns, in rising order. One that would touch another is left out."""
    spans: Line = []
    used = 0
    for column, label in labels:
        start = min(max(column - len(label.text) // 2, 0), width - len(label.text))
        if start >= used + bool(spans):
            spans += [Span(fill.text * (start - used), fill.ink), label]
            used = start + len(label.text)
    return [*spans, Span(fill.text * (width - used), fill.ink)]


class VerticalAxis(msgspec.Struct, frozen=True):
    """A vertical axis whose round ticks fall exactly on rows."""

    low: float  # at the middle of the bottom row
    step: float
    rows_per_step: int

    @classmethod
    def covering(cls, low: float, high: float, rows: int, least_step: float = 0.0) -> "VerticalAxis":
        low, high = widened(low, high)
        best: VerticalAxis | None = None
        for step in nice_steps(max((high - low) / rows, least_step))[:7]:
            for rows_per_step in range(1 if rows < 5 or least_step else 2, 7):
                per_row = step / rows_per_step
                bottom = math.floor(low / per_row + 0.4) * per_row  # a row reaches a little past its middle
                fits = bottom + per_row * (rows - 0.6) >= high
                if fits and rows_per_step < max(rows, 2) and (best is None or per_row < best.per_row * 0.999):
                    best = cls(bottom, step, rows_per_step)
        return best or cls(low, high - low, max(rows - 1, 1))

    @property
    def per_row(self) -> float:
        return self.step / self.rows_per_step

    def tick(self, row: int) -> float | None:
        """The value to write beside a row, counted from the bottom."""
        steps, rest = divmod(round(self.low / self.per_row) + row, self.rows_per_step)
        return None if rest else steps * self.step


def rounds_axis(played: int, rounds: int) -> HorizontalAxis:
    """Grows in round steps, so that a curve has room without the chart moving at every pull."""
    least = max(played, 10)
    decade = 10 ** int(math.log10(least))
    end = next(k * decade for k in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if k * decade >= least)
    return HorizontalAxis(0, min(end, rounds), least_step=1)
