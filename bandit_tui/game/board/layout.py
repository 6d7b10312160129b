"""Draws the whole board: the score, a column for each machine, and the charts."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bandit_tui.core.game import SIDES, Side
from bandit_tui.game.board import words
from bandit_tui.game.board.cabinet import HUGE, REGULAR, TALL, CabinetSize
from bandit_tui.game.board.machines import (
    cabinets_alone,
    machine_in_focus,
    machines_in_columns,
    stakes_line,
    stakes_table,
)
from bandit_tui.game.board.model import (
    SPIN_FRAMES,
    BoardState,
    Quantity,
    compare,
    has_bands,
    index_figure,
    quantity_shown,
    regret_figure,
)
from bandit_tui.game.board.pins import Columns, arrange, figure_rows, on_the_way, pin_rows
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.charts.braille import CellGrid
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import (
    apart,
    at_most,
    beside,
    boxed,
    centred,
    first_fit,
    fit,
    indent,
    padded,
    paragraphs,
    width_of,
    wrap,
)
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

# The heights from which machines grow.
_TALL_FROM = 32
_HUGE_FROM = 50

_USUAL_PIN_ROWS = 7
_SMALL_PIN_ROWS = 5  # which still have 33 heights
_FEWEST_PIN_ROWS = 3
_FEWEST_CHART_ROWS = 3
_ROWS_FOR_A_FRAME = 8  # around a chart
_LEAST_PANEL_WIDTH = 36
_COACH_ROWS = 3
_MOST_COACH_ROWS = 6
_MOST_NOTE_ROWS = 3
_LEVELS = {"blind": [Span("blind", "warn")], "open": [], "all": [Span("revealed", "warn")]}

_comparison_of = lru_cache(maxsize=2)(compare)  # the frames of a spin share one
_BORDER_AROUND_TITLE = 6
_ROWS_FOR_A_RULER = 4  # of the rounds, which in fewer rows gives way to the curves
_ROUNDS_PER_JUMP = 10  # by which the lanes scroll
_LANE_MARKS = {"you": "●", "rival": "○"}
_BOTH = "◉"
_NARROW_GUTTER = 5
_GLOSSES: dict[Quantity, str] = {
    "total": "this game hides the regret",
    "regret": "behind the best machine",
    "pseudo-regret": "the gaps of the machines pulled",
}


def board(
    view: View,
    size: tuple[int, int],
    state: BoardState,
    notes: Sequence[Text] = (),
    coach: Sequence[Text] | None = None,
) -> list[Line]:
    """Draw the board at this size. `coach` is the coach's remark, whose rows are kept even while it is empty."""
    if view.quiet or has_bands(view):
        return _board_without_pins(view, size, state, notes, coach)
    width, height = size
    # A key is answered sooner if the pins and the charts follow a frame later.
    pinned = state.before if state.before and state.is_first_answer else view
    comparison = _comparison_of(pinned)
    columns = arrange(comparison, width, _cabinet_sizes(height), machine_in_focus(view, state))
    talk, usual_rows = _talk(view, state, columns, width - 2, notes, coach)
    top = [*indent([score_line(view, width - 2, state), *talk]), *machines_in_columns(view, state, columns)]
    is_new = state.is_in_play and not view.played and not view.first_attempt
    if is_new and not view.rules.opening_pulls and not view.truth:
        return top + _welcome(view, width, height - len(top))

    figures = _figures(pinned, columns, width, state.is_in_play)
    spare = height - len(top) - len(figures)
    rows = _pin_rows(spare + len(talk) - usual_rows)  # a passing note must not stretch the axis
    if state.before and state.before is not pinned and state.frame < SPIN_FRAMES:
        progress = 1 - (1 - state.frame / SPIN_FRAMES) ** 2  # fast at first
        comparison = on_the_way(_comparison_of(state.before), comparison, progress)
    pins = pin_rows(comparison, columns, rows, words.labels_of(view))
    if is_new:
        below = _welcome(view, width, spare - rows)
    else:
        below = _charts(pinned, columns.machines, width, spare - rows, state.with_luck)
    return padded([*top, *pins, *figures, *below], height)


