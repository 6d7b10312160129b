"""A screen that is built around a list, and a list that is safe against a click on a row that has gone."""

from textual import events
from textual.widgets import OptionList

from bandit_tui.kit.ui.page import Page


class ListPage(Page):
    """The list has its own keys. These actions are for the key bar, the menu, and j and k."""

    def __init__(self, choices: OptionList) -> None:
        super().__init__()
        self.choices = choices

    def action_next(self) -> None:
        self.choices.action_cursor_down()

    def action_previous(self) -> None:
        self.choices.action_cursor_up()

    def action_choose(self) -> None:
        self.choices.action_select()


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
