"""The coach's remark on the board."""

from functools import partial

from textual.screen import Screen

from bandit_tui.analysis.progress import Progress
from bandit_tui.play.game_session import GameSession
from bandit_tui.render.lines import Line, bold, dim, line
from bandit_tui.storage.session import Session
from bandit_tui.ui.background import in_background
from bandit_tui.ui.widgets.board import Board

_WAITING = [
    line(bold("Coach: ", "gold"), "After each move I say what it gave away, on what you could see."),
    line(dim("I do not always agree with ▸, which is only UCB's pick. o hides me.")),
]


class Coach:
    def __init__(self, screen: Screen[None], board: Board, game: GameSession) -> None:
        self._screen = screen
        self._board = board
        self._game = game

    def update(self) -> None:
        """After a pull, or when the coach comes or goes. The last remark stays until the next is ready."""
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
    from bandit_tui.analysis.review.move import price_last_move
    from bandit_tui.render.review.reasons import coach_remark

    return coach_remark(price_last_move(session, progress))