def _board_without_pins(
    view: View, size: tuple[int, int], state: BoardState, notes: Sequence[Text], coach: Sequence[Text] | None
) -> list[Line]:
    """Draw a table with stakes and bands, or a quiet game."""
    width, height = size
    top = [score_line(view, width - 2, state)]
    texts = [*notes, *(coach or ()), *words.table_talk(view, state)]
    if view.quiet:
        stakes = [stakes_line(view.stakes, view.move, width - 2)] if view.stakes else []
        machines = cabinets_alone(view, state, width, _cabinet_sizes(height))
        body = [*indent(stakes), [], *machines, [], *centred(paragraphs(texts, width - 2), width)]
    else:
        body = stakes_table(view, state, texts, width, height - 1)
    return padded([*indent(top), *body], height)


def pins_of_one_player(view: View, side: Side, width: int, height: int) -> list[Line]:
    """Draw one player's pins and figures under the machines' numbers."""
    comparison = compare(view, (side,))
    columns = arrange(comparison, width, [REGULAR], focus=0)
    numbers = [columns.centred(bold(f"machine {machine + 1}")) for machine in columns.machines]
    figures = figure_rows(comparison, columns, words.labels_of(view))
    figures += centred([first_fit(width, *words.pin_key(view))], width)
    rows = height - 1 - len(figures)
    return [columns.row("", numbers), *pin_rows(comparison, columns, rows, words.labels_of(view)), *figures]


def _cabinet_sizes(height: int) -> list[CabinetSize]:
    """Return the sizes of machine that the height allows, the largest first."""
    return [size for size, least in ((HUGE, _HUGE_FROM), (TALL, _TALL_FROM), (REGULAR, 0)) if height >= least]


