"""The proof of UCB's guarantee, as a picture."""

from bandit_tui.core.settings import Settings
from bandit_tui.ui.screens.page import Page


class ProofScreen(Page):
    def __init__(self, settings: Settings | None, runs: int | None) -> None:
        super().__init__()
