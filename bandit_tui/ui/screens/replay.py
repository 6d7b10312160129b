"""A stored game, at any round."""

from textual.binding import Binding

from bandit_tui.core.game import Game, Show
from bandit_tui.core.view import view_of
from bandit_tui.render.lines import Line, Span
from bandit_tui.render.scrubber import scrubber
from bandit_tui.storage.session import Session
from bandit_tui.ui.screens.stepping import GO_TO_KEYS, STEP_KEYS, SteppingScreen
from bandit_tui.ui.widgets.board import CURVE, Board


class ReplayScreen(SteppingScreen):
    BINDINGS = [
        *STEP_KEYS,
        Binding("b", "retry", "Retry", tooltip="Play on from here, as a new session. This one stays as it is."),
        Binding("e", "review", "Review", tooltip="Luck or skill? Every move judged."),
        *GO_TO_KEYS,
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means."),
        Binding(
            "right_square_bracket",
            "review(1)",
            "Flagged",
            key_display="[ ]",
            tooltip="Review the previous or next flagged move.",
        ),
        Binding("left_square_bracket", "review(-1)"),
        CURVE,
    ]

    def __init__(self, session: Session, ghost: Game | None, at: int = 0, revealed: bool = False) -> None:
        super().__init__(session, at)
        self.revealed = revealed or session.game.finished or session.header.show == "all"
        self.show: Show = "all" if self.revealed else session.header.show
        self.board = Board(self.canvas, lambda: view_of(session.game.prefix(self.t), self.show, ghost), "Replay")

    def body(self, width: int, height: int) -> list[Line]:
        notes = [Span(self.session.notice, "gold")] if self.session.notice else []
        track = scrubber(self.t, self.last, width, self.pace.running, self.pace.speed)
        return [*self.board.draw((width, height - 1), notes), track]

    def moved(self, before: int) -> None:
        self.board.changed(spin=self.t == before + 1 and self.pace.leisurely)

    def action_curve(self) -> None:
        self.board.switch_curve()

    def action_review(self, direction: int = 0) -> None:
        self.app.review(self.session, self.t, direction, self.revealed)

    def action_retry(self) -> None:
        self.app.retry(self.session, self.t)

    def action_reveal(self) -> None:
        if self.show == "all":
            self.show = self.session.header.unrevealed
            self.board.changed()
        elif self.revealed:
            self._reveal()
        else:
            self.app.confirm_reveal(self.session, self._reveal)

    def _reveal(self) -> None:
        self.show, self.revealed = "all", True
        self.board.changed()
