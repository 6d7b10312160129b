"""Histograms in block characters."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.kit.charts.axes import HorizontalAxis, labelled
from bandit_tui.kit.numbers import widened
from bandit_tui.kit.text import Line, Span

EIGHTHS = " ▁▂▃▄▅▆▇█"

_MARGIN = 0.04  # of the range, at each end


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
