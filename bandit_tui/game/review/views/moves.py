"""Pictures of moves: both players' pulls round by round, and what was known before one move."""

import numpy as np

from bandit_tui.core.game import Side
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import mark_of
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.charts.histogram import EIGHTHS
from bandit_tui.kit.layout import fit, sideways_table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import GoToRound, Line, Span, Text, bold, dim, line

_GUTTER = 16
_MOST_MACHINES_APART = 10  # with more, the untried ones share a column: they all have one price


def timeline(verdict: Verdict, width: int, height: int, cursor: int | None) -> list[Line]:
    """Draw both players' pulls by round, with `cursor` on a move. Machines that do not fit share the last line."""
    game = verdict.game
    columns = _Columns(verdict, width - _GUTTER, cursor)
    lanes = min(max((height - 2) // 2, 2), game.settings.arms)
    axis = HorizontalAxis(0, game.played, least_step=1).draw(width - _GUTTER)
    return [
        *columns.lanes("you", Subject.of(game).label, lanes),
        columns.flags(),
        *columns.lanes("rival", game.settings.rival_policy.title, lanes),
        line(fit(dim("round "), _GUTTER, ">"), axis),
    ]


class _Columns:
    """The timeline's columns. In a long game one stands for several rounds, and in a short one the reverse."""

    def __init__(self, verdict: Verdict, count: int, cursor: int | None) -> None:
        self._game = verdict.game
        self._moves = [move for move in verdict.moves if move.grade]
        self._has_prices = bool(verdict.moves)
        self._first_rows = np.arange(count) * self._game.played // count
        self._at_cursor = None
        if cursor is not None:
            self._at_cursor = int(np.searchsorted(self._first_rows, cursor, "right")) - 1

    def lanes(self, side: Side, name: str, count: int) -> list[Line]:
        game = self._game
        best_first = game.means.argsort(kind="stable")
        lane_of_machine = np.minimum(best_first.argsort(), count - 1)
        lane_of_pull = lane_of_machine[game.pulls[side]]
        rounds = np.maximum(np.diff(self._first_rows, append=game.played), 1)
        lines = []
        for lane, machine in enumerate(best_first[:count].tolist()):
            share = np.add.reduceat(lane_of_pull == lane, self._first_rows, dtype=int) / rounds
            cells = [Span(EIGHTHS[height], side) for height in np.ceil(6 * share).astype(int)]
            label = self._label(machine, is_shared=lane == count - 1 and count < game.settings.arms)
            heading = fit(bold(name if lane == 0 else "", side), _GUTTER - len(label.text))
            lines.append(line(heading, label, self._clickable(cells, cursor_on_blank="┊")))
        return lines

    def flags(self) -> Line:
        """Mark the costliest flagged move in each column."""
        cells = [Span(" ")] * len(self._first_rows)
        if not self._has_prices:
            return line(" " * _GUTTER, self._clickable(cells, cursor_on_blank="▲"))
        ends = [*self._first_rows[1:], self._game.played]
        for column, (start, end) in enumerate(zip(self._first_rows, ends, strict=True)):
            flagged = [move for move in self._moves if start <= move.row < max(end, start + 1)]
            if flagged:
                cells[column] = mark_of(max(flagged, key=lambda move: move.price))
        return line(dim("flagged ".rjust(_GUTTER)), self._clickable(cells, cursor_on_blank="▲"))

    def _label(self, machine: int, is_shared: bool) -> Span:
        if is_shared:
            return dim("others ")
        if self._game.gaps[machine] == 0:
            return Span(f"best {machine + 1} ", "gold")
        return dim(f"{machine + 1} ")

    def _clickable(self, cells: list[Span], cursor_on_blank: str) -> Line:
        if self._at_cursor is not None:
            cells[self._at_cursor] = Span(cells[self._at_cursor].text.strip() or cursor_on_blank, "bold")
        rows = self._first_rows.tolist()
        return [Span(cell.text, cell.style, GoToRound(row + 1)) for cell, row in zip(cells, rows, strict=True)]


def position_table(move: Move, width: int, answered: bool = True) -> list[Line]:
    """Draw what was known of each machine before a move and, once it is `answered`, each machine's price."""
    notation = Notation.of(move.game.settings)
    seen = notation.words.wins if notation.is_bernoulli else "Average (pulls)"
    whose = f"you + {move.game.settings.rival_policy.title}" if move.pools_both_players else "so far"
    labels = ["Machine", f"{seen}, {whose}"]
    machines = list(range(len(move.prices)))
    untried = []
    if not answered:
        return sideways_table(
            [dim(label) for label in labels], [[str(i + 1), _record(move, i)] for i in machines], width
        )
    if len(machines) > _MOST_MACHINES_APART:
        untried = [i for i in machines if not move.seen.counts[i] and i not in (move.pull, move.best_pull)]
    columns = [_column(move, machine) for machine in machines if machine not in untried]
    if untried:
        columns.append([f"{len(untried)} more", *_column(move, untried[0])[1:]])
    return sideways_table([dim(label) for label in (*labels, "Price")], columns, width)


def _column(move: Move, machine: int) -> list[Text]:
    name: Text = str(machine + 1)
    price: Text = fixed(move.prices[machine])
    if machine == move.pull:
        name = bold(f"pulled {machine + 1}", "you")
        price = bold(fixed(move.price), "you")
    if move.prices[machine] < NEGLIGIBLE:
        price = Span("0 (best)", "good")
    return [name, _record(move, machine), price]


def _record(move: Move, machine: int) -> str:
    return Notation.of(move.game.settings).short_record(move.seen.counts[machine], move.seen.sums[machine])
