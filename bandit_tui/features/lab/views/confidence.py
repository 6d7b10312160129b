"""Many confidence intervals around the true mean, and how often they miss it."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.confidence import Intervals
from bandit_tui.features.lab.model.dials import Bonus
from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.views.tails_table import measured_chance
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.charts.axes import VerticalAxis
from bandit_tui.kit.charts.braille import GUTTER
from bandit_tui.kit.charts.histogram import runs
from bandit_tui.kit.layout import table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_LABEL_WIDTH = GUTTER - 1
_CROSSING = "┼"


class _Bar(msgspec.Struct, frozen=True):
    """An interval, in levels. Level 0 is the row of the true mean, and the levels below it are negative."""

    low: float
    centre: float
    high: float
    missed: bool

    def character(self, level: int) -> str:
        if level == self.centre:
            return "●"
        if not self.low <= level <= self.high:
            return "×" if level == 0 else " "
        if self.missed:
            return "┃"
        if level == 0:
            return _CROSSING
        return "│"

    def style(self, character: str) -> str:
        if self.missed:
            return "bad"
        if character == _CROSSING:
            return "gold"
        return "you"


def confidence_view(
    lab: Lab, deviations: Floats, tails: Tails, as_bonus: Bonus | None, width: int, height: int
) -> list[Line]:
    below = miss_table(lab, tails) + wrap(_caption(lab, as_bonus), width)
    intervals = Intervals(deviations[: width - GUTTER], lab.width)
    picture_height = max(height - len(below) - 1, 7)
    return [
        line(interval_formula(lab), _miss_count(intervals, words_of(lab).true_mean)),
        *_picture(intervals, lab, picture_height),
        *below,
    ]


def interval_formula(lab: Lab) -> Line:
    average = words_of(lab).mean
    return line(bold(f"{average} ± σ√(2 ln(1/δ)/n)"), f" = {average} ± {short(lab.width)}")


def _miss_count(intervals: Intervals, true_mean: str) -> Line:
    misses = np.count_nonzero(intervals.missed)
    style = "bad" if misses > 0 else "dim"
    return [dim(f"   {len(intervals.centres)} samples, "), Span(f"{misses} miss {true_mean} (×)", style)]


def _caption(lab: Lab, bonus: Bonus | None) -> Span:
    if bonus is None:
        return dim(
            "Each side misses with probability at most δ, and mostly far less. "
            "Raise δ or lower σ to see more misses; press d to make this UCB's bonus."
        )
    half, bar = ("upper", "μ̂ ●───┤ UCB") if lab.rewards else ("lower", "B ├───● m̂")
    return Span(
        f"With δ = t^−α the width is σ√(2α ln t/n): UCB's bonus in round t = {bonus.t:,}, at α = {short(bonus.alpha)}. "
        f"The {half} half of an interval is the game's bar, {bar}, of length {short(lab.width)}.",
        "gold",
    )


def _picture(intervals: Intervals, lab: Lab, height: int) -> list[Line]:
    """One interval to a column. The true mean runs exactly through the middle row."""
    top_level = (height - 1) // 2
    axis = VerticalAxis(low=-intervals.reach, step=intervals.reach, rows_per_step=top_level)
    bars = _bars(intervals, axis.per_row)
    lines = []
    for level in reversed(range(-top_level, top_level + 1)):
        characters = [bar.character(level) for bar in bars]
        styles = [bar.style(character) for bar, character in zip(bars, characters, strict=True)]
        lines.append(line(_level_label(level, axis, lab), " ", runs(characters, styles)))
    return lines


def _bars(intervals: Intervals, per_row: float) -> list[_Bar]:
    def levels_of_ends(ends: Floats) -> Floats:
        """Rounding to rows must never carry a miss across the mean."""
        levels = np.rint(ends / per_row)
        clear_of_the_mean = np.sign(intervals.centres) * np.maximum(abs(levels), 1)
        return np.asarray(np.where(intervals.missed, clear_of_the_mean, levels))

    lows = levels_of_ends(intervals.lows)
    highs = levels_of_ends(intervals.highs)
    centres = np.rint(intervals.centres / per_row).clip(lows, highs)
    columns = zip(lows.tolist(), centres.tolist(), highs.tolist(), intervals.missed.tolist(), strict=True)
    return [_Bar(low, centre, high, missed) for low, centre, high, missed in columns]


def _level_label(level: int, axis: VerticalAxis, lab: Lab) -> Span:
    value = short(lab.machine.mean + level * axis.per_row, 2)
    if level == 0:
        label = f"{words_of(lab).true_mean} {value}"[:_LABEL_WIDTH]
        return Span(label.rjust(_LABEL_WIDTH), "gold")
    if axis.tick(axis.row_of_zero + level) is None:
        return dim(" " * _LABEL_WIDTH)
    return dim(value.rjust(_LABEL_WIDTH))


def miss_table(lab: Lab, tails: Tails) -> list[Line]:
    true_mean = words_of(lab).true_mean
    rows: list[list[Text]] = [
        [dim(f"{tails.samples:,} samples"), dim("miss rate"), dim("promised")],
        [f"wholly above {true_mean}", _miss_rate(tails.miss_rate, tails), _promise(lab)],
        [f"wholly below {true_mean}", _miss_rate(tails.miss_rate_low, tails), _promise(lab)],
    ]
    return table(rows, "<><")


def _miss_rate(rate: float, tails: Tails) -> Span:
    text = measured_chance(rate, tails.samples)
    if rate > tails.delta:
        return Span(text, "bad")
    return Span(text)


def _promise(lab: Lab) -> Span:
    if lab.sigma_holds:
        return Span(f"≤ δ = {short(lab.delta)}")
    return Span(f"δ = {short(lab.delta)}, void: σ too small", "bad")
