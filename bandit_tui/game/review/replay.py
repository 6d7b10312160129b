"""A stored game, at any round."""

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.game.board.widget import Board
from bandit_tui.game.requests import RetryRequested, RevealRequested, ReviewRequested
from bandit_tui.game.review.stepping import SteppingPage
from bandit_tui.game.session.view import View, Visibility, view_of
from bandit_tui.game.session.words import game_label
from bandit_tui.kit.charts.axes import scrubber
from bandit_tui.kit.text import Line, Span
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import CURVE, FLAGGED_KEYS, GO_TO_KEYS, STEP_KEYS
from bandit_tui.storage.session import Session


class ReplayScreen(SteppingPage):
    BINDINGS = [
        *STEP_KEYS,
        Binding("b", "retry", "Retry", tooltip="Play on from here, as a new session. This one stays as it is."),
        Binding("e", "review", "Review", tooltip="The moves that cost most, and why."),
        *GO_TO_KEYS,
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means."),
        *FLAGGED_KEYS,
        CURVE,
    ]

    def __init__(self, session: Session, first_attempt: Game | None, at: int = 0, revealed: bool = False) -> None:
        super().__init__(session, at)
        self.first_attempt = first_attempt
        self.hints = session.game.finished or not session.header.no_hints
        self.visibility = Visibility(session.header.show)
        if revealed or session.game.finished:
            self.visibility.reveal()
        self.board = Board(self._view, self._notes, mode="Replay")
        self.board.game_label = game_label(session.header)
        self.scrubber = Canvas(self._draw_scrubber, id="scrubber")

    def compose_body(self) -> ComposeResult:
        yield self.board
        yield self.scrubber

    def _view(self) -> View:
        return view_of(self.session.game.prefix(self.t), self.visibility.level, self.first_attempt, self.hints)

    def _notes(self) -> list[Span]:
        if self.session.notice is None:
            return []
        return [Span(self.session.notice, "gold")]

    def _draw_scrubber(self, width: int, _height: int) -> list[Line]:
        return [scrubber(self.t, self.last, width, self.playback)]

    def moved(self, before: int) -> None:
        self.board.game_changed(spin=self.t == before + 1 and self.playback.leisurely)
        self.scrubber.redraw()

    def playback_changed(self) -> None:
        self.scrubber.redraw()

    def action_curve(self) -> None:
        self.board.switch_curve()

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session, revealed=self.visibility.was_revealed))

    def action_flagged(self, direction: int) -> None:
        self.request(ReviewRequested(self.session, self.t, direction, self.visibility.was_revealed))

    def action_retry(self) -> None:
        self.request(RetryRequested(self.session, kept=self.t))

    def action_reveal(self) -> None:
        if self.visibility.is_revealed:
            self.visibility.hide()
            self.board.game_changed()
        elif self.visibility.was_revealed:
            self._reveal()
        else:
            self.request(RevealRequested(self, self.session, self._reveal))

    def _reveal(self) -> None:
        self.visibility.reveal()
        self.board.game_changed()
