"""A screen whose heart is a list."""

from textual.widgets import OptionList

from bandit_tui.ui.screens.page import Page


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
