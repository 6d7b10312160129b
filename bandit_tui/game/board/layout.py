"""Draws the whole board: shares the screen out among the panels, under the line with the score."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from bandit_tui.game.board.cabinet import HUGE, REGULAR, TALL, CabinetSize
from bandit_tui.game.board.curves import regret_panel
from bandit_tui.game.board.machines import all_in_sight, cabinets
from bandit_tui.game.board.model.machines import has_bands
from bandit_tui.game.board.side_panel import side_panel
from bandit_tui.game.board.stakes import stakes_line, stakes_table
from bandit_tui.game.board.state import BoardState
from bandit_tui.game.board.tables import HEADER_ROWS, index_tables
from bandit_tui.game.board.words import (
    last_pulls,
    lead,
    legend,
    offer_to_finish,
    reasoning,
    stake_outcome,
    stake_question,
    table_talk,
    tip,
    totals,
    welcome,
)
from bandit_tui.game.session.view import View
from bandit_tui.kit.layout import apart, beside, boxed, centred, first_fit, indent, padded, paragraphs, width_of, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

# From this size on, machines grow tall and panels get borders.
_ROOMY_WIDTH = 100
_ROOMY_HEIGHT = 33
# From this size on, machines grow again, and the chart gets a neighbour.
_VAST_WIDTH = 160
_VAST_HEIGHT = 46

_USUAL_ARMS = 5
_COACH_ROWS = 3
_ROWS_FOR_A_NOTE = 2
_LEVELS = {"blind": [Span("blind", "warn")], "open": [], "all": [Span("revealed", "warn")]}


def board(
    view: View,
    size: tuple[int, int],
    state: BoardState,
    notes: Sequence[Text] = (),
    coach: Sequence[Text] | None = None,
) -> list[Line]:
    """Draw the board at this size. `coach` is the coach's remark, whose rows are kept even while it is empty."""
    width, height = size
    roomy = width >= _ROOMY_WIDTH and height >= _ROOMY_HEIGHT
    if view.quiet or has_bands(view):
        return _plain_board(view, size, state, notes, coach)
    top = [*indent(_heading(view, width, state, notes)), *cabinets(view, state, width, _cabinet_sizes(size, roomy))]
    if coach is not None:
        top += indent(padded(paragraphs(coach, width - 2), _COACH_ROWS))
    below = _panels(view, (width, height - len(top)), replace(state, frame=0), roomy)
    return padded(top + below, height)


def _plain_board(
    view: View, size: tuple[int, int], state: BoardState, notes: Sequence[Text], coach: Sequence[Text] | None
) -> list[Line]:
    """Draw a board without tables or a chart: a table with stakes, or a quiet one."""
    width, height = size
    top = [score_line(view, width - 2, state)]
    texts = [*notes, *(coach or ()), *table_talk(view, state)]
    if view.quiet:
        sizes = _cabinet_sizes(size, roomy=height >= _ROOMY_HEIGHT)
        stakes = [stakes_line(view.stakes, view.move, width - 2)] if view.stakes else []
        body = [
            *indent(stakes),
            [],
            *cabinets(view, state, width, sizes),
            [],
            *centred(paragraphs(texts, width - 2), width),
        ]
    else:
        body = stakes_table(view, state, texts, width, height - 1)
    return padded([*indent(top), *body], height)


def _cabinet_sizes(size: tuple[int, int], roomy: bool) -> list[CabinetSize]:
    """Return the sizes of machine that the height allows, the largest first."""
    if roomy and size[1] >= _VAST_HEIGHT:
        return [HUGE, TALL, REGULAR]
    if roomy:
        return [TALL, REGULAR]
    return [REGULAR]


def _heading(view: View, width: int, state: BoardState, notes: Sequence[Text]) -> list[Line]:
    if view.stakes and state.is_in_play:
        notes = [*notes, joined([stake_outcome(view), stake_question(view, state)], " ")]
    if view.why_no_guarantee and view.hints:
        notes = [*notes, Span(f"UCB's guarantee does not hold: {view.why_no_guarantee}.", "warn")]
    note_lines = [text for note in notes for text in wrap(note, width - 2)[:_ROWS_FOR_A_NOTE]]
    if not state.is_in_play:  # a replay, whose machines must not jump as its notes change
        return [score_line(view, width - 2, state), *padded(note_lines, max(len(note_lines), _ROWS_FOR_A_NOTE))]
    return [score_line(view, width - 2, state), hint_line(view, state, width - 2), *note_lines]


