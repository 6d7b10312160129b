"""The coach's remark on the board."""

from functools import partial

from textual.screen import Screen

from bandit_tui.core.progress import Progress
from bandit_tui.game.board.widget import Board
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.kit.text import Line, Span, bold, dim, line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.storage.session import Session

_WAITING = [
    line(bold("Coach: ", "gold"), Span("With my help, this game will not count for your record.", "warn")),
    line("I tell you each move's price: how much worse it was than the best move."),
    line(dim("The advice in “to you” is UCB's, and not mine. Press o to hide us both.")),
]


class Coach:
    def __init__(self, screen: Screen[None], board: Board, game: GameSession) -> None:
        self._screen = screen
        self._board = board
        self._game = game

    def update(self) -> None:
        """Show or hide the coach, and have it judge the last move. Its old remark stays until then."""
        if not self._game.coach_is_on:
            self._show(None)
            return
        self._show(self._board.coach_remark or _WAITING)
        if self._game.live.played:
            self._screen.call_after_refresh(self._think)

    def _think(self) -> None:
        in_background(self._screen, partial(_remark_on_last_move, self._game.session), self._show)

    def _show(self, remark: list[Line] | None) -> None:
        self._board.coach_remark = remark if self._game.coach_is_on else None
        self._board.redraw()


def _remark_on_last_move(session: Session, progress: Progress) -> list[Line]:
    # Imported here, so that a game without the coach starts without them.
    from bandit_tui.game.review.model.move import price_last_move
    from bandit_tui.game.review.words.moves import coach_remark

    return coach_remark(price_last_move(session, progress))
