"""A value between two arrows that turn it."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from bandit_tui.kit.text import Span
from bandit_tui.kit.ui.themes import content_of


class Dial(Static):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Dial { width: auto; height: 1; margin-left: 1; }"

    @dataclass
    class Turned(Message):
        name: str
        steps: int  # 0 for a click on the value, which only chooses the dial

    def show(self, reading: str, is_chosen: bool) -> None:
        value = Span(reading, "you bold reverse" if is_chosen else "you")
        content = content_of([Span("‹", "key"), value, Span("›", "key")])
        resized = not isinstance(self.content, Content) or self.content.cell_length != content.cell_length
        self.update(content, layout=resized)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        arrows = {0: -1, self.size.width - 1: 1}
        self.post_message(self.Turned(self.name or "", arrows.get(event.x, 0)))
