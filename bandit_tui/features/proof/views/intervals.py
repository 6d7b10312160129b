"""Each machine's interval around its true mean. An event is an average that has left it on the wrong side."""

import numpy as np

from bandit_tui.features.proof.model.run import ProofRun
from bandit_tui.features.proof.views.figures import TOO_BAD_STYLE, TOO_GOOD_STYLE
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.layout import fit
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, dim, line

LABEL_WIDTH = 10
_REMARK_WIDTH = 15


def _style(run: ProofRun, machine: int) -> str:
    return "you" if run.truth.gaps[machine] > 0 else "good"


def interval_bars(run: ProofRun, t: int, machines: list[int], width: int) -> list[Line]:
    """As UCB meets them in round t, on one axis."""
    notation = Notation.of(run.settings)
    means = notation.value(run.truth.means)[machines]
    bonus = np.nan_to_num(run.events.bonus[t - 1, machines])
    is_tried = run.counts[t - 1, machines] > 0
    averages = notation.value(run.averages[t - 1, machines])[is_tried]
    shown = np.concatenate([means - bonus, means + bonus, averages])
    axis = HorizontalAxis(float(shown.min()), float(shown.max()))
    columns = width - LABEL_WIDTH - _REMARK_WIDTH
    rows = []
    for machine in machines:
        kind = "bad" if run.truth.gaps[machine] > 0 else "best"
        label = fit(Span(f"{kind} {machine + 1} ", _style(run, machine)), LABEL_WIDTH, ">")
        rows.append(line(label, _bar(run, t, machine, axis, columns), " ", _remark(run, t, machine)))
    return [*rows, line(fit(dim(f"{notation.words.noun} "), LABEL_WIDTH, ">"), axis.draw(columns))]


def _bar(run: ProofRun, t: int, machine: int, axis: HorizontalAxis, columns: int) -> Line:
    notation = Notation.of(run.settings)
    style = _style(run, machine)
    mean = notation.value(float(run.truth.means[machine]))
    cells = [Span(" ")] * columns
    is_tried = run.counts[t - 1, machine] > 0
    if is_tried:
        bonus = float(run.events.bonus[t - 1, machine])
        first = axis.column(mean - bonus, columns)
        last = axis.column(mean + bonus, columns)
        cells[first : last + 1] = [Span("─", style)] * (last + 1 - first)
        cells[first] = Span("├", style)
        cells[last] = Span("┤", style)
    cells[axis.column(mean, columns)] = Span("┼", f"{style} bold")
    if is_tried:
        average = notation.value(float(run.averages[t - 1, machine]))
        cells[axis.column(average, columns)] = Span("●", "bold")
    return cells


def _remark(run: ProofRun, t: int, machine: int) -> Span:
    if run.counts[t - 1, machine] == 0:
        return dim("untried")
    if machine == run.truth.best and run.events.too_bad[t - 1]:
        return Span("looks too bad", f"{TOO_BAD_STYLE} bold")
    if run.events.too_good[t - 1, machine]:
        return Span("looks too good", f"{TOO_GOOD_STYLE} bold")
    return Span("")
