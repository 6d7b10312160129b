"""One person's way through a stored game: where they stand in it, and what they may see."""

from bandit_tui.core.game import Game
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.view import View, Visibility, view_of
from bandit_tui.storage.session import Session

LEADING_RUNS = 3  # that the review explains


class Review:
    """A stored game at round `t`. The board is as it stood after that round, and the move on show is that round's."""

    def __init__(
        self, whole: Session, first_attempt: Game | None = None, at: int | None = None, revealed: bool = False
    ) -> None:
        """Start at round `at` or, without it, at the costliest move once the verdict is in."""
        self.whole = whole  # the game, or the set
        self.tables = [table for table in whole.tables if table.game.played] or [whole]
        self.table = 0
        self.first_attempt = first_attempt
        self.whole_verdict: Verdict | None = None
        self.t = at or 0
        self.visibility = Visibility(whole.header.show)
        if revealed or not any(table.hides_means for table in self.tables):
            self.visibility.reveal()
        self._has_moved = at is not None
        self._waiting_jump = 0

    @property
    def session(self) -> Session:
        """The game on show."""
        return self.tables[self.table]

    @property
    def verdict(self) -> Verdict:
        """The verdict on the game on show."""
        return self.whole_verdict.tables[self.table] if self.whole_verdict else Verdict(self.session)

    @property
    def costliest(self) -> list[tuple[int, int]]:
        """The table and the round of each run of costly moves, the costliest first."""
        verdicts = self.whole_verdict.tables if self.whole_verdict else ()
        runs = [(run.price, table, run.costliest.row + 1) for table, each in enumerate(verdicts) for run in each.runs]
        return [(table, t) for _, table, t in sorted(runs, key=lambda run: -run[0])]

    @property
    def last(self) -> int:
        return self.session.game.played

    @property
    def row(self) -> int:
        """The move on show, counted from 0."""
        return max(self.t - 1, 0)

    @property
    def may_be_judged(self) -> bool:
        """Whether prices and pseudo-regret may be shown. They would spoil a game that still hides its means."""
        return self.visibility.was_revealed and self.last > 0

    def board(self) -> View:
        hints = self.session.shows_advice or (self.session.game.finished and not self.session.game.settings.stakes)
        return view_of(self.session.game.prefix(self.t), self.visibility.level, self.first_attempt, hints)

    def take_verdict(self, verdict: Verdict) -> None:
        self.whole_verdict = verdict
        if self._waiting_jump:
            self.go_to_flagged(self._waiting_jump)
        elif not self._has_moved:
            self.go_to_costly(0)
            self._has_moved = False

    def go(self, t: int) -> None:
        """Go to the end of the move that round `t` belongs to."""
        t = min(max(t, 0), self.last)
        self.t = min(self.session.game.settings.rounds_of_move(t - 1).stop, self.last) if t else 0
        self._has_moved = True

    def step(self, moves: int) -> None:
        """Go so many moves on or back. From either end of a table, a step leads to the table beside it."""
        if moves > 0 and self.t == self.last and self.table + 1 < len(self.tables):
            self.table += 1
            self.go(0)
        elif moves < 0 and self.t == 0 and self.table > 0:
            self.table -= 1
            self.go(self.last)
        else:
            settings = self.session.game.settings
            move = min(max(settings.move_at(self.t) + moves, 0), settings.moves)
            self.go(settings.move_starts[move])

    def go_to_costly(self, place: int) -> None:
        """Go to the run of costly moves at this place, counted from 0, if there are so many."""
        if place < len(self.costliest):
            self.table, t = self.costliest[place]
            self.go(t)

    def go_to_flagged(self, direction: int) -> None:
        """Go to the next flagged move, or with −1 the previous, wrapping round. It waits for the verdict."""
        if self.whole_verdict is None:
            self._waiting_jump = direction
            return
        here = (0, 0)
        if self._has_moved:
            here = (self.table, self.session.game.settings.rounds_of_move(self.row).start + 1 if self.t else 0)
        flagged = [(table, t) for table, each in enumerate(self.whole_verdict.tables) for t in each.flagged_rounds]
        ahead = [place for place in flagged[::direction] if place != here and (place > here) == (direction > 0)]
        self.table, t = [*ahead, *flagged[::direction], (self.table, self.t)][0]
        self.go(t)
