"""One person's way through a stored game: where they stand in it, and what they may see."""

from bisect import bisect_right
from functools import cache

import numpy as np

from bandit_tui.core.game import FINISH, Game
from bandit_tui.game.review.model.move import NEGLIGIBLE, MoveRun
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.view import View, Visibility, view_of
from bandit_tui.storage.session import Session

COSTLIEST_MOVES = 3  # that have a key of their own, and are explained in print


class Review:
    """A stored game after `played` rounds. The move on show is the one that was made from that position."""

    def __init__(
        self, whole: Session, first_attempt: Game | None = None, at: int | None = None, revealed: bool = False
    ) -> None:
        """Start at round `at` or, without it, at the costliest move once the verdict is in."""
        self.whole = whole  # the game, or the set
        self.tables = [table for table in whole.tables if table.game.played] or [whole]
        self.table = 0
        self.played = 0
        self.first_attempt = first_attempt
        self.verdict: Verdict | None = None
        self.visibility = Visibility(whole.header.show)
        if revealed or not any(table.hides_means for table in self.tables):
            self.visibility.reveal()
        self.stops = [_stops(table.game) for table in self.tables]
        self._view_of = cache(view_of)  # of whole games, which stay the same from move to move
        self._has_moved = False
        self._waiting_jump = 0
        if at is not None:
            self.go(at)

    @property
    def session(self) -> Session:
        """The game on show."""
        return self.tables[self.table]

    @property
    def is_at_the_end(self) -> bool:
        return self.played == self.session.game.played

    @property
    def chosen(self) -> int | None:
        """The machine that the move on show pulled."""
        return None if self.is_at_the_end else int(self.session.game.pulls["you"][self.played])

    @property
    def may_be_judged(self) -> bool:
        """Whether prices may be shown. They would spoil a game that still hides its means."""
        return self.visibility.was_revealed and self.session.game.played > 0

    def board(self) -> View:
        game = self.session.game
        hints = self.session.shows_advice or (game.finished and not game.settings.stakes)
        return view_of(game.prefix(self.played), self.visibility.level, hints=hints)

    def whole_game(self) -> View:
        return self._view_of(self.session.game, self.visibility.level, self.first_attempt)

    # The moves

    @property
    def move(self) -> MoveRun | None:
        """The move on show, if it has been judged. All that the Finish key played from here on is one move."""
        return self._move_from(self.table, self.played)

    def _move_from(self, table: int, played: int) -> MoveRun | None:
        game = self.tables[table].game
        moves = self.verdict.tables[table].moves if self.verdict else ()
        if not moves or played == game.played:
            return None
        stops = self.stops[table]
        end = stops[bisect_right(stops, played)]
        return MoveRun(moves[game.settings.move_at(played) : game.settings.move_at(end - 1) + 1])

    def moves_of(self, table: int) -> list[MoveRun]:
        """Return a table's moves, or none until they have been judged."""
        if not (self.verdict and self.verdict.tables[table].moves):
            return []
        moves = (self._move_from(table, played) for played in self.stops[table])
        return [move for move in moves if move]

    def _all_moves(self) -> list[tuple[tuple[int, int], MoveRun]]:
        """Return the moves at all tables, each after its table and its first row."""
        tables = range(len(self.tables))
        return [((table, move.moves[0].row), move) for table in tables for move in self.moves_of(table)]

    def take_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if self._waiting_jump:
            self.go_to_flagged(self._waiting_jump)
        elif not self._has_moved:
            self.go_to_costly(0)

    # Moving

    def go(self, t: int) -> None:
        """Go to the move that round `t` belongs to or, past the last round, to the end."""
        game = self.session.game
        self.played = game.played if t > game.played else game.settings.rounds_of_move(max(t - 1, 0)).start
        self._has_moved = True

    def run_on(self, moves: int) -> None:
        """Go so many moves on, counting each round that the Finish key played."""
        settings = self.session.game.settings
        self.go(settings.move_starts[min(settings.move_at(self.played) + moves, settings.moves)] + 1)

    def step(self, direction: int) -> None:
        """Go one move on or, with −1, back. From either end of a table, a step leads to the table beside it."""
        stops = self.stops[self.table]
        place = bisect_right(stops, self.played) if direction > 0 else bisect_right(stops, self.played - 1) - 1
        if 0 <= place < len(stops):
            self.played = stops[place]
        elif 0 <= self.table + direction < len(self.tables):
            self.table += direction
            self.played = 0 if direction > 0 else self.session.game.played
        self._has_moved = True

    def go_to_costly(self, place: int) -> None:
        """Go to the costliest move or, from 1 on, to the next costliest, if there are so many."""
        by_price = sorted(self._all_moves(), key=lambda each: -each[1].price)
        costly = [where for where, move in by_price if move.price >= NEGLIGIBLE]
        if place < len(costly):
            self.table, self.played = costly[place]
            self._has_moved = True

    def go_to_flagged(self, direction: int) -> None:
        """Go to the next flagged move, or with −1 the previous, wrapping round. It waits for the verdict."""
        if self.verdict is None:
            self._waiting_jump = direction
            return
        here = (self.table, self.played)
        flagged = [where for where, move in self._all_moves() if move.costliest.grade][::direction]
        ahead = [where for where in flagged if where != here and (where > here) == (direction > 0)]
        self.table, self.played = [*ahead, *flagged, here][0]
        self._has_moved = True


def _stops(game: Game) -> list[int]:
    """Return the rounds played before each move, and then all of them. What the Finish key played is one move."""
    rows = game.move_rows
    if not game.settings.stakes:
        by_finish = game.by == FINISH
        goes_on = by_finish[1:] & by_finish[:-1] & (np.diff(game.pulls["you"]) == 0)  # a retry can finish elsewhere
        rows = np.delete(rows, np.flatnonzero(goes_on) + 1)
    return [*rows.tolist(), game.played]
