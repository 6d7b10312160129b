"""The screen of a student who can only wait, or whose game cannot go on."""

from typing import Self

from textual.app import ComposeResult

from bandit_tui.core.game import Game
from bandit_tui.core.text import counted
from bandit_tui.game.review.words.verdict import headline
from bandit_tui.kit.layout import centred, padded, paragraphs
from bandit_tui.kit.text import Line, Text
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.widgets import Title

_WAIT = "Your review and the true means will appear when your lecturer ends play, since others have the same means."


class WaitingScreen(Page):
    def __init__(self, words: list[Text]) -> None:
        super().__init__()
        self._words = words

    @classmethod
    def after(cls, game: Game) -> Self:
        if game.finished:
            return cls([headline(game), " ", _WAIT])
        return cls(
            [f"Your lecturer has ended play. You had played {counted(game.played, 'round')}. Your game is saved."]
        )

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui")
        yield Canvas(self._draw_words, id="picture")

    def _draw_words(self, width: int, height: int) -> list[Line]:
        lines = centred(paragraphs(self._words, width - 4), width)
        return [*padded([], (height - len(lines)) // 2), *lines]