@lru_cache(maxsize=1)  # the frames of a spin change only the cabinets
def _panels(view: View, size: tuple[int, int], state: BoardState, roomy: bool) -> list[Line]:
    width, height = size
    why = indent(first_fit(width - 2, *wordings) for wordings in reasoning(view)[: 2 if roomy else 1])
    rows = _table_rows(view, height - len(why), roomy)
    focus = state.selected if view.arms > _USUAL_ARMS else None
    lines = _tables(view, width, rows, roomy, focus) + why
    left = height - len(lines)
    if width < _VAST_WIDTH or not roomy:
        return lines + _chart(view, width, left, state, roomy)
    half = width // 2
    if neighbour := side_panel(view, width - half, left):
        return lines + beside(_chart(view, half, left, state, roomy), half, neighbour)
    return lines + _chart(view, width, left, state, roomy)


def _chart(view: View, width: int, height: int, state: BoardState, roomy: bool) -> list[Line]:
    if state.is_in_play and not view.played and not view.first_attempt:
        lines = centred(paragraphs(welcome(view), width - 2), width)
        return [*padded([], (height - len(lines)) // 2), *lines]
    if roomy and height >= 6:
        return regret_panel(view, width, height, framed=True, with_luck=state.with_luck)
    return indent(regret_panel(view, width - 2, height, framed=False, with_luck=state.with_luck))


def _table_rows(view: View, height: int, roomy: bool) -> int:
    """Return how many machines the tables list. The first five come before the chart, and the rest after it."""
    border, chart = (2, 10) if roomy else (0, 6)
    spare = height - border - HEADER_ROWS
    rows = max(spare - chart, min(_USUAL_ARMS, spare))
    return max(min(rows, view.arms), 1)


def _tables(view: View, width: int, rows: int, roomy: bool, focus: int | None) -> list[Line]:
    half = width // 2
    inside = half - (4 if roomy else 2)
    tables = index_tables(view, inside, rows, focus, named=not roomy)
    yours = tables[0]
    if view.rival:
        theirs = tables[1]
    else:
        unseen = dim(f"{view.rival_title} plays unseen, and it cannot see your pulls either.")
        theirs = padded([[], *wrap(unseen, inside)], rows + HEADER_ROWS)
    if not roomy:
        return beside(indent(yours), half + 1, theirs)
    note: Text = dim(f"{rows} of {view.arms} machines") if rows < view.arms else ""
    return beside(
        boxed(yours, half, bold("You", "you"), note),
        half,
        boxed(theirs, width - half, bold(view.rival_title, "rival")),
    )


def score_line(view: View, width: int, state: BoardState) -> Line:
    """Draw the board's first line: the round, which game this is, and both totals."""
    is_in_play = state.is_in_play
    t = view.played + 1 if is_in_play and not view.finished else view.played
    round_number = line(dim("round "), bold(f"{t:,}"), dim(f"/{view.rounds:,}"))
    if view.stakes:
        move = min(view.move + is_in_play, len(view.stakes))
        round_number = line(dim("move "), bold(f"{move:,}"), dim(f"/{len(view.stakes):,}"))
    level = [] if view.finished or view.quiet or has_bands(view) else _LEVELS[view.show]
    score = first_fit(width - 2 - width_of(round_number), line(totals(view), lead(view)), totals(view))
    wordings = [joined([round_number, level], "  "), round_number]
    if is_in_play:
        brand = Span(" bandit-tui ", "brand")
        wordings[:0] = [
            joined([brand, round_number, state.game_label, level], "  "),
            joined([round_number, state.game_label, level], "  "),
        ]
    return apart(first_fit(width - width_of(score) - 1, *wordings), score, width)


def hint_line(view: View, state: BoardState, width: int) -> Line:
    """Draw the one line of guidance above the machines."""
    if view.stakes:
        return stakes_line(view.stakes, view.move, width, state.table_title)
    if offer := offer_to_finish(view, state):
        return first_fit(width, *offer)
    advice = tip(view, state)
    if advice and width_of(advice) <= width:
        return [Span(advice, "gold")]
    if view.played and not all_in_sight(view, width + 2):
        pulls = last_pulls(view)
        return first_fit(width, line(dim(f"{view.arms} machines. "), pulls), pulls)
    goal = Notation.of(view).words.goal.format(view.rival_title)
    if width_of(line(goal, legend(view))) < width:
        return apart(goal, legend(view), width)
    return first_fit(width, goal, goal.partition(",")[0] + ".")
