"""Short questions and messages over a screen."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import check_whole
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import counted, printable
from bandit_tui.render.lines import Line
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.key_bar import buttons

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


class RevealDialog(Dialog):
    BINDINGS = [
        Binding("y,enter,v", "reveal", "Reveal"),
        Binding("escape,n", "close", "Keep hidden", key_display="Esc"),
    ]

    def __init__(self, is_in_play: bool, reveal: Callable[[], object]) -> None:
        if is_in_play:
            super().__init__("Reveal the true means of the game in play? It will be marked as revealed.")
        else:
            super().__init__("This game is not finished. Reveal its true means? It will be marked if you play on.")
        self._reveal = reveal

    def action_reveal(self) -> None:
        self.close_and(self._reveal)


class FinishDialog(Dialog):
    BINDINGS = [Binding("y", "finish", "Finish"), Binding("escape,n", "close", "Play on", key_display="Esc")]

    def __init__(self, machine: int, rounds: int, finish: Callable[[], object]) -> None:
        left = counted(rounds, "remaining round")
        super().__init__(f"Pull machine {machine + 1} for the {left}? This game is rated, and that cannot be undone.")
        self._finish = finish

    def action_finish(self) -> None:
        self.close_and(self._finish)


class EndPlayDialog(Dialog):
    BINDINGS = [Binding("y", "end", "End play"), Binding("escape,n", "close", "Play on", key_display="Esc")]

    def __init__(self, still_playing: int, end: Callable[[], object]) -> None:
        super().__init__(f"End play? No one can join or pull after that. Games still unfinished: {still_playing}.")
        self._end = end

    def action_end(self) -> None:
        self.close_and(self._end)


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
