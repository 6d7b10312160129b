"""Axes on a terminal's columns and rows, and the rulers, histograms and rankings that stand on them."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.kit.figure import Entry, Figure, Level
from bandit_tui.kit.layout import fit, width_of
from bandit_tui.kit.numbers import nice_steps, tick_label, ticks, widened
from bandit_tui.kit.text import Line, Span, dim, line

_COLUMNS_PER_TICK = 9
_STEPS_TO_TRY = 7
ENTRY = "●"
BASELINE = "◇"
_NARROWEST_RANKING = 16
_SHORTEST_RANKING = 3
_MOST_ROWS_PER_STEP = 6
_OVERHANG = 0.4  # how far past its middle a row still shows a value, in rows
EIGHTHS = " ▁▂▃▄▅▆▇█"

_MARGIN = 0.04  # of the range, at each end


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
            if last > first:
                return [10.0**exponent for exponent in range(first, last + 1)]
            steps = nice_steps(max(self.low, self.least_step))  # one power of ten would give no scale
            return [step for step in steps if step <= self.high]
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


def ruler(levels: Sequence[Level], width: int, label_rows: int = 2, target: Level | None = None) -> list[Line]:
    """Draw the track, with a span for each cell, and then the labels of as many levels as fit, in the order given."""
    track = [Span(cell, "frame") for cell in f"├{'─' * (width - 2)}┤"]
    rows: list[dict[int, Span]] = [{} for _ in range(label_rows)]
    for level in sorted(levels, key=lambda level: level != target):
        column = column_of(level.value, width)
        label = Span(f"{level.name} {level.value}", "gold bold" if level == target else "dim")
        if _place(label, column, rows, width) and 0 < column < width - 1:
            track[column] = Span("┬", "gold" if level == target else "frame")
    return [track, *(_written(row) for row in rows if row)]


def _place(label: Span, column: int, rows: list[dict[int, Span]], width: int) -> bool:
    """Put a label under its tick, as near to centred as the others allow, and tell whether there was room."""
    length = len(label.text)
    starts = range(max(column - length + 1, 0), min(column, width - length) + 1)
    for row in rows:
        for start in sorted(starts, key=lambda start: abs(start + length // 2 - column)):
            if all(start + length + 1 < at or at + len(other.text) + 1 < start for at, other in row.items()):
                row[start] = label
                return True
    return False


def _written(row: dict[int, Span]) -> Line:
    spans: Line = []
    used = 0
    for start, label in sorted(row.items()):
        spans += line(" " * (start - used), label)
        used = start + len(label.text)
    return spans


class _Bins(msgspec.Struct, frozen=True):
    origin: float  # where bin 0 starts
    width: float

    def number_of(self, values: Floats) -> Floats:
        return (values - self.origin) // self.width

    def centre_of(self, numbers: Floats) -> Floats:
        return self.origin + (numbers + 0.5) * self.width


def axis_around(values: Floats, *included: float, trim: float = 0.0) -> HorizontalAxis:
    """Return an axis that holds the values, less a share `trim` at each end, and also the `included` ones."""
    ends = np.quantile(values, [trim, 1 - trim]).tolist()
    covered = ends + list(included)
    low, high = widened(min(covered), max(covered))
    margin = (high - low) * _MARGIN
    return HorizontalAxis(low - margin, high + margin)


def histogram(
    values: Floats, axis: HorizontalAxis, size: tuple[int, int], style: Callable[[float], str], lattice: float = 0.0
) -> list[Line]:
    """Draw the bars and their axis. Values that lie `lattice` apart get bins that hold equally many of them."""
    width, height = size
    rows = height - 1
    per_column = (axis.high - axis.low) / width
    columns = _Bins(axis.low, per_column)
    bins = columns
    if lattice:
        bins = _Bins(origin=values[0] - lattice / 2, width=lattice * math.ceil(per_column / lattice))

    bin_of_column = bins.number_of(columns.centre_of(np.arange(width, dtype=float)))
    bin_of_value = np.sort(bins.number_of(values))
    counts = np.searchsorted(bin_of_value, bin_of_column, "right") - np.searchsorted(bin_of_value, bin_of_column)
    eighths = np.ceil(counts / max(counts.max(), 1) * rows * 8).astype(int)
    styles = [style(centre) for centre in bins.centre_of(bin_of_column).tolist()]

    lines = []
    for row in reversed(range(rows)):
        in_this_row = (eighths - 8 * row).clip(0, 8)
        lines.append(runs([EIGHTHS[filled] for filled in in_this_row], styles))
    lines.append(axis.draw(width))
    return lines


def runs(characters: Sequence[str], styles: Sequence[str]) -> Line:
    """Join characters, each with a style, into as few spans as possible."""
    spans = []
    start = 0
    for style, run in groupby(styles):
        end = start + len(list(run))
        spans.append(Span("".join(characters[start:end]), style))
        start = end
    return spans


def pointer(axis: HorizontalAxis, width: int, x: float, label: Span) -> Line:
    """Draw an arrow exactly under x, with its label on the side that has room."""
    column = axis.column(x, width)
    text = f"▲ {label.text}"
    start = column
    if start + len(text) > width:
        text = f"{label.text} ▲"
        start = column + 1 - len(text)
    middle = start + len(text) // 2
    return labelled([(middle, Span(text, label.style))], width, Span(" "))


def draw_ranking(figure: Figure, width: int, height: int) -> list[Line]:
    """Draw each entry as a point with an error bar, above an axis. If rows run out, say how many are left out."""
    entries = figure.entries
    if width < _NARROWEST_RANKING or height < min(len(entries) + 1, _SHORTEST_RANKING):
        return []
    name_width = min(max(width_of(entry.name) for entry in entries), width * 2 // 5)
    columns = width - name_width - 2
    axis = HorizontalAxis(figure.x_axis.low, figure.x_axis.high)

    if len(entries) >= height:
        entries = entries[: height - 2]
    edge = Span(" ┤", "frame")
    lines = [line(fit(entry.name, name_width, ">"), edge, _error_bar(entry, axis, columns)) for entry in entries]
    if left_out := len(figure.entries) - len(entries):
        lines.append(fit(line(" " * name_width, Span(" │", "frame"), dim(f"{left_out:,} more")), width))
    corner = Span("└".rjust(name_width + 2), "frame")
    return [*lines, [corner, *axis.draw(columns)]]


def _error_bar(entry: Entry, axis: HorizontalAxis, columns: int) -> Line:
    start = axis.column(entry.value - entry.error, columns)
    middle = axis.column(entry.value, columns)
    end = axis.column(entry.value + entry.error, columns)
    cells = ["─"] * (end - start + 1)
    cells[0] = "├"
    cells[-1] = "┤"
    cells[middle - start] = BASELINE if entry.is_baseline else ENTRY
    return line(" " * start, Span("".join(cells), "rival" if entry.is_baseline else "you"))
