"""The views of UCB's bonus and of confidence intervals: how wide each must be, and how often it misses."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.experiment import Lab, Tails, lab_in_rewards, shown_deviations
from bandit_tui.features.lab.model.findings import BonusTrial, BonusTrials, Intervals
from bandit_tui.features.lab.words import (
    BONUS_QUESTION,
    bonus_answer,
    bonus_introduction,
    confidence_caption,
    measured_chance,
    words_of,
)
from bandit_tui.kit.charts.axes import HorizontalAxis, VerticalAxis, labelled, runs
from bandit_tui.kit.charts.braille import GUTTER
from bandit_tui.kit.layout import fit, table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_LABEL_WIDTH = 18
_TOO_SMALL = " too small"
_MOST_BARS = 20
_WIDTH_FOR_LONG_WORDS = 76
_AXIS_WIDTH = GUTTER - 1
_CROSSING = "┼"


def bonus_view(lab: Lab, deviations: Floats, trials: BonusTrials, width: int, height: int) -> list[Line]:
    """Draw the opening view. The lab and its deviations are in losses."""
    above = [*wrap(bold(BONUS_QUESTION, "gold"), width), *wrap(bonus_introduction(lab), width)]
    below = _trial_table(lab, trials, len(deviations), width) + wrap(bonus_answer(lab), width)
    room = height - len(above) - len(below)
    gap: list[Line] = [[]] if room >= 10 else []
    bars = min(max(room - 2 - 2 * len(gap), 2), _MOST_BARS)
    return [*above, *gap, *_bonus_picture(lab, deviations, bars, width), *gap, *below]


def _bonus_picture(lab: Lab, deviations: Floats, bars: int, width: int) -> list[Line]:
    """Draw the first few samples, and the one that made the machine look worst."""
    shown = np.append(deviations[: bars - 1], deviations.max())
    too_short = Intervals(shown, lab.width).missed & (shown > 0)
    labels = [f"sample {number}" for number in range(1, len(shown))] + [f"worst of {len(deviations):,}"]

    mean = lab_in_rewards(lab).machine.mean
    averages = mean + shown_deviations(lab, shown)
    ends = mean + shown_deviations(lab, shown - lab.width)
    covered = [mean, *averages, *ends]
    axis = HorizontalAxis(min(covered), max(covered))
    columns = width - _LABEL_WIDTH - len(_TOO_SMALL)
    truth = axis.column(mean, columns)

    heading = Span(f"true mean {words_of(lab).true_mean} = {short(mean)}", "gold")
    lines = [line(" " * _LABEL_WIDTH, labelled([(truth, heading)], columns, Span(" ")))]
    for label, average, end, is_short in zip(labels, averages, ends, too_short, strict=True):
        cells = bonus_bar(
            axis.column(average, columns), axis.column(end, columns), truth, columns, is_short, lab.rewards
        )
        note = Span(_TOO_SMALL, "bad") if is_short else ""
        lines.append(line(fit(dim(label), _LABEL_WIDTH), cells, note))
    return [*lines, line(" " * _LABEL_WIDTH, axis.draw(columns))]


def bonus_bar(average: int, end: int, truth: int, columns: int, is_short: bool, points_right: bool = False) -> Line:
    """Draw a bonus from the column of an average to that of its index, and mark the column of the true mean."""
    if is_short and end == truth:  # rounding to cells must not let it reach the mean
        end = min(max(truth + (-1 if points_right else 1), 0), columns - 1)
    characters = [" "] * columns
    styles = ["bad" if is_short else "you"] * columns
    for column in range(min(average, end), max(average, end)):
        characters[column] = "─"
    characters[truth] = "┼" if characters[truth] == "─" else "│"
    if truth not in (average, end):
        styles[truth] = "gold"
    characters[end] = "┤" if points_right else "├"
    characters[average] = "●"
    return runs(characters, styles)


def _trial_table(lab: Lab, trials: BonusTrials, samples: int, width: int) -> list[Line]:
    brief = width < _WIDTH_FOR_LONG_WORDS

    def row(name: Text, trial: BonusTrial) -> list[Text]:
        seen = measured_chance(trial.too_short, samples, figures=2)
        if brief and not trial.too_short:
            seen = "in no sample"
        style = "bad" if trial.too_short > trial.promised else ""
        return [name, short(trial.length), short(trial.promised, 2), Span(seen, style)]

    rows: list[list[Text]] = [
        [[], dim("bonus"), dim("level δ"), dim("was too small")],
        row("half as large", trials.half),
        row(bold("the bonus above", "you"), trials.chosen),
        *(row(Span(f"UCB's in round {trial.t:,}", "rival"), trial) for trial in trials.ucb),
    ]
    return table(rows, "<>><", gap=2 if brief else 3)


class _IntervalColumn(msgspec.Struct, frozen=True):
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


def confidence_view(lab: Lab, deviations: Floats, tails: Tails, t: int | None, width: int, height: int) -> list[Line]:
    below = miss_table(lab, tails) + wrap(confidence_caption(lab, t), width)
    intervals = Intervals(deviations[: width - GUTTER], lab.width)
    picture_height = max(height - len(below) - 1, 7)
    return [
        line(interval_formula(lab), _miss_count(intervals, words_of(lab).true_mean)),
        *_interval_picture(intervals, lab, picture_height),
        *below,
    ]


def interval_formula(lab: Lab) -> Line:
    average = words_of(lab).mean
    return line(bold(f"{average} ± σ·√(2·ln(1/δ)/n)"), f" = {average} ± {short(lab.width)}")


def _miss_count(intervals: Intervals, true_mean: str) -> Line:
    misses = np.count_nonzero(intervals.missed)
    style = "bad" if misses > 0 else "dim"
    return [dim(f"   {len(intervals.centres)} samples, "), Span(f"{misses} miss {true_mean} (×)", style)]


def _interval_picture(intervals: Intervals, lab: Lab, height: int) -> list[Line]:
    """Draw one interval in each column. The true mean runs exactly through the middle row."""
    top_level = (height - 1) // 2
    axis = VerticalAxis(low=-intervals.reach, step=intervals.reach, rows_per_step=top_level)
    bars = _interval_columns(intervals, axis.per_row)
    lines = []
    for level in reversed(range(-top_level, top_level + 1)):
        characters = [bar.character(level) for bar in bars]
        styles = [bar.style(character) for bar, character in zip(bars, characters, strict=True)]
        lines.append(line(_level_label(level, axis, lab), " ", runs(characters, styles)))
    return lines


def _interval_columns(intervals: Intervals, per_row: float) -> list[_IntervalColumn]:
    def levels_of_ends(ends: Floats) -> Floats:
        """Round the ends to rows, never carrying a miss across the mean."""
        levels = np.rint(ends / per_row)
        clear_of_the_mean = np.sign(intervals.centres) * np.maximum(abs(levels), 1)
        return np.asarray(np.where(intervals.missed, clear_of_the_mean, levels))

    lows = levels_of_ends(intervals.centres - intervals.width)
    highs = levels_of_ends(intervals.centres + intervals.width)
    centres = np.rint(intervals.centres / per_row).clip(lows, highs)
    columns = zip(lows.tolist(), centres.tolist(), highs.tolist(), intervals.missed.tolist(), strict=True)
    return [_IntervalColumn(low, centre, high, missed) for low, centre, high, missed in columns]


def _level_label(level: int, axis: VerticalAxis, lab: Lab) -> Span:
    value = short(lab.machine.mean + level * axis.per_row, 2)
    if level == 0:
        label = f"{words_of(lab).true_mean} {value}"[:_AXIS_WIDTH]
        return Span(label.rjust(_AXIS_WIDTH), "gold")
    if axis.tick(axis.row_of_zero + level) is None:
        return dim(" " * _AXIS_WIDTH)
    return dim(value.rjust(_AXIS_WIDTH))


def miss_table(lab: Lab, tails: Tails) -> list[Line]:
    def row(side: str, rate: float) -> list[Text]:
        seen = Span(measured_chance(rate, tails.samples), "bad" if rate > lab.delta else "")
        promise = f"≤ δ = {short(lab.delta)}" if lab.sigma_holds else Span("nothing: σ is too small", "bad")
        return [f"wholly {side} {words_of(lab).true_mean}", seen, promise]

    headings = [dim(f"{tails.samples:,} samples"), dim("miss rate"), dim("promised")]
    return table([headings, row("above", tails.miss_rate), row("below", tails.miss_rate_low)], "<><")
