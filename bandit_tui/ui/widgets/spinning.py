"""A canvas whose reels can spin."""

from textual.timer import Timer

from bandit_tui.render.board.reels import SPIN_FRAMES
from bandit_tui.ui.widgets.canvas import Canvas

_SECONDS_PER_FRAME = 0.04


class SpinningCanvas(Canvas):
    frame = SPIN_FRAMES
    _spinner: Timer | None = None

    def redraw_with_reels(self, spin: bool) -> None:
        """The numbers change at once; only the reels take their time."""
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