def _pin_rows(spare: int) -> int:
    """Return how many of the spare rows go to the pins. The charts get the rest."""
    wanted = max(spare // 2 + 1, min(_USUAL_PIN_ROWS, spare - _FEWEST_CHART_ROWS), _SMALL_PIN_ROWS)
    odd = wanted - 1 + wanted % 2  # which puts 0 in the middle of a row
    return max(min(odd, spare - 1), _FEWEST_PIN_ROWS)


def _talk(
    view: View, state: BoardState, columns: Columns, width: int, notes: Sequence[Text], coach: Sequence[Text] | None
) -> tuple[list[Line], int]:
    """Return the lines above the machines, and how many of them are there in every round."""
    fixed = []
    if view.stakes and state.is_in_play:
        fixed.append(stakes_line(view.stakes, view.move, width, state.table_title))
        notes = [*notes, joined([words.stake_outcome(view), words.stake_question(view, state)], " ")]
    if view.why_no_guarantee and view.hints:
        fixed += _note_lines([Span(f"UCB's regret bound is not assured: {view.why_no_guarantee}.", "warn")], width)
    passing = _note_lines(notes, width)
    kept = 1
    if coach is not None:
        passing += _cut_short(paragraphs(coach, width), _MOST_COACH_ROWS - len(passing), width)
        kept = _COACH_ROWS
    elif state.is_in_play and not passing:
        passing = [_hint_line(view, state, columns, width)]
    return [*fixed, *padded(passing, max(len(passing), kept))], len(fixed) + kept


def _note_lines(notes: Sequence[Text], width: int) -> list[Line]:
    return [text for note in notes for text in _cut_short(wrap(note, width), _MOST_NOTE_ROWS, width)]


def _cut_short(lines: list[Line], rows: int, width: int) -> list[Line]:
    """Keep at most so many lines, and at least one. If some are lost, the last ends in an ellipsis."""
    kept = lines[: max(rows, 1)]
    if len(kept) < len(lines):
        kept[-1] = at_most(line(kept[-1], " …"), width)
    return kept


def _hint_line(view: View, state: BoardState, columns: Columns, width: int) -> Line:
    """Draw the one line of guidance above the machines."""
    if offer := words.offer_to_finish(view, state):
        return first_fit(width, *offer)
    if tips := [tip for tip in words.tip(view, state) if width_of(tip) <= width]:
        return [Span(tips[0], "gold")]
    if view.played and len(columns.machines) < view.arms:
        return at_most(words.last_pulls(view), width)
    goal = Notation.of(view).words.goal.format(view.rival_title)
    if width_of(line(goal, words.legend(view))) < width:
        return apart(goal, words.legend(view), width)
    return first_fit(width, goal, goal.partition(",")[0] + ".")


def _welcome(view: View, width: int, height: int) -> list[Line]:
    lines = centred(paragraphs(words.welcome(view), width - 2), width)
    return padded([*padded([], (height - len(lines)) // 2), *lines], height)


@lru_cache(maxsize=1)  # the frames of a spin change only the cabinets and the pins
def _figures(view: View, columns: Columns, width: int, is_in_play: bool) -> list[Line]:
    """Draw the rows of figures, the key to the pins, and the reason for the rival's next pull."""
    reasons = [first_fit(width - 2, *reason.wordings) for reason in words.reasoning(view)]
    if view.rival is None and not reasons:
        reasons = [at_most(dim(f"{view.rival_title} plays unseen, and it cannot see your pulls."), width - 2)]
    rows_for_reasons = 2 if view.advises and view.rival else 1  # kept even while empty
    figures = figure_rows(_comparison_of(view), columns, words.labels_of(view))
    key = first_fit(width - 6, *words.pin_key(view, words.index_values(view, is_in_play)))
    rule = fit(line(" ", key, " "), width, "^", Span("─", "frame"))
    return [*figures, rule, *indent(padded(reasons, rows_for_reasons))]


@lru_cache(maxsize=1)
def _charts(view: View, machines: range, width: int, height: int, with_luck: bool) -> list[Line]:
    """Draw the regret and, with room for them, who pulled what and the rival's indices over time."""
    if height < _ROWS_FOR_A_FRAME:
        return indent(chart_beside_its_title(regret_figure(view, with_luck), Notation.of(view), width - 2, height))
    share = width * 3 // 10 if width >= 3 * _LEAST_PANEL_WIDTH else width * 2 // 5
    panels = []
    if width >= 2 * _LEAST_PANEL_WIDTH:
        panels.append(pull_lanes(view, share, height))
    if width >= 3 * _LEAST_PANEL_WIDTH:
        panels.append(index_panel(view, machines, share, height))
    panels = [panel for panel in panels if panel]
    regret = regret_panel(view, width - share * len(panels), height, with_luck)
    return [line(*row) for row in zip(regret, *panels, strict=True)]


def score_line(view: View, width: int, state: BoardState) -> Line:
    """Draw the board's first line: the round, which game this is, and both totals."""
    is_in_play = state.is_in_play
    t = view.played + 1 if is_in_play and not view.finished else view.played
    round_number = line(dim("round "), bold(f"{t:,}"), dim(f"/{view.rounds:,}"))
    if view.stakes:
        move = min(view.move + is_in_play, len(view.stakes))
        round_number = line(dim("move "), bold(f"{move:,}"), dim(f"/{len(view.stakes):,}"))
    level = [] if view.finished or view.quiet or has_bands(view) else _LEVELS[view.show]
    totals = words.totals(view)
    score = first_fit(width - 2 - width_of(round_number), line(totals, words.lead(view)), totals)
    wordings = [joined([round_number, level], "  "), round_number]
    if is_in_play:
        brand = Span(" bandit-tui ", "brand")
        wordings[:0] = [
            joined([brand, round_number, state.game_label, level], "  "),
            joined([round_number, state.game_label, level], "  "),
        ]
    return apart(first_fit(width - width_of(score) - 1, *wordings), score, width)


def regret_panel(view: View, width: int, height: int, with_luck: bool) -> list[Line]:
    """Draw the regret figure in a frame, under its title."""
    figure = regret_figure(view, with_luck)
    title = bold(figure.title)
    gloss = dim(f" ({_GLOSSES[quantity_shown(view, with_luck)]})")
    heading = first_fit(width - _BORDER_AROUND_TITLE, line(title, gloss), title)
    plot = braille.draw(figure, width - 4, height - 2, _NARROW_GUTTER, _names(figure, Notation.of(view)))
    return boxed(padded(plot, height - 2), width, heading)


def chart_beside_its_title(figure: Figure, notation: Notation, width: int, height: int) -> list[Line]:
    """Draw a regret figure with its title at its left, which leaves every row to the curves."""
    quantity = figure.y_axis.label
    title = (notation.words.total if quantity == "total" else quantity.capitalize()).replace("-", "- ").split()
    names = _names(figure, notation)
    side = max(map(len, title)) + 1
    with_ruler = height if height >= _ROWS_FOR_A_RULER else height + 1
    plot = braille.draw(figure, width - side, with_ruler, gutter=3, names=names)[:height]
    if not plot:
        return [at_most(line(bold(figure.title), "  ", _in_a_row(figure, names)), width)]
    return beside([[bold(word)] for word in title], side, plot)


def _names(figure: Figure, notation: Notation) -> list[str]:
    """Name each curve, with its value if it ends where the first does."""
    write = notation.amount if figure.y_axis.label == "total" else notation.regret
    end = figure.series[0].x[-1]
    return [f"{each.label} {write(each.y[-1])}" if each.x[-1] == end else each.label for each in figure.series]


def _in_a_row(figure: Figure, names: list[str]) -> Line:
    return joined((Span(name, series.look.style) for name, series in zip(names, figure.series, strict=True)), "  ")


def index_panel(view: View, machines: range, width: int, height: int) -> list[Line]:
    """Draw the rival's indices over time, or nothing if it has no such indices."""
    figure = index_figure(view, machines)
    if figure is None:
        return []
    plot = braille.draw(figure, width - 4, height - 2, gutter=_NARROW_GUTTER)
    lit = figure.series[0]
    return boxed(padded(plot, height - 2), width, bold(figure.title), braille.legend_entry(lit.look, lit.label))


def pull_lanes(view: View, width: int, height: int) -> list[Line]:
    """Draw the latest rounds from left to right, with a lane for each machine or, if rows run out, for a few."""
    rows = height - 3
    per_lane = math.ceil(view.arms / rows)
    firsts = range(0, view.arms, per_lane)
    spacing = (rows - 1) // (len(firsts) - 1)
    top = (rows - 1 - spacing * (len(firsts) - 1)) // 2
    names = [""] * rows
    for lane, first in enumerate(firsts):
        last = min(first + per_lane, view.arms)
        names[top + spacing * lane] = f"{first + 1}-{last}" if last > first + 1 else str(last)
    gutter = max(map(len, names)) + 1
    room = width - 4 - gutter
    start = max(math.ceil((view.played - room) / _ROUNDS_PER_JUMP) * _ROUNDS_PER_JUMP, 0)
    grid = CellGrid(rows, room)
    rounds = np.arange(view.played - start)
    lanes = [top + spacing * (player.pulls[start:] // per_lane) for player in view.players]
    for side, its_lanes in zip(SIDES, lanes, strict=False):
        grid.write((its_lanes, rounds), ord(_LANE_MARKS[side]), side)
    if view.rival:
        shared = lanes[0] == lanes[1]
        grid.write((lanes[0][shared], rounds[shared]), ord(_BOTH), "you")
    drawn = grid.lines(left_edge=Span("".join("┤" if name else "│" for name in names), "frame"))
    lines = [line(dim(name.rjust(gutter - 1)), row) for name, row in zip(names, drawn, strict=True)]
    lines.append(line(Span("└".rjust(gutter), "frame"), HorizontalAxis(start, start + room, least_step=1).draw(room)))
    key = [Span(f"{_LANE_MARKS[side]} {view.short_name(side)}", side) for side in SIDES[: len(lanes)]]
    return boxed(lines, width, bold("Who pulled what"), joined(key, " "))
