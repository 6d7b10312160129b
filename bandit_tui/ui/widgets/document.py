"""Drawn lines that may be longer than the screen."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.geometry import Size

from bandit_tui.render.lines import Line
from bandit_tui.ui.widgets.canvas import Canvas


class Document(VerticalScroll):
    BINDINGS = [Binding("j", "scroll_down"), Binding("k", "scroll_up")]

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        """`draw` is told the height that is in view, and may give more lines than that."""
        super().__init__()
        self._sheet = Sheet(draw)

    def compose(self) -> ComposeResult:
        yield self._sheet

    def redraw(self, from_the_top: bool = False) -> None:
        if from_the_top:
            self.scroll_home(animate=False)
        self._sheet.refresh(layout=True)
        self._sheet.redraw()

    def on_resize(self) -> None:
        self._sheet.redraw()


class Sheet(Canvas):
    """As tall as its lines."""

    _height_in_view = 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._height_in_view = container.height
        return len(self.draw(width, container.height))

    def room(self) -> Size:
        return Size(self.size.width, self._height_in_view)
