"""Textual's list, made safe against a click that arrives after its row has gone."""

from textual import events
from textual.widgets import OptionList


def clicked_row(options: OptionList, event: events.MouseEvent) -> int | None:
    """Textual 8.2's OptionList raises an IndexError if the row that was drawn there no longer exists."""
    row: int | None = event.style.meta.get("option")
    if row is None or row >= options.option_count or options.options[row].disabled:
        return None
    return row


class GameList(OptionList):
    """A first click selects a row and a second opens it, so that the mouse can reach the other actions."""

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        row = clicked_row(self, event)
        if row is None:
            return
        if row == self.highlighted:
            self.action_select()
        else:
            self.highlighted = row
