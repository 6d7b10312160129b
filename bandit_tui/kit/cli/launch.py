"""Lets a command ask for the app to be opened, if there is a terminal for it."""

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.kit.ui import terminal
from bandit_tui.kit.ui.requests import Request


def has_terminal() -> bool:
    return terminal.unusable() is None


def require_terminal(instead: str) -> None:
    if reason := terminal.unusable():
        raise BanditError(f"{reason}, so the screen cannot open. Without one, use: {instead}")


class Launch(msgspec.Struct, frozen=True):
    """What a command returns to have the app opened."""

    opening: Request  # asks for the first screen
    player: str | None = None  # None for the login name
    saves: bool = True
