"""One person's way through a stored game: where they stand in it, and what they may see."""

from bandit_tui.core.game import Game
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.view import View, Visibility, view_of
from bandit_tui.storage.session import Session

LEADING_RUNS = 3  # that the review explains


class Review:
    """A stored game at round `t`. The board is as it stood after that round, and the move on show is that round's."""

    def __init__(
        self, session: Session, first_attempt: Game | None = None, at: int | None = None, revealed: bool = False
    ) -> None:
        """Start at round `at` or, without it, at the costliest move once the verdict is in."""
        self.session = session
        self.first_attempt = first_attempt
        self.verdict = Verdict(session)
        self.t = at or 0
        self.visibility = Visibility(session.header.show)
        if revealed or not session.hides_means:
            self.visibility.reveal()
        self._has_moved = at is not None
        self._waiting_jump = 0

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
        hints = self.session.game.finished or self.session.shows_advice
        return view_of(self.session.game.prefix(self.t), self.visibility.level, self.first_attempt, hints)

    def take_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if self._waiting_jump:
            self.go_to_flagged(self._waiting_jump)
        elif verdict.runs and not self._has_moved:
            self.t = verdict.runs[0].costliest.row + 1

    def go(self, t: int) -> None:
        self.t = min(max(t, 0), self.last)
        self._has_moved = True

    def go_to_costly(self, place: int) -> None:
        """Go to the costliest move of the run at this place, counted from 0, if there are so many."""
        if place < len(self.verdict.runs):
            self.go(self.verdict.runs[place].costliest.row + 1)

    def go_to_flagged(self, direction: int) -> None:
        """Go to the next flagged move, or with −1 the previous, wrapping round. It waits for the verdict."""
        if not self.verdict.is_complete:
            self._waiting_jump = direction
            return
        start = self.t if self._has_moved else 0
        flagged = self.verdict.flagged_rounds[::direction]
        ahead = [t for t in flagged if (t - start) * direction > 0]
        self.go([*ahead, *flagged, self.t][0])
