"""The proof's four views, and its report for print. Formulas are drawn at once, and runs when they arrive."""

from collections.abc import Sequence

from bandit_tui.core import bounds
from bandit_tui.core.deal import deal_machines
from bandit_tui.features.proof import words
from bandit_tui.features.proof.model.runs import MachineCounts, ProofCounts
from bandit_tui.features.proof.model.state import ProofState
from bandit_tui.features.proof.views import figures
from bandit_tui.features.proof.views.run import round_slider, run_picture
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import at_most, beside, indent, padded, paragraphs, table, width_of, window, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_ROOM_FOR_AIR = 28  # rows, from which blank lines part the prose from the picture
_ROOM_FOR_FORMULA = 19
_BETWEEN_CHARTS = 2
_LEAST_MACHINES = 5  # in the guarantee's table, before a lesser remark gives way
_WIDEST_PROSE = 100
_HEADINGS = ("Machine", "Gap Δ", "Threshold u", "Pulls", "Late", "Too good", "Unexplained", "Bound")


def proof_view(view: str, state: ProofState, width: int, height: int) -> list[Line]:
    """Draw one of the proof's views."""
    if reason := words.nothing_to_show(state):
        return paragraphs(["", reason], width)
    draw = {"guarantee": _guarantee_view, "run": _run_view, "events": _events_view, "growth": _growth_view}[view]
    return draw(state, width, height)


def _guarantee_view(state: ProofState, width: int, height: int) -> list[Line]:
    width = min(width, _WIDEST_PROSE)
    settings = state.settings
    policy = state.guaranteed_policy
    formula = words.guarantee_formula(policy, Notation.of(settings))
    introduction: list[Text] = [words.guarantee_introduction(policy), formula, words.guarantee_conditions(state)]
    above = [*_air(height), *paragraphs(introduction, width), *_air(height)]
    bound = bounds.guarantee(policy, deal_machines(settings), settings.rounds)
    if bound is None:
        return padded([*above, [], *wrap(words.WITHOUT_A_BOUND, width)], height)
    room = height - len(above) - 2  # for machines and remarks, beside the table's first and last rows
    below, *others = ([*_air(height), *wrap(remark, width)] for remark in words.guarantee_remarks(state, bound))
    for remark in others:
        if len(below) + len(remark) <= room - min(settings.arms, _LEAST_MACHINES):
            below = below + remark
    shown = window(settings.arms, max(room - len(below), 1), state.machine)
    gap: list[Line] = [[]] if room - len(below) - len(shown) >= 2 and not _air(height) else []
    return padded([*above, *gap, *indent(_bound_table(state, bound, shown), 2), *gap, *below], height)


def _bound_table(state: ProofState, bound: bounds.Bound, shown: range) -> list[Line]:
    notation = Notation.of(state.settings)
    gaps = state.truth.gaps.tolist()
    rows: list[list[Text]] = [[dim(name) for name in ("machine", "gap Δᵢ", "pulls at most", "× Δᵢ")]]
    for machine in shown:
        most = float(bound.pulls[machine])
        terms: list[Text] = [Span("best", "gold"), ""]
        if gaps[machine]:
            terms = [fixed(most, 0), notation.regret(gaps[machine] * most)]
        rows.append([str(machine + 1), notation.gap(gaps[machine]), *terms])
    hidden = len(gaps) - len(shown)
    rows.append([dim(f"+{hidden} more" if hidden else ""), "", bold("R_T ≤"), bold(notation.regret(bound.regret))])
    if game := state.compared_game:
        pulls = game.tally("rival").counts
        column = [f"{state.guaranteed_policy.title}'s pulls", *(f"{pulls[machine]:,.0f}" for machine in shown), ""]
        rows = [[*row, Span(cell, "rival")] for row, cell in zip(rows, column, strict=True)]
    return table(rows, ">>>>>")


def _run_view(state: ProofState, width: int, height: int) -> list[Line]:
    air = _air(height)
    opening = wrap(words.threshold_sentence(state), width) if height >= _ROOM_FOR_FORMULA else []
    prose: list[Text] = [words.RUNNING]
    run = state.current_run
    if run and (bad := run.bad_machine(state.machine)):
        prose = [words.round_sentence(run, state.t), words.run_sentence(state, bad)]
    above = [*air, *opening, *air]
    below = [*air, *padded(paragraphs(prose, width), _prose_rows(width)), *air]
    room = height - len(above) - len(below) - 1
    picture = run_picture(state.run, state.t, width, room, state.machine) if state.run else padded([], room)
    if run is None:  # the run of the dials' last position stays, faint, until the new one arrives
        picture = [[Span(span.text, "frame") for span in row] for row in picture]
    return [*above, *picture, round_slider(state.t, state.settings.rounds, width), *below]


