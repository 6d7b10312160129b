"""The third view: many confidence intervals around the true mean, and how often they miss it."""

import numpy as np

from bandit_tui.analysis.lab.experiment import Lab, Tails
from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import threshold
from bandit_tui.render.axes import VerticalAxis
from bandit_tui.render.chart import GUTTER
from bandit_tui.render.histogram import runs
from bandit_tui.render.lines import Line, Span, Text, bold, dim, line, table, wrap
from bandit_tui.render.numbers import short


def confidence_view(
    lab: Lab, deviations: Floats, tails: Tails, as_bonus: tuple[int, float] | None, width: int, height: int
) -> list[Line]:
    """`as_bonus` is (t, α) where δ is set to t^−α."""
    if as_bonus:
        t, alpha = as_bonus
        caption = Span(
            f"With δ = t^−α the width is σ√(2α ln t/n): UCB's bonus in round t = {t:,}, at α = {short(alpha)}. "
            f"The lower half of an interval is the game's bar, B ├───● m̂, of length {short(lab.width)}.",
            "gold",
        )
    else:
        caption = dim(
            "Each side misses with probability at most δ, and mostly far less. "
            "Raise δ or lower σ to see more misses; press d to make this UCB's bonus."
        )
    below = [*miss_table(lab, tails), *wrap(caption, width)]
    columns = width - GUTTER
    shown = deviations[:columns]
    missed = abs(shown) >= threshold(lab.width)
    count = line(
        dim(f"   {len(shown)} samples, "), Span(f"{missed.sum()} miss m (✕)", "bad" if missed.any() else "dim")
    )
    intervals = _intervals(lab, shown, missed.tolist(), max(height - len(below) - 1, 7))
    return [line(interval_formula(lab), count), *intervals, *below]


def interval_formula(lab: Lab) -> Line:
    return line(bold("m̂ ± σ√(2 ln(1/δ)/n)"), f" = m̂ ± {short(lab.width)}")


def _intervals(lab: Lab, deviations: Floats, missed: list[bool], rows: int) -> list[Line]:
    """One to a column. The true mean runs exactly through the middle row."""
    rows -= 1 - rows % 2
    reach = float(abs(deviations).max()) + lab.width
    axis = VerticalAxis(-reach, reach, rows // 2)
    low, centre, high = (np.rint((deviations + shift) / axis.per_row) for shift in (-lab.width, 0, lab.width))
    # Rounding to rows must never carry a miss across the mean.
    low, high = (np.where(missed, np.sign(deviations) * np.maximum(abs(end), 1), end) for end in (low, high))
    centre = centre.clip(low, high)
    lines = []
    for level in range(rows // 2, -(rows // 2) - 1, -1):
        cells, inks = [], []
        for a, middle, b, miss in zip(low.tolist(), centre.tolist(), high.tolist(), missed, strict=True):
            if level == middle:
                cell = "●"
            elif a <= level <= b:
                cell = "┃" if miss else "│" if level else "┼"
            else:
                cell = " " if level else "✕"
            cells.append(cell)
            inks.append("bad" if miss else "gold" if cell == "┼" else "you")
        value = "" if axis.tick(level + rows // 2) is None else short(lab.machine.mean + level * axis.per_row, 2)
        label = (
            Span(f"m {value}"[: GUTTER - 1].rjust(GUTTER - 1), "gold") if level == 0 else dim(value.rjust(GUTTER - 1))
        )
        lines.append(line(label, " ", runs(cells, inks)))
    return lines


def miss_table(lab: Lab, tails: Tails) -> list[Line]:
    rows: list[list[Text]] = [[dim(f"{tails.samples:,} samples"), dim("miss rate"), dim("promised")]]
    for name, rate in (("wholly above m", tails.miss_rate), ("wholly below m", tails.miss_rate_low)):
        measured = Span(
            short(rate) if rate else f"fewer than 1 in {tails.samples:,}", "bad" if rate > lab.delta else ""
        )
        promise = (
            f"≤ δ = {short(lab.delta)}"
            if lab.sigma_holds
            else Span(f"δ = {short(lab.delta)}, void: σ too small", "bad")
        )
        rows.append([name, measured, promise])
    return table(rows, "<><")
