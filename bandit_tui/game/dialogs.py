"""The question that is asked before a game's true means are shown."""

from collections.abc import Callable

from textual.binding import Binding

from bandit_tui.kit.ui.dialogs import Dialog


class RevealDialog(Dialog):
    BINDINGS = [
        Binding("y,enter,v", "reveal", "Reveal"),
        Binding("escape", "close", "Keep hidden", key_display="Esc"),
    ]

    def __init__(self, is_in_play: bool, reveal: Callable[[], object]) -> None:
        if is_in_play:
            super().__init__("Reveal the true means of the game in play? It will be marked as revealed.")
        else:
            super().__init__("This game is not finished. Reveal its true means? It will be marked if you play on.")
        self._reveal = reveal

    def action_reveal(self) -> None:
        self.close_and(self._reveal)
