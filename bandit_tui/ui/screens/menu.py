"""The command palette, made safe against input that is still on its way when it closes."""

from typing import Any

from textual import on
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.command import CommandPalette
from textual.widgets import Input


class Menu(CommandPalette):
    # Textual's own paging crashes in a list that has no room.
    BINDINGS = [Binding("pageup", "command_list('first')"), Binding("pagedown", "command_list('last')")]

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Textual pops whichever screen is on top, so a double click would close the game beneath as well."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    @on(Input.Changed)
    def _search_only_while_open(self, event: Input.Changed) -> None:
        event.prevent_default(not self.is_active)
