"""The widget that shows the board in play and in a review, and spins its reels."""

from collections.abc import Callable, Sequence

from textual.timer import Timer

from bandit_tui.game.board.layout import board
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.session.view import View
from bandit_tui.kit.text import Line, Span, Text
from bandit_tui.kit.ui.canvas import Canvas

_SECONDS_PER_FRAME = 0.04


class SpinningCanvas(Canvas):
    frame = SPIN_FRAMES
    _spinner: Timer | None = None

    def redraw_with_reels(self, spin: bool) -> None:
        """Redraw at once and, with `spin`, let the reels run for a moment."""
        self._stop_spinning()
        if spin and self.app.animation_level != "none":
            self.frame = 0
            self._spinner = self.set_interval(_SECONDS_PER_FRAME, self._next_frame)
        self.redraw()

    def _next_frame(self) -> None:
        self.frame += 1
        if self.frame >= SPIN_FRAMES:
            self._stop_spinning()
        self.redraw()

    def _stop_spinning(self) -> None:
        self.frame = SPIN_FRAMES
        if self._spinner:
            self._spinner.stop()


class Board(SpinningCanvas):
    def __init__(
        self, make_view: Callable[[], View], make_notes: Callable[[], Sequence[Text]], game_label: Span
    ) -> None:
        """Call `make_view` and `make_notes` only when drawing, so that a burst of keys costs one view."""
        super().__init__(self._draw_board)
        self.selected: int | None = None
        self.with_tips = False
        self.game_label = game_label
        self.coach_remark: list[Line] | None = None
        self._make_view = make_view
        self._make_notes = make_notes
        self._view: View | None = None
        self.with_luck = False

    def game_changed(self, spin: bool = False) -> None:
        self._view = None
        self.redraw_with_reels(spin)

    def switch_curve(self) -> None:
        self.with_luck = not self.with_luck
        self.redraw()

    def _draw_board(self, width: int, height: int) -> list[Line]:
        if self._view is None:
            self._view = self._make_view()
        state = BoardState(self.selected, self.frame, self.with_luck, self.with_tips, self.game_label)
        return board(self._view, (width, height), state, self._make_notes(), self.coach_remark)