def _events_view(state: ProofState, width: int, height: int) -> list[Line]:
    settings = state.settings
    chances = figures.chance_figure(settings, state.counts)
    total = figures.union_sum_figure(settings.alpha, settings.arms, settings.rounds, state.counts)
    measured: Text = words.events_sentence(state.counts) if state.counts else words.RUNNING
    return _two_charts(words.EVENTS, chances, total, [words.union_sentence(settings), measured], width, height)


def _growth_view(state: ProofState, width: int, height: int) -> list[Line]:
    pulls = figures.pulls_figure(state.settings, state.counts)
    regret = figures.regret_figure(state.settings, state.counts)
    measured: Text = words.looseness_sentence(state.counts) if state.counts else words.RUNNING
    return _two_charts(
        words.GROWTH, pulls, regret, [words.regret_bound_sentence(state.settings), measured], width, height
    )


def _prose_rows(width: int) -> int:
    """Return the rows kept for prose. Their number is fixed, so that the picture stands still as rounds go by."""
    return 3 if width >= 76 else 4


def _air(height: int) -> list[Line]:
    return [[]] if height >= _ROOM_FOR_AIR else []


def _two_charts(
    opening: Text, left: Figure, right: Figure, closing: Sequence[Text], width: int, height: int
) -> list[Line]:
    """Draw two charts between sentences. Room is kept for the last, measured one, so that the charts do not jump."""
    above = [*_air(height), *wrap(opening, width)]
    if height >= _ROOM_FOR_FORMULA:
        above.append([])
    *formulas, measured = closing
    measured_rows = wrap(measured, width)
    measured_rows = padded(measured_rows, max(len(measured_rows), _prose_rows(width) - 1))
    below = [*_air(height), *paragraphs(formulas, width), *measured_rows, *_air(height)]
    room = height - len(above) - len(below)
    half = (width - _BETWEEN_CHARTS) // 2
    legend_rows = max(len(_legend(figure, half)) for figure in (left, right))
    first, second = (_chart(figure, legend_rows, half, room) for figure in (left, right))
    charts = beside(first, half + _BETWEEN_CHARTS, second)
    return [*above, *charts, *below]


def _legend(figure: Figure, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    for entry in braille.legend(figure):
        longer = joined([rows[-1], entry], "  ")
        if width_of(longer) <= width:
            rows[-1] = longer
        else:
            rows.append(line(entry))
    return rows


def _chart(figure: Figure, legend_rows: int, width: int, height: int) -> list[Line]:
    legend = padded(_legend(figure, width), legend_rows)
    plot = braille.draw(figure, width, height - 1 - len(legend))
    return padded([at_most(bold(figure.title), width), *legend, *plot], height)


def proof_text(counts: ProofCounts, width: int) -> list[Line]:
    """Lay out the counts as a table with its explanation, for when there is no terminal."""
    settings = counts.settings
    heading = [*wrap(bold(words.report_title(counts)), width), []]
    if not counts.machines:
        return [*heading, *wrap(words.NO_GAP, width)]
    rows: list[list[Text]] = [
        [bold(name) for name in _HEADINGS],
        *(_report_row(machine) for machine in counts.machines),
    ]
    prose: list[Text] = [
        "",
        dim(words.TABLE_MEANING),
        "",
        words.union_sentence(settings),
        words.events_sentence(counts),
        "",
        words.regret_bound_sentence(settings),
        words.looseness_sentence(counts),
    ]
    return [*heading, *table(rows, ">" * len(_HEADINGS)), *paragraphs(prose, width)]


def _report_row(machine: MachineCounts) -> list[Text]:
    figures = (machine.threshold, machine.pulls, machine.late_pulls, machine.too_good, machine.unexplained)
    bound = "none" if machine.bound is None else short(machine.bound, 4)
    return [str(machine.machine), short(machine.gap), *(short(figure, 4) for figure in figures), bound]
