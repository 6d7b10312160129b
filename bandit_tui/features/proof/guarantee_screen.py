"""UCB's guarantee, for one game."""

from textual.app import ComposeResult

from bandit_tui.core.game import Game
from bandit_tui.features.proof.views.guarantee import guarantee_page
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, dim
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Document, Title


class GuaranteeScreen(Page):
    BINDINGS = [PROOF, WATCH]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        self.notation = Notation.of(game.settings)

    def compose_body(self) -> ComposeResult:
        yield Title("Guarantee", dim(f"seed {self.game.settings.seed}"))
        yield Document(self._draw_page)

    def _draw_page(self, width: int, _height: int) -> list[Line]:
        return [[], *guarantee_page(self.game, min(width, 100))]

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF, self.game.settings))

    def action_watch(self) -> None:
        self.request(Open(Place.RACE, self.game.settings))
