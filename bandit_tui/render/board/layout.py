"""Shares the screen out among the panels."""

from collections.abc import Sequence
from functools import lru_cache

from bandit_tui.core.view import View
from bandit_tui.render.board.cabinets import Hand, all_in_sight, cabinets
from bandit_tui.render.board.curves import regret_panel
from bandit_tui.render.board.status import hint_line, invitation, reasoning, score_line
from bandit_tui.render.board.tables import index_tables
from bandit_tui.render.lines import Line, Span, Text, beside, bold, boxed, dim, indent, padded, wrap

_ROOMY = (100, 33)  # from this size on, machines grow tall and panels get borders


def board(
    view: View,
    size: tuple[int, int],
    hand: Hand,
    notes: Sequence[Text] = (),
    with_luck: bool = False,
    mode: str = "",
) -> list[Line]:
    width, height = size
    roomy = width >= _ROOMY[0] and height >= _ROOMY[1]
    if view.why_no_guarantee:
        notes = [*notes, Span(f"UCB's guarantee does not hold: {view.why_no_guarantee}.", "warn")]
    top = [
        *indent([score_line(view, width - 2, mode), hint_line(view, width - 2, all_in_sight(view, width))]),
        *indent([text for note in notes for text in wrap(note, width - 2)[:2]]),
        *cabinets(view, hand, width, roomy),
    ]
    focus = hand.selected if view.arms > 5 else None
    inviting = hand.selected is not None and not view.played and not view.first_attempt
    return padded(top + _panels(view, width, height - len(top), roomy, focus, with_luck, inviting), height)


@lru_cache(maxsize=1)  # the frames of a spin change only the cabinets
def _panels(
    view: View, width: int, height: int, roomy: bool, focus: int | None, with_luck: bool, inviting: bool
) -> list[Line]:
    why = indent(reasoning(view, width - 2, 1 + roomy))
    spare = height - len(why) - (3 if roomy else 1)
    rows = max(min(view.arms, max(spare - (10 if roomy else 6), min(5, spare))), 1)
    lines = _tables(view, width, rows, roomy, focus) + why
    left = height - len(lines)
    if inviting:
        return lines + invitation(view, width, left)
    if roomy and left >= 6:
        return lines + regret_panel(view, width, left, True, with_luck)
    return lines + indent(regret_panel(view, width - 2, left, False, with_luck))


def _tables(view: View, width: int, rows: int, roomy: bool, focus: int | None) -> list[Line]:
    half = width // 2
    inside = half - (4 if roomy else 2)
    yours, *others = index_tables(view, inside, rows, focus, named=not roomy)
    unseen = f"{view.rival_title} plays unseen. You know just what it knows: your own pulls."
    theirs = others[0] if others else padded([[], *wrap(dim(unseen), inside)], rows + 1)
    if not roomy:
        return beside(indent(yours), half + 1, theirs)
    some = f"{rows} of {view.arms} machines" if rows < view.arms else ""
    return beside(
        boxed(yours, half, bold("You", "you"), dim(some or "▸ what UCB would do in your place")),
        half,
        boxed(theirs, width - half, bold(view.rival_title, "rival"), dim("▸ its next pull") if others else ""),
    )
