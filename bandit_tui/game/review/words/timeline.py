"""Both players' pulls through a whole game, as two lines of text that both front ends put under its chart."""

from itertools import groupby

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import SIDES
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.words.moves import mark_of
from bandit_tui.kit.text import GoToRound, Line, Span

_SEVERAL = "·"


def timeline(review: Review, cells: int) -> list[Line]:
    """Return a line for each player in sight, with a span for each cell. Your flagged moves are lit."""
    view = review.whole_game()
    first_rows = np.arange(cells) * view.played // cells
    lanes = []
    for side, player in zip(SIDES, view.players, strict=False):
        letters = zip(_letters(player.pulls, first_rows), first_rows.tolist(), strict=True)
        lanes.append([Span(letter, side, GoToRound(row + 1)) for letter, row in letters])
    for run in sorted(review.moves_of(review.table), key=lambda run: run.price):  # so that the costliest is on top
        if run.costliest.grade:
            move = run.moves[0]
            mark = mark_of(run.costliest)
            lit = Span(mark.text, f"{mark.style} reverse", GoToRound(move.row + 1))
            lanes[0][cell_of(move.row, view.played, cells)] = lit
    return lanes


def cell_of(row: int, rounds: int, cells: int) -> int:
    """Return the first cell that holds the round after `row` rounds."""
    first_rows = np.arange(cells) * rounds // cells
    return int(first_rows.searchsorted(first_rows[first_rows <= row][-1]))


def _letters(pulls: Ints, first_rows: Ints) -> str:
    """Write a machine's number where a player comes to it, and a line for as long as they stay.

    A cell that holds several rounds has a dot, unless most of them went to one machine.
    """
    numbers = []
    for start, stop in zip(first_rows, [*first_rows[1:], len(pulls)], strict=True):
        counts = np.bincount(pulls[start : max(stop, start + 1)])
        numbers.append(str(counts.argmax() + 1) if 2 * counts.max() > counts.sum() else _SEVERAL)
    letters = ""
    for number, stay in groupby(numbers):
        length = len(list(stay))
        has_room = number != _SEVERAL and len(number) <= length
        letters += number.ljust(length, "─") if has_room else _SEVERAL * length
    return letters
