"""Both players' pulls through a whole game, as two lines of text that both front ends put under its chart."""

from itertools import groupby

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import SIDES
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.words.moves import mark_of
from bandit_tui.kit.text import GoToRound, Line, Span


def timeline(review: Review, cells: int) -> list[Line]:
    """Return a line for each player in sight, with a span for each cell. A flagged move is lit.

    In a long game a cell stands for several rounds. It shows the move on show, a flagged one, or else the first.
    """
    view = review.whole_game()
    rows = np.arange(cells) * view.played // cells
    lit = {}
    for run in sorted(review.moves_of(review.table), key=lambda run: run.price):
        if run.costliest.grade:
            cell = cell_of(run.moves[0].row, view.played, cells)
            rows[cell] = run.moves[0].row
            lit[cell] = f"{mark_of(run.costliest).style} reverse"
    here = cell_of(review.played, view.played, cells)
    if not review.is_at_the_end and rows[here] != review.played:
        rows[here] = review.played
        lit.pop(here, None)
        if review.move and review.move.costliest.grade:
            lit[here] = f"{mark_of(review.move.costliest).style} reverse"
    lanes = zip(SIDES, view.players, (lit, {}), strict=False)
    return [_lane(player.pulls[rows], rows, side, its_lit) for side, player, its_lit in lanes]


def cell_of(row: int, rounds: int, cells: int) -> int:
    """Return the first cell of the round after `row` rounds."""
    return min(-(-row * cells // rounds) if rounds < cells else row * cells // rounds, cells - 1)


def _lane(machines: Ints, rows: Ints, style: str, lit: dict[int, str]) -> Line:
    """Write a machine's number where a player comes to it, and a line for as long as they stay."""
    text = ""
    for machine, stay in groupby(machines.tolist()):
        length = len(list(stay))
        number = str(machine + 1)
        text += number.ljust(length, "─") if len(number) <= length else "·"
    spans = []
    for cell, (letter, row) in enumerate(zip(text, rows.tolist(), strict=True)):
        shown = str(machines[cell] + 1) if cell in lit and machines[cell] < 9 else letter
        spans.append(Span(shown, lit.get(cell, style), GoToRound(row + 1)))
    return spans
