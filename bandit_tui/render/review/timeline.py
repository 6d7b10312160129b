"""Both players' pulls, machine by round, with the best machine on top: settling down is a rise."""

import numpy as np

from bandit_tui.analysis.review.moves import Moves
from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import SIDES, Game, Side
from bandit_tui.render.axes import HorizontalAxis
from bandit_tui.render.histogram import EIGHTHS
from bandit_tui.render.lines import Line, Span, bold, dim, fit, line
from bandit_tui.render.review.comments import GRADE_MARKS
from bandit_tui.render.targets import GoToRound

_GUTTER = 16
_FLAGS = " ░▒█"  # by grade


def timeline(game: Game, moves: Moves | None, width: int, height: int, cursor: int | None) -> list[Line]:
    """`cursor` is the row of a move. Machines that do not fit share the last line."""
    columns, lanes = width - _GUTTER, min(max((height - 2) // 2, 2), game.settings.arms)
    starts = np.arange(columns) * game.played // columns
    at = None if cursor is None else int(np.searchsorted(starts, cursor, "right")) - 1
    names = ("You", game.policy("rival").title)
    yours, theirs = (_lanes(game, side, name, starts, lanes, at) for side, name in zip(SIDES, names, strict=True))
    axis = line(fit(dim("round "), _GUTTER, ">"), HorizontalAxis(0, game.played, least_step=1).draw(columns))
    return [*yours, _flags(moves, starts, at), *theirs, axis]


def _lanes(game: Game, side: Side, name: str, starts: Ints, lanes: int, at: int | None) -> list[Line]:
    order = game.means.argsort(kind="stable")
    lane_of = np.minimum(order.argsort(), lanes - 1)[game.pulls[side]]
    rounds = np.maximum(np.diff(starts, append=game.played), 1)
    lines = []
    for lane, machine in enumerate(order[:lanes].tolist()):
        share = np.add.reduceat(lane_of == lane, starts, dtype=int) / rounds
        cells = [EIGHTHS[h] if h else "┊" if k == at else " " for k, h in enumerate(np.ceil(6 * share).astype(int))]
        inks = ["bold" if k == at else side for k in range(len(starts))]
        if lane == lanes - 1 and lanes < len(order):
            label = dim("others ")
        else:
            label = dim(f"{machine + 1} ") if game.gaps[machine] else Span(f"best {machine + 1} ", "gold")
        lines.append(
            [
                bold(("" if lane else name).ljust(_GUTTER - len(label.text)), side),
                label,
                *_clickable(cells, inks, starts),
            ]
        )
    return lines


def _flags(moves: Moves | None, starts: Ints, at: int | None) -> Line:
    """The worst grade in each column."""
    engine = moves.engine if moves else None
    grades = np.maximum.reduceat(engine.grade, starts).tolist() if engine else [0] * len(starts)
    cells = ["▲" if k == at else _FLAGS[grade] for k, grade in enumerate(grades)]
    inks = ["bold" if k == at else GRADE_MARKS[grade].ink for k, grade in enumerate(grades)]
    return [dim(("flagged " if engine else "").rjust(_GUTTER)), *_clickable(cells, inks, starts)]


def _clickable(cells: list[str], inks: list[str], starts: Ints) -> Line:
    return [
        Span(cell, ink, GoToRound(start + 1)) for cell, ink, start in zip(cells, inks, starts.tolist(), strict=True)
    ]
