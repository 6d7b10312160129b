"""The opening view: how long must UCB's bar be, and how often is it too short?"""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.bar import BarTrial, BarTrials
from bandit_tui.features.lab.model.confidence import Intervals
from bandit_tui.features.lab.model.experiment import Lab
from bandit_tui.features.lab.model.spoken import lab_in_rewards, spoken_deviations
from bandit_tui.features.lab.views.tails_table import measured_chance
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.charts.axes import HorizontalAxis, labelled
from bandit_tui.kit.charts.histogram import runs
from bandit_tui.kit.layout import fit, table, wrap
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_QUESTION = "How long must UCB's bar be, and how often is it too short?"
_LABEL_WIDTH = 18
_NOTE = " too short"
_MOST_BARS = 20
_WIDTH_FOR_LONG_WORDS = 76


def bar_view(lab: Lab, deviations: Floats, trials: BarTrials, width: int, height: int) -> list[Line]:
    """The lab and its deviations are in losses."""
    above = [*wrap(bold(_QUESTION, "gold"), width), *wrap(_introduction(lab), width)]
    below = _trial_table(lab, trials, len(deviations), width) + wrap(_answer(lab), width)
    room = height - len(above) - len(below)
    gap: list[Line] = [[]] if room >= 10 else []
    bars = min(max(room - 2 - 2 * len(gap), 2), _MOST_BARS)
    return [*above, *gap, *_picture(lab, deviations, bars, width), *gap, *below]


def _introduction(lab: Lab) -> str:
    pulls = "1 pull" if lab.n == 1 else f"{lab.n:,} pulls"
    side = "right" if lab.rewards else "left"
    return (
        f"The average {words_of(lab).noun} ● of {pulls} can look worse than the truth, so UCB "
        f"draws a bar to its {side}. The bar is too short if it stops before the true mean."
    )


def _picture(lab: Lab, deviations: Floats, bars: int, width: int) -> list[Line]:
    """The first few samples, and the one that made the machine look worst."""
    shown = np.append(deviations[: bars - 1], deviations.max())
    too_short = Intervals(shown, lab.width).missed & (shown > 0)
    labels = [f"sample {number}" for number in range(1, len(shown))] + [f"worst of {len(deviations):,}"]

    mean = lab_in_rewards(lab).machine.mean
    averages = mean + spoken_deviations(lab, shown)
    ends = mean + spoken_deviations(lab, shown - lab.width)
    covered = [mean, *averages, *ends]
    axis = HorizontalAxis(min(covered), max(covered))
    columns = width - _LABEL_WIDTH - len(_NOTE)
    truth = axis.column(mean, columns)

    heading = Span(f"true mean {words_of(lab).true_mean} = {short(mean)}", "gold")
    lines = [line(" " * _LABEL_WIDTH, labelled([(truth, heading)], columns, Span(" ")))]
    for label, average, end, is_short in zip(labels, averages, ends, too_short, strict=True):
        cells = _bar(axis.column(average, columns), axis.column(end, columns), truth, columns, is_short, lab.rewards)
        note = Span(_NOTE, "bad") if is_short else ""
        lines.append(line(fit(dim(label), _LABEL_WIDTH), cells, note))
    return [*lines, line(" " * _LABEL_WIDTH, axis.draw(columns))]


def _bar(average: int, end: int, truth: int, columns: int, is_short: bool, points_right: bool) -> Line:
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


def _trial_table(lab: Lab, trials: BarTrials, samples: int, width: int) -> list[Line]:
    def row(name: Text, trial: BarTrial, brief: bool) -> list[Text]:
        seen = measured_chance(trial.too_short, samples, figures=2)
        if brief and not trial.too_short:
            seen = "in no sample"
        style = "bad" if trial.too_short > trial.promised else ""
        return [name, short(trial.length), short(trial.promised, 2), Span(seen, style)]

    def lines(brief: bool) -> list[Line]:
        rows: list[list[Text]] = [
            [[], dim("length"), dim("risk δ"), dim("was too short")],
            row("half as long", trials.half, brief),
            row(bold("the bar above", "you"), trials.chosen, brief),
            *(row(Span(f"UCB's in round {trial.t:,}", "rival"), trial, brief) for trial in trials.ucb),
        ]
        return table(rows, "<>><", gap=2 if brief else 3)

    return lines(brief=width < _WIDTH_FOR_LONG_WORDS)


def _answer(lab: Lab) -> Text:
    if not lab.sigma_holds:
        return Span("The noise σ is set too low for this machine, so the risk δ is no promise.", "bad")
    return line(
        Span("A bar of length σ√(2 ln(1/δ)/n) is too short with a chance of at most δ. ", "good"),
        dim("UCB takes less risk in each round t: δ = t^−α."),
    )
