"""The end of a game."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.view import view_of
from bandit_tui.play.game_session import GameSession
from bandit_tui.render.board.status import score_line
from bandit_tui.render.lines import Line, indent
from bandit_tui.render.notation import Notation
from bandit_tui.render.outcome import end_page
from bandit_tui.render.saving import save_notes
from bandit_tui.ui.keys import WATCH
from bandit_tui.ui.messages import (
    GuaranteeRequested,
    LongRaceRequested,
    ReplayRequested,
    RetryRequested,
    ReviewRequested,
)
from bandit_tui.ui.screens.page import Page
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.document import Document


class EndScreen(Page):
    """It binds none of the pull keys, which may still be held."""

    BINDINGS = [
        Binding("escape", "board", "Final board", key_display="Esc", tooltip="Back to the board, at its last round."),
        Binding("e", "review", "Review", show=False, tooltip="Luck or skill? Every move judged."),
        Binding("r", "replay", "Replay", show=False, tooltip="Step through the game, and retry from any round."),
        Binding("a", "again", "Again", show=False, tooltip="The same game once more."),
        Binding("g", "guarantee", "Guarantee", show=False, tooltip="UCB's guarantee, with this game's numbers."),
        replace(WATCH, show=False),
    ]

    def __init__(self, game: GameSession) -> None:
        super().__init__()
        self.game = game
        self.session = game.session
        self.notation = Notation.of(game.settings)
        self.view = view_of(self.session.game, "all", game.first_attempt)

    def compose_body(self) -> ComposeResult:
        yield Canvas(self._draw_title, id="title")
        yield Document(self._draw_page)

    def _draw_title(self, width: int, _height: int) -> list[Line]:
        return indent([score_line(self.view, width - 2)])

    def _draw_page(self, width: int, height: int) -> list[Line]:
        notes = [[note] for note in save_notes(self.game.save_status)]
        return end_page(self.session.game, self.view, (width, height), self.session.command_line, notes)

    def action_board(self) -> None:
        self.request(ReplayRequested(self.session, self.session.game.played, first_attempt=self.game.first_attempt))

    def action_replay(self) -> None:
        self.request(ReplayRequested(self.session, first_attempt=self.game.first_attempt))

    def action_review(self) -> None:
        self.request(ReviewRequested(self.session))

    def action_again(self) -> None:
        self.request(RetryRequested(self.session, kept=0))

    def action_watch(self) -> None:
        self.request(LongRaceRequested(self.game.settings))

    def action_guarantee(self) -> None:
        self.request(GuaranteeRequested(self.session.game))
