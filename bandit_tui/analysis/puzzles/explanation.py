"""Why a puzzle's answer beats another machine: a price is what this pull costs, plus what the later ones do."""

import msgspec
import numpy as np

from bandit_tui.analysis.puzzles.puzzle import Puzzle


class Contrast(msgspec.Struct, frozen=True):
    """What pulling `other` costs more than pulling the answer. The two parts add up to its price."""

    other: int
    now: float
    later: float


def contrast(puzzle: Puzzle, chosen: int) -> Contrast:
    """With the chosen machine; or, after a right answer, with the one that tempts most."""
    other = chosen
    if chosen == puzzle.answer:
        other = _most_tempting(puzzle)
    now = float(puzzle.believed_means[other] - puzzle.believed_means[puzzle.answer])
    return Contrast(other, now, later=puzzle.prices[other] - now)


def _most_tempting(puzzle: Puzzle) -> int:
    if puzzle.believed_means[puzzle.answer] > puzzle.believed_means.min():
        return int(puzzle.believed_means.argmin())
    return int(np.argsort(puzzle.prices, kind="stable")[1])
