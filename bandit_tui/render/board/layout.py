"""Shares the screen out among the panels."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from bandit_tui.core.view import View
from bandit_tui.render.board.cabinets import all_in_sight, cabinets
from bandit_tui.render.board.curves import regret_panel
from bandit_tui.render.board.state import BoardState
from bandit_tui.render.board.status import hint_line, invitation, reasoning, score_line
from bandit_tui.render.board.tables import index_tables
from bandit_tui.render.lines import Line, Span, Text, beside, bold, boxed, dim, indent, padded, wrap

# From this size on, machines grow tall and panels get borders.
_ROOMY_WIDTH = 100
_ROOMY_HEIGHT = 33

_USUAL_ARMS = 5


def board(view: View, size: tuple[int, int], state: BoardState, notes: Sequence[Text] = ()) -> list[Line]:
    width, height = size
    roomy = width >= _ROOMY_WIDTH and height >= _ROOMY_HEIGHT
    top = [*indent(_heading(view, width, state, notes)), *cabinets(view, state, width, tall=roomy)]
    below = _panels(view, (width, height - len(top)), replace(state, frame=0), roomy)
    return padded(top + below, height)


def _heading(view: View, width: int, state: BoardState, notes: Sequence[Text]) -> list[Line]:
    lines = [score_line(view, width - 2, state.mode), hint_line(view, width - 2, all_in_sight(view, width))]
    if view.why_no_guarantee:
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
    if state.selected is not None and not view.played and not view.first_attempt:
        return lines + invitation(view, width, left)
    if roomy and left >= 6:
        return lines + regret_panel(view, width, left, framed=True, with_luck=state.with_luck)
    return lines + indent(regret_panel(view, width - 2, left, framed=False, with_luck=state.with_luck))


def _table_rows(view: View, height: int, roomy: bool) -> int:
    """The chart gives way to the first five machines, and the others give way to the chart."""
    heading, chart = (3, 10) if roomy else (1, 6)
    spare = height - heading
    rows = max(spare - chart, min(_USUAL_ARMS, spare))
    return max(min(rows, view.arms), 1)


def _tables(view: View, width: int, rows: int, roomy: bool, focus: int | None) -> list[Line]:
    half = width // 2
    inside = half - (4 if roomy else 2)
    tables = index_tables(view, inside, rows, focus, named=not roomy)
    yours = tables[0]
    if view.rival:
        theirs = tables[1]
        their_note: Text = dim("▸ its next pull")
    else:
        unseen = dim(f"{view.rival_title} plays unseen. You know just what it knows: your own pulls.")
        theirs = padded([[], *wrap(unseen, inside)], rows + 1)
        their_note = ""
    if not roomy:
        return beside(indent(yours), half + 1, theirs)
    your_note = "▸ what UCB would do in your place"
    if rows < view.arms:
        your_note = f"{rows} of {view.arms} machines"
    return beside(
        boxed(yours, half, bold("You", "you"), dim(your_note)),
        half,
        boxed(theirs, width - half, bold(view.rival_title, "rival"), their_note),
    )
