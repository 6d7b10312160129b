"""Histograms in block characters."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.render.axes import HorizontalAxis, labelled
from bandit_tui.render.lines import Line, Span
from bandit_tui.render.numbers import widened

EIGHTHS = " ▁▂▃▄▅▆▇█"


def around(values: Floats, *included: float, trim: float = 0.0) -> HorizontalAxis:
    """An axis for these values, less a share `trim` at each end."""
    low, high = np.quantile(values, [trim, 1 - trim]).tolist()
    low, high = widened(min([low, *included]), max([high, *included]))
    margin = (high - low) * 0.04
    return HorizontalAxis(low - margin, high + margin)


def histogram(
    values: Floats, across: HorizontalAxis, size: tuple[int, int], ink: Callable[[float], str], lattice: float = 0.0
) -> list[Line]:
    """Bars and their axis. Values that lie `lattice` apart get bins that hold equally many of them."""
    width, rows = size[0], size[1] - 1
    per_column = (across.high - across.low) / width
    centres = across.low + (np.arange(width) + 0.5) * per_column
    if lattice:
        origin, bin_width = values[0] - lattice / 2, lattice * math.ceil(per_column / lattice)
    else:
        origin, bin_width = across.low, per_column
    bins, wanted = np.sort((values - origin) // bin_width), (centres - origin) // bin_width
    counts = np.searchsorted(bins, wanted, "right") - np.searchsorted(bins, wanted)
    heights = np.ceil(counts / max(counts.max(), 1) * rows * 8).astype(int)
    inks = [ink(x) for x in (origin + (wanted + 0.5) * bin_width).tolist()]
    bars = [runs([EIGHTHS[h] for h in (heights - 8 * row).clip(0, 8)], inks) for row in reversed(range(rows))]
    return [*bars, across.draw(width)]


def runs(characters: Sequence[str], inks: Sequence[str]) -> Line:
    """Characters, each with an ink, joined into as few spans as possible."""
    pairs = groupby(zip(characters, inks, strict=True), key=lambda pair: pair[1])
    return [Span("".join(character for character, _ in run), ink) for ink, run in pairs]


def pointer(across: HorizontalAxis, width: int, x: float, label: Span) -> Line:
    """An arrow exactly under x, with its label on the side that has room."""
    column = across.column(x, width)
    text = f"▲ {label.text}" if column + len(label.text) + 2 <= width else f"{label.text} ▲"
    start = column if text.startswith("▲") else column + 1 - len(text)
    return labelled([(start + len(text) // 2, label._replace(text=text))], width, Span(" "))
