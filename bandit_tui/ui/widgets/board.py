"""The board that play and replay share: a view of the game, and the reels' spin."""

from collections.abc import Callable, Sequence

from textual.binding import Binding
from textual.timer import Timer

from bandit_tui.core.view import View
from bandit_tui.render.board.cabinets import Hand
from bandit_tui.render.board.layout import board
from bandit_tui.render.board.reels import SPIN_FRAMES
from bandit_tui.render.lines import Line, Text
from bandit_tui.ui.widgets.canvas import Canvas

_FRAME = 0.04

CURVE = Binding("c", "curve", "Curve", show=False, tooltip="Once revealed, switch between pseudo-regret and regret.")


class Board:
    def __init__(self, canvas: Canvas, make_view: Callable[[], View], mode: str = "") -> None:
        self._canvas, self._make_view, self._mode = canvas, make_view, mode
        self._view: View | None = None
        self._with_luck = False
        self._frame = SPIN_FRAMES
        self._spinner: Timer | None = None

    def draw(self, size: tuple[int, int], notes: Sequence[Text], selected: int | None = None) -> list[Line]:
        self._view = self._view or self._make_view()
        return board(self._view, size, Hand(selected, self._frame), notes, self._with_luck, self._mode)

    def changed(self, spin: bool = False) -> None:
        """The numbers change at once; only the reels take their time."""
        self._view, self._frame = None, SPIN_FRAMES
        if self._spinner:
            self._spinner.stop()
        if spin and self._canvas.app.animation_level != "none":
            self._frame, self._spinner = 0, self._canvas.set_interval(_FRAME, self._spin)
        self._canvas.redraw()

    def switch_curve(self) -> None:
        self._with_luck = not self._with_luck
        self._canvas.redraw()

    def _spin(self) -> None:
        self._frame = min(self._frame + 1, SPIN_FRAMES)
        if self._spinner and self._frame == SPIN_FRAMES:
            self._spinner.stop()
        self._canvas.redraw()
