"""The widget that shows the board in play, spins its reels and moves its pins."""

from collections.abc import Callable, Iterator, Sequence

from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.timer import Timer

from bandit_tui.game.board.layout import board
from bandit_tui.game.board.model import SECONDS_PER_FRAME, SPIN_FRAMES, BoardState, frames_of_a_count
from bandit_tui.game.session.view import View
from bandit_tui.kit.text import Line, Text
from bandit_tui.kit.ui.canvas import Canvas

_FRAMES_AT_REST = 10  # on a table's last count, before its result


class SpinningCanvas(Canvas):
    frame = SPIN_FRAMES
    _spinner: Timer | None = None

    def redraw_with_reels(self, spin: bool) -> None:
        """Redraw at once and, with `spin`, let the reels run for a moment."""
        self._stop_spinning()
        if spin and self.app.animation_level != "none":
            self.frame = 0
            self._spinner = self.set_interval(SECONDS_PER_FRAME, self._next_frame)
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
        self, state: BoardState, make_view: Callable[[], View], make_notes: Callable[[], Sequence[Text]]
    ) -> None:
        """Call `make_view` and `make_notes` only when drawing, so that a burst of keys costs one view."""
        super().__init__(self._draw_board)
        self.state = state
        self.coach_remark: list[Line] | None = None
        self._make_view = make_view
        self._make_notes = make_notes
        self._view: View | None = None

    def game_changed(self, spin: bool = False) -> None:
        self.state.before = self._view or self.state.before  # a burst of keys leaves no view between its pulls
        self._view = None
        self.redraw_with_reels(spin)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Paint, and then draw whatever the first answer to a key has left as it was."""
        if self.state.is_first_answer:
            self.state.is_first_answer = False
            self.redraw()
        return super().render_lines(crop)

    def _draw_board(self, width: int, height: int) -> list[Line]:
        state = self.state
        state.frame = self.frame
        if self._view is None:
            self._view = self._make_view()
            if state.before and state.before.arms != self._view.arms:  # another table of a set
                state.before = None
            state.is_first_answer = state.before is not None
        return board(self._view, (width, height), state, self._make_notes(), self.coach_remark)


class Count:
    """Shows the pulls of a stake one after another. They have all been played and saved before it starts."""

    def __init__(self, screen: Screen[None], show: Callable[[], object], then: Callable[[], object]) -> None:
        """Call `show` whenever `shown` has changed, and `then` when the count is over."""
        self.shown: int | None = None  # the rounds to show while it runs
        self._screen = screen
        self._show = show
        self._then = then
        self._frames: Iterator[int] = iter(())
        self._timer: Timer | None = None

    def start(self, before: int, after: int, is_last: bool) -> None:
        """Count from one number of rounds played to another."""
        at_rest = [after] * (_FRAMES_AT_REST if is_last else 0)
        self._frames = iter([*frames_of_a_count(before, after), *at_rest])
        self._timer = self._screen.set_interval(SECONDS_PER_FRAME, self._next_frame)
        self._next_frame()

    def skip(self) -> bool:
        """End the count, and tell whether one was running."""
        if self._timer is None:
            return False
        self._timer.stop()
        self._timer = None
        self.shown = None
        self._then()
        return True

    def _next_frame(self) -> None:
        if self._timer is None:
            return
        shown = next(self._frames, None)
        if shown is None:
            self.skip()
        elif shown != self.shown:
            self.shown = shown
            self._show()
