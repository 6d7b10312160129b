"""One run as it stood in a round: the intervals, the pulls climbing to the threshold, and each pull's cause."""

import numpy as np

from bandit_tui.core.arrays import Bools
from bandit_tui.features.proof.model.runs import MachineRun, ProofRun
from bandit_tui.features.proof.views.figures import TOO_BAD_STYLE, TOO_GOOD_STYLE
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import at_most, first_fit, fit, indent, padded, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import GoToRound, Line, Span, bold, dim, joined, line

_EARLY = Span("■", "you")
_TOO_BAD = Span("▲", TOO_BAD_STYLE)
_TOO_GOOD = Span("▼", TOO_GOOD_STYLE)
_BOTH = Span("♦", "warn")
_UNEXPLAINED = Span("!", "bad bold reverse")
_THRESHOLD = Look("gold", "dashed")

_LEAST_CHART = 6  # rows, with its heading
_ROOM_FOR_AIR = 20
_ROOM_FOR_EVENTS = 14
LABEL_WIDTH = 10
_REMARK_WIDTH = 15


def run_picture(run: ProofRun, t: int, width: int, height: int, machine: int | None = None) -> list[Line]:
    """Draw the run in round t, following `machine`, or else the most pulled machine with a gap."""
    t = min(max(t, 1), run.settings.rounds)
    bad = run.bad_machine(machine)
    strips = _strips(run, t, bad, width, height) if bad else []
    most_bars = max(min(height - len(strips) - _LEAST_CHART - 2, height // 4), 2)
    shown = _shown_machines(run, bad, most_bars)
    lines = [_interval_legend(run, width), *interval_bars(run, t, shown, width)]
    if bad is None:
        return padded(lines, height)

    if height >= _ROOM_FOR_AIR:
        lines.insert(1, [])
        lines.append([])
    room = height - len(lines) - len(strips)
    lines += [_pulls_legend(run, t, bad, width), *_chart(_pulls_figure(run, t, bad), width, room - 1)]
    return padded([*lines, *strips], height)


def _chart(figure: Figure, width: int, height: int) -> list[Line]:
    margin = LABEL_WIDTH - braille.GUTTER
    return indent(braille.draw(figure, width - margin, height), margin)


def _shown_machines(run: ProofRun, bad: MachineRun | None, most: int) -> list[int]:
    needed = [run.truth.best]
    if bad:
        needed.append(bad.machine)
    others = [machine for machine in run.truth.gaps.argsort(kind="stable").tolist() if machine not in needed]
    return [*needed, *others][:most]


def _interval_legend(run: ProofRun, width: int) -> Line:
    average = line(bold("●"), f" average {Notation.of(run.settings).words.noun}")
    entries = [line(bold("┼"), " true mean"), average]
    full = joined([bold("Intervals"), *entries, "├─┤ true mean ± bonus"], "  ")
    shorter = joined([*entries, "├─┤ ± bonus"], "  ")
    return at_most(first_fit(width, full, shorter), width)


def _pulls_legend(run: ProofRun, t: int, bad: MachineRun, width: int) -> Line:
    pulls = bold(f"Pulls of machine {bad.machine + 1}: {run.counts[t, bad.machine]:,.0f}", "you")
    threshold = braille.legend_entry(_THRESHOLD, f"threshold u = {short(bad.threshold)}")
    if t <= bad.t_star:
        return joined([pulls, threshold], "  ")
    full = joined([pulls, threshold, f"┊ passed after t* = {bad.t_star:,}"], "  ")
    return at_most(first_fit(width, full, joined([pulls, threshold, f"┊ t* = {bad.t_star:,}"], "  ")), width)


def _pulls_figure(run: ProofRun, t: int, bad: MachineRun) -> Figure:
    rounds = run.settings.rounds
    pulls = Series("pulls", np.arange(t + 1.0), run.counts[: t + 1, bad.machine], Look("you"))
    level = Series("threshold", np.array([0.0, rounds]), np.full(2, float(bad.threshold)), _THRESHOLD)
    marks = (Mark("t*", bad.t_star),) if t > bad.t_star else ()
    y_axis = Axis("pulls", 0, max(bad.pulls, float(bad.threshold)), whole_numbers=True)
    return Figure("Pulls", Axis("round", 0, rounds, whole_numbers=True), y_axis, (pulls, level), marks=marks)


def _strips(run: ProofRun, t: int, bad: MachineRun, width: int, height: int) -> list[Line]:
    pulled = run.pulled == bad.machine
    late = pulled & run.events.is_late[:, bad.machine]
    too_bad = run.events.too_bad
    too_good = run.events.too_good[:, bad.machine]
    causes = {
        _EARLY: pulled,
        _TOO_BAD: late & too_bad,
        _TOO_GOOD: late & too_good,
        _BOTH: late & too_bad & too_good,
        _UNEXPLAINED: pulled & run.events.unexplained[:, bad.machine],
    }
    rows = [_strip("pulls", causes, t, width)]
    if height >= _ROOM_FOR_EVENTS:
        rows.append(_strip("too bad", {Span("░", TOO_BAD_STYLE): too_bad}, t, width))
        rows.append(_strip("too good", {Span("░", TOO_GOOD_STYLE): too_good}, t, width))
    return [*rows, _cause_legend(bad, width)]


def _strip(label: str, marks: dict[Span, Bools], t: int, width: int) -> Line:
    """Draw a row of marks along the rounds. A cell of several rounds shows the last mark that any of them has."""
    columns = width - LABEL_WIDTH
    rounds = len(next(iter(marks.values())))
    column_of_row = np.minimum(np.arange(1, t + 1) * columns // rounds, columns - 1)
    cells = [Span("·", "frame")] * (int(column_of_row[-1]) + 1)
    for mark, happened in marks.items():
        for column in np.unique(column_of_row[happened[:t]]).tolist():
            cells[column] = mark
    return line(fit(dim(f"{label} "), LABEL_WIDTH, ">"), cells)


def _cause_legend(bad: MachineRun, width: int) -> Line:
    early = line(_EARLY, " early")
    both = line(_BOTH, " both")
    neither = line(_UNEXPLAINED, " neither") if bad.unexplained else []
    full = [early, line("Late: ", _TOO_BAD, " best looks too bad"), line(_TOO_GOOD, " worse looks too good")]
    shorter = [early, line("Late: ", _TOO_BAD, " too bad"), line(_TOO_GOOD, " too good")]
    wordings = [joined([*entries, both, neither], "  ") for entries in (full, shorter)]
    legend = at_most(first_fit(width, *wordings), width)
    return line(" " * min(LABEL_WIDTH, width - width_of(legend)), legend)


def _machine_style(run: ProofRun, machine: int) -> str:
    return "you" if run.truth.gaps[machine] > 0 else "good"


def interval_bars(run: ProofRun, t: int, machines: list[int], width: int) -> list[Line]:
    """Draw the machines' intervals and averages on one axis, as they stand before the pull of round t."""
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
        kind = "worse" if run.truth.gaps[machine] > 0 else "best"
        label = fit(Span(f"{kind} {machine + 1} ", _machine_style(run, machine)), LABEL_WIDTH, ">")
        rows.append(line(label, _interval(run, t, machine, axis, columns), " ", _remark(run, t, machine)))
    return [*rows, line(fit(dim(f"{notation.words.noun} "), LABEL_WIDTH, ">"), axis.draw(columns))]


def _interval(run: ProofRun, t: int, machine: int, axis: HorizontalAxis, columns: int) -> Line:
    notation = Notation.of(run.settings)
    style = _machine_style(run, machine)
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


def round_slider(t: int, rounds: int, width: int) -> Line:
    """Draw a slider under the picture's time axis. A click on any cell goes to the round in its middle."""
    columns = width - LABEL_WIDTH
    knob = min(t * columns // rounds, columns - 1)
    looks = [("━", "you")] * knob + [("●", "you")] + [("─", "frame")] * (columns - knob - 1)
    middles = [max(round((column + 0.5) / columns * rounds), 1) for column in range(1, columns - 1)]
    track = [Span(text, style, GoToRound(k)) for (text, style), k in zip(looks, [1, *middles, rounds], strict=True)]
    return line(fit(dim("round "), LABEL_WIDTH, ">"), track)
