"""The command palette, made safe against input that is still on its way when it closes."""

from typing import Any

from textual import events, on
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.command import CommandList, CommandPalette
from textual.message import Message
from textual.widgets import Input

from bandit_tui.ui.widgets.choices import clicked_row


class Menu(CommandPalette):
    BINDINGS = [Binding("pageup", "command_list('first')"), Binding("pagedown", "command_list('last')")]

    def on_mount(self) -> None:
        self.query_one(CommandList).disable_messages(events.Click)  # it crashes on a row that has just gone

    def on_mouse_up(self, event: events.MouseUp) -> None:
        for commands in self.query(CommandList):
            row = clicked_row(commands, event)
            if row is not None:
                commands.highlighted = row
                commands.action_select()

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Textual pops whichever screen is on top, so a double click would close the game beneath as well."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    @on(Input.Changed)
    @on(Input.Submitted)
    @on(CommandList.OptionSelected)
    def _only_while_open(self, event: Message) -> None:
        event.prevent_default(not self.is_active)
