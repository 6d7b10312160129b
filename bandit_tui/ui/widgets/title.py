"""The first line of a screen."""

from textual.widgets import Static

from bandit_tui.render.lines import Span, Text, line
from bandit_tui.ui.inks import content_of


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
