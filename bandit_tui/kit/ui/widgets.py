"""The small widgets that screens share: a title, tabs, and a document that scrolls."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.widgets import Static, Tab, Tabs

from bandit_tui.kit.text import Line, Span, Text, line
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.themes import content_of


class Title(Static):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Title { width: 1fr; height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, title: str, remark: Text = "") -> None:
        super().__init__()
        self._badge = Span(f" {title} ", "brand")
        self._first_remark = remark

    def on_mount(self) -> None:
        self.set_remark(self._first_remark)

    def set_remark(self, remark: Text) -> None:
        self.update(content_of(line(self._badge, "  ", remark)), layout=False)


class ViewTabs(Tabs, can_focus=False):
    """The tabs of a screen's views. They never take the focus, so the screen binds Tab to the next one."""

    def __init__(self, labels: Mapping[str, str], first: str | None = None) -> None:
        self._first = first or next(iter(labels))
        super().__init__(*(Tab(label, id=view) for view, label in labels.items()), active=self._first)
        self.styles.width = sum(len(label) + 2 for label in labels.values()) + 1

    @property
    def view(self) -> str:
        return self.active or self._first


class Document(VerticalScroll):
    BINDINGS = [Binding("j", "scroll_down"), Binding("k", "scroll_up")]

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        """Take the function that draws the lines. It is told the height in view, and may give more lines."""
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
    """A canvas that is as tall as its lines."""

    _height_in_view = 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._height_in_view = container.height
        return len(self.draw(width, container.height))

    def room(self) -> Size:
        return Size(self.size.width, self._height_in_view)
