"""Draws the whole board: shares the screen out among the panels, under the line with the score."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from bandit_tui.core.regret import result_of
from bandit_tui.game.board.cabinet import HUGE, REGULAR, TALL, CabinetSize
from bandit_tui.game.board.curves import regret_panel
from bandit_tui.game.board.guidance import hint_line, welcome
from bandit_tui.game.board.machines import all_in_sight, cabinets
from bandit_tui.game.board.side_panel import side_panel
from bandit_tui.game.board.state import BoardState
from bandit_tui.game.board.tables import HEADER_ROWS, index_tables
from bandit_tui.game.board.words import reasoning
from bandit_tui.game.session.view import View
from bandit_tui.kit.layout import apart, beside, boxed, first_fit, indent, padded, paragraphs, width_of, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.playback import Playback
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

# From this size on, machines grow tall and panels get borders.
_ROOMY_WIDTH = 100
_ROOMY_HEIGHT = 33
# From this size on, machines grow again, and the chart gets a neighbour.
_VAST_WIDTH = 160
_VAST_HEIGHT = 46

_USUAL_ARMS = 5
_COACH_ROWS = 3
_LEVELS = {"blind": [Span("blind", "warn")], "open": [], "all": [Span("revealed", "warn")]}


def board(
    view: View,
    size: tuple[int, int],
    state: BoardState,
    notes: Sequence[Text] = (),
    coach: Sequence[Text] | None = None,
) -> list[Line]:
    """`coach` is the coach's remark, whose rows are kept even while it is empty."""
    width, height = size
    roomy = width >= _ROOMY_WIDTH and height >= _ROOMY_HEIGHT
    top = [*indent(_heading(view, width, state, notes)), *cabinets(view, state, width, _cabinet_sizes(size, roomy))]
    if coach is not None:
        top += indent(padded(paragraphs(coach, width - 2), _COACH_ROWS))
    below = _panels(view, (width, height - len(top)), replace(state, frame=0), roomy)
    return padded(top + below, height)


def _cabinet_sizes(size: tuple[int, int], roomy: bool) -> list[CabinetSize]:
    """Those that the height allows, the largest first."""
    if roomy and size[1] >= _VAST_HEIGHT:
        return [HUGE, TALL, REGULAR]
    if roomy:
        return [TALL, REGULAR]
    return [REGULAR]


def _heading(view: View, width: int, state: BoardState, notes: Sequence[Text]) -> list[Line]:
    lines = [score_line(view, width - 2, state), hint_line(view, state, width - 2, all_in_sight(view, width))]
    if view.why_no_guarantee and view.hints:
        notes = [*notes, Span(f"UCB's guarantee does not hold: {view.why_no_guarantee}.", "warn")]
    for note in notes:
        lines += wrap(note, width - 2)[:2]
    return lines


@lru_cache(maxsize=1)  # the frames of a spin change only the cabinets
def _panels(view: View, size: tuple[int, int], state: BoardState, roomy: bool) -> list[Line]:
    width, height = size
    why = indent(reasoning(view, width - 2, room=2 if roomy else 1))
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
    if state.selected is not None and not view.played and not view.first_attempt:
        return welcome(view, width, height)
    if roomy and height >= 6:
        return regret_panel(view, width, height, framed=True, with_luck=state.with_luck)
    return indent(regret_panel(view, width - 2, height, framed=False, with_luck=state.with_luck))


def _table_rows(view: View, height: int, roomy: bool) -> int:
    """The chart gives way to the first five machines, and the others give way to the chart."""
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
    mode = state.mode
    t = view.played
    if not mode and not view.finished:
        t += 1
    round_number = line(dim("round "), bold(f"{t:,}"), dim(f"/{view.rounds:,}"))
    brand = Span(f" {mode or 'bandit-tui'} ", "brand")
    level = [] if view.finished else _LEVELS[view.show]
    which_game = state.game_label
    totals = _totals(view)
    score = first_fit(width - 2 - width_of(round_number), line(totals, _lead(view)), totals)
    left = first_fit(
        width - width_of(score) - 1,
        joined([brand, round_number, which_game, level], "  "),
        *([joined([round_number, which_game, level], "  ")] if state.game_label.style == "gold" else []),
        joined([brand, round_number, level], "  "),
        joined([round_number, level], "  "),
        round_number,
    )
    return apart(left, score, width)


def _totals(view: View) -> Line:
    notation = Notation.of(view)
    theirs = "?"
    if view.rival:
        theirs = notation.total(view.rival.total_loss, view.played)
    return line(
        dim(f"{notation.words.total}: "),
        bold(f"{'Auto' if view.watched else 'You'} {notation.total(view.you.total_loss, view.played)}", "you"),
        bold(f"  {view.rival_title} {theirs}", "rival"),
    )


def _lead(view: View) -> Line:
    if view.rival is None or not view.played:
        return []
    verb = "win" if view.finished else "lead"
    lead = {
        "won": bold(f"You {verb}", "you"),
        "lost": bold(f"{view.rival_title} {verb}s", "rival"),
        "tied": bold("Tied"),
    }
    if view.watched:
        lead["won"] = bold(f"Autopilot {verb}s", "you")
    return line("   ", lead[result_of(view.you.total_loss, view.rival.total_loss)])


def autopilot_line(title: str, playback: Playback) -> Line:
    parts = [
        line(Span(f"Autopilot {title}, {playback.speed:,} rounds/s", "you")),
        button("p", "Pause" if playback.running else "Run"),
        button("u", "Step"),
        button("-", "Slower", "minus"),
        button("+", "Faster", "plus"),
    ]
    return joined(parts, "  ")
