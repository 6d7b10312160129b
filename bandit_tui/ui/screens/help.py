"""The help screen."""

from bandit_tui.render.help import help_page
from bandit_tui.render.lines import Line, dim
from bandit_tui.ui.screens.page import EVERYWHERE, Page, ScrollingPage, title_line
from bandit_tui.ui.widgets.keybar import key_name


class HelpScreen(ScrollingPage):
    def __init__(self, about: Page) -> None:
        super().__init__()
        self.notation = about.notation
        own = about.own_keys()
        shared = [binding for binding in EVERYWHERE if binding.key not in {b.key for b in own}]
        self._keys = [(key_name(binding), binding.tooltip) for binding in (*own, *shared)]

    def heading(self, width: int) -> Line:
        return title_line("Help", [dim("↑ ↓ scroll")], [], width)

    def content(self, width: int, height: int) -> list[Line]:
        return help_page(self.notation, self._keys, width)
