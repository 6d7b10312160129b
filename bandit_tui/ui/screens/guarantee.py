"""UCB's guarantee, for one game."""

from textual.app import ComposeResult

from bandit_tui.core.game import Game
from bandit_tui.render.guarantee import guarantee_page
from bandit_tui.render.lines import Line, dim
from bandit_tui.render.notation import Notation
from bandit_tui.ui.keys import PROOF, WATCH
from bandit_tui.ui.messages import ProofRequested, RaceRequested
from bandit_tui.ui.screens.page import Page
from bandit_tui.ui.widgets.document import Document
from bandit_tui.ui.widgets.title import Title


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
        self.request(ProofRequested(self.game.settings))

    def action_watch(self) -> None:
        self.request(RaceRequested(self.game.settings))
