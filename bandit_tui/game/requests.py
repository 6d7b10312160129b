"""What a screen can ask of the app about a game."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from textual.screen import Screen

from bandit_tui.core.game import Game
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.kit.ui.requests import Request
from bandit_tui.storage.session import Session


@dataclass
class PlayRequested(Request):
    """Asks to play a game that has been dealt or reopened."""

    game: GameSession


@dataclass
class NewGameRequested(Request):
    """Asks to deal a game and play it."""

    game: NewGame


class ContinueRequested(Request):
    """Asks for the game that the app holds: its board, or its result if it is over."""


@dataclass
class ResumeRequested(Request):
    """Asks to go on with a stored game."""

    path: Path


@dataclass
class RetryRequested(Request):
    """Asks to play a game again, from the position after its first `kept` rounds."""

    session: Session
    kept: int


@dataclass
class ReviewRequested(Request):
    """Asks to look back at a game."""

    session: Session
    at: int | None = None  # the round; None for the move that cost most
    revealed: bool = False  # whether the person has agreed to see what would spoil a game
    first_attempt: Game | None = None  # looked for on disk if it is not given


@dataclass
class RevealRequested(Request):
    """Asks the person whether to reveal a game's true means, and calls `then` if they agree."""

    asker: Screen[None]
    session: Session
    then: Callable[[], object]


@dataclass
class NextTableRequested(Request):
    """Asks to go on from a table's result: to the set's next table, or to the result of the whole set."""

    table: int  # the one that is being left, so that a second key skips nothing
