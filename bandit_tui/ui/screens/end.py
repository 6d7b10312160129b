"""The end of a game, and UCB's guarantee for it."""

from dataclasses import replace

from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.core.view import view_of
from bandit_tui.play.game_session import Seat
from bandit_tui.render.board.status import score_line
from bandit_tui.render.guarantee import guarantee_page
from bandit_tui.render.lines import Line, Span, dim, line
from bandit_tui.render.notation import Notation
from bandit_tui.render.outcome import end_page
from bandit_tui.ui.screens.page import ScrollingPage, title_line

WATCH = Binding("w", "watch", "Watch", tooltip="Watch 10,000 rounds on these machines: Thompson against UCB.")


class EndScreen(ScrollingPage):
    """It binds none of the pull keys, which may still be held."""

    BINDINGS = [
        Binding("escape", "board", "Final board", key_display="Esc", tooltip="Back to the board, at its last round."),
        Binding("e", "review", "Review", show=False, tooltip="Luck or skill? Every move judged."),
        Binding("r", "replay", "Replay", show=False, tooltip="Step through the game, and retry from any round."),
        Binding("a", "again", "Again", show=False, tooltip="The same game once more."),
        Binding("g", "guarantee", "Guarantee", show=False, tooltip="UCB's guarantee, with this game's numbers."),
        replace(WATCH, show=False),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat, self.session = seat, seat.session
        self.notation = Notation.of(seat.live.settings)
        self.view = view_of(self.session.game, "all", seat.ghost)

    def heading(self, width: int) -> Line:
        return line(" ", score_line(self.view, width - 2))

    def content(self, width: int, height: int) -> list[Line]:
        trouble = self.seat.recorder.trouble if self.seat.recorder else None
        notes = [[Span(f"Not wholly saved: {trouble}.", "bad")]] if trouble else []
        return end_page(self.session.game, self.view, (width, height), self.session.command_line, notes)

    def action_board(self) -> None:
        self.app.replay(self.session, self.seat.ghost, at=self.session.game.played)

    def action_replay(self) -> None:
        self.app.replay(self.session, self.seat.ghost)

    def action_review(self) -> None:
        self.app.review(self.session)

    def action_again(self) -> None:
        self.app.retry(self.session, 0)

    def action_watch(self) -> None:
        self.app.watch_long_game(self.session.game.settings)

    def action_guarantee(self) -> None:
        self.app.guarantee(self.session.game)


class GuaranteeScreen(ScrollingPage):
    BINDINGS = [WATCH]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.notation = game, Notation.of(game.settings)

    def heading(self, width: int) -> Line:
        return title_line("Guarantee", [dim(f"seed {self.game.settings.seed}")], [], width)

    def content(self, width: int, height: int) -> list[Line]:
        return [[], *guarantee_page(self.game, min(width, 100))]

    def action_watch(self) -> None:
        self.app.watch_long_game(self.game.settings)
