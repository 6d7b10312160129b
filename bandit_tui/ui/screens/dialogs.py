"""Short questions and messages over a screen."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import check_whole
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import printable
from bandit_tui.render.lines import Line, button, joined
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.keybar import key_name


class Dialog(ModalScreen[int | None]):
    """Its result is None if it is turned down."""

    BINDINGS = [Binding("escape,enter,space", "close", "OK", key_display="Enter"), Binding("q", "app.quit")]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = printable(text)[:600]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Content(self.text))
            yield from self.fields()
            yield Canvas(self._buttons)

    def fields(self) -> ComposeResult:
        return ()

    def action_close(self, answer: int | None = None) -> None:
        if self.is_active:  # a second key may have been on its way
            self.dismiss(answer)

    def _buttons(self, _width: int, _height: int) -> list[Line]:
        keys = (b for b in type(self).BINDINGS if isinstance(b, Binding) and b.description)
        return [joined((button(key_name(b), b.description, b.action) for b in keys), "    ")]


class Confirm(Dialog):
    BINDINGS = [
        Binding("y,enter,v", "close(1)", "Reveal"),
        Binding("escape,n", "close", "Keep hidden", key_display="Esc"),
    ]


class GoTo(Dialog):
    BINDINGS = [
        Binding("enter", "submit", "Go", key_display="Enter", priority=True),
        Binding("escape", "close", "Back", key_display="Esc"),
    ]

    def __init__(self, first: int, last: int) -> None:
        super().__init__(f"Go to which round, from {first} to {last:,}?")
        self._range = first, last

    def fields(self) -> ComposeResult:
        yield Input(compact=True, restrict=r"[\d,]{0,9}")

    def action_submit(self) -> None:
        # Through the field's own queue, so that every digit typed before Enter has arrived.
        for field in self.query(Input):
            field.call_later(self._submit, field)

    def _submit(self, field: Input) -> None:
        try:
            t = parse_whole("the round", field.value.replace(",", ""))
            check_whole("the round", t, *self._range)
        except BanditError as error:
            self.query_one(Static).update(Content(str(error).capitalize() + "."))
        else:
            self.action_close(t)
