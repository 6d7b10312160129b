"""The help screen."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.game.help.views import help_page
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, dim
from bandit_tui.kit.ui.keys import key_name
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.widgets import Document, Title


class HelpScreen(Page):
    def __init__(self, notation: Notation, keys: Sequence[Binding], hints: bool) -> None:
        """Take the notation, the keys and the level of hints from the screen that asked for help."""
        super().__init__()
        self.notation = notation
        self.hints = hints
        self._keys = [(key_name(binding), binding.tooltip) for binding in keys]

    def compose_body(self) -> ComposeResult:
        yield Title("Help", dim("↑ ↓ scroll"))
        yield Document(self._draw_page)

    def _draw_page(self, width: int, _height: int) -> list[Line]:
        return help_page(self.notation, self._keys, self.hints, width)
