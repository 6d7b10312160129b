"""Greedy against UCB, in many long games at once."""

from bandit_tui.core.settings import Settings
from bandit_tui.ui.screens.page import Page


class RaceScreen(Page):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
