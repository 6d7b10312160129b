"""Short questions and messages over a screen."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Input, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import check_whole
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import printable
from bandit_tui.kit.text import Line
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import buttons
from bandit_tui.kit.ui.requests import Ask

_LONGEST_TEXT = 600


class Dialog(ModalScreen[None]):
    BINDINGS = [Binding("escape,enter,space", "close", "OK", key_display="Enter"), Binding("q", "app.quit")]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = printable(text)[:_LONGEST_TEXT]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Content(self.text))
            yield from self.compose_fields()
            yield Canvas(self._draw_buttons)

    def compose_fields(self) -> ComposeResult:
        return ()

    def action_close(self) -> None:
        self.close_and(lambda: None)

    def close_and(self, then: Callable[[], object]) -> None:
        if self.is_active:  # a second key may have been on its way
            self.dismiss()
            then()

    def _draw_buttons(self, _width: int, _height: int) -> list[Line]:
        keys = [binding for binding in type(self).BINDINGS if isinstance(binding, Binding) and binding.description]
        return [buttons(keys, between="    ")]


class RoundDialog(Dialog):
    BINDINGS = [
        Binding("enter", "submit", "Go", key_display="Enter", priority=True),
        Binding("escape", "close", "Back", key_display="Esc"),
    ]

    def __init__(self, first: int, last: int, go: Callable[[int], object]) -> None:
        super().__init__(f"Go to which round, from {first} to {last:,}?")
        self._first = first
        self._last = last
        self._go = go

    def compose_fields(self) -> ComposeResult:
        yield Input(compact=True, restrict=r"[\d,]{0,9}")

    def action_submit(self) -> None:
        # Through the field's own queue, so that every digit typed before Enter has arrived.
        field = self.query_one(Input)
        field.call_later(self._submit, field)

    def _submit(self, field: Input) -> None:
        if not self.is_active:
            return
        try:
            t = parse_whole("the round", field.value)
            check_whole("the round", t, self._first, self._last)
        except BanditError as error:
            self.query_one(Static).update(Content(str(error).capitalize() + "."))
        else:
            self.dismiss()
            self._go(t)


def ask_for_round(asker: Screen[None], first: int, last: int, go: Callable[[int], object]) -> None:
    asker.app.post_message(Ask(asker, RoundDialog(first, last, go)))
