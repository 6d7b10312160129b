"""How much of a game is on show, and how much has been."""

from bandit_tui.core.game import SHOW_LEVELS, Show


class Visibility:
    def __init__(self, usual: Show, was_revealed: bool = False) -> None:
        """`usual` is the game's `--show` level."""
        self.level = usual
        self.was_revealed = was_revealed or usual == "all"
        self._when_hidden: Show = "open" if usual == "all" else usual
        self._most_shown = usual

    @property
    def is_revealed(self) -> bool:
        return self.level == "all"

    def reveal(self) -> None:
        self.level = "all"
        self.note_shown("all")

    def hide(self) -> None:
        self.level = self._when_hidden

    def note_shown(self, level: Show) -> None:
        """Also for what was seen elsewhere, such as in a review."""
        self._most_shown = max(self._most_shown, level, key=SHOW_LEVELS.index)
        if level == "all":
            self.was_revealed = True

    def end_round(self) -> Show:
        """The most revealing level since the last round, which is what this round records."""
        most_shown = self._most_shown
        self._most_shown = self.level
        return most_shown
