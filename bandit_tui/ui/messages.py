"""What a screen can ask of the app. Only the app knows which screen answers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from textual.message import Message
from textual.screen import Screen

from bandit_tui.core.game import Game
from bandit_tui.core.settings import Settings
from bandit_tui.play.game_session import GameSession
from bandit_tui.play.new_game import NewGame
from bandit_tui.storage.session import Session

if TYPE_CHECKING:  # a game does not wait for the lab to be imported
    from bandit_tui.analysis.lab.experiment import Lab


class Request(Message):
    pass


class PageRequest(Request):
    """It only asks for a screen to be opened: see `pages.py`."""


class HomeRequested(Request):
    pass


class ContinueRequested(Request):
    """Back to the game that the app holds."""


@dataclass
class RatedRequested(Request):
    daily: bool = False


class OffersRequested(PageRequest):
    pass


class SessionsRequested(PageRequest):
    pass


class RatingRequested(PageRequest):
    pass


@dataclass
class PuzzlesRequested(PageRequest):
    seed: int | None = None
    count: int | None = None


@dataclass
class PlayRequested(Request):
    game: GameSession


@dataclass
class NewGameRequested(Request):
    game: NewGame


@dataclass
class ScenariosRequested(PageRequest):
    pass


@dataclass
class FormRequested(PageRequest):
    pass


@dataclass
class ResumeRequested(Request):
    path: Path


@dataclass
class RetryRequested(Request):
    session: Session
    kept: int  # rounds


@dataclass
class RaceRequested(PageRequest):
    settings: Settings


class GameFinished(Request):
    pass


@dataclass
class ReplayRequested(Request):
    session: Session
    at: int = 0
    revealed: bool = False
    first_attempt: Game | None = None  # looked for on disk if it is not given


@dataclass
class ReviewRequested(Request):
    session: Session
    at: int | None = None  # None opens it at the moves that cost most
    direction: int = 0  # −1 or 1 opens it at the flagged move before or after round `at`
    revealed: bool = False


@dataclass
class GuaranteeRequested(PageRequest):
    game: Game


@dataclass
class ProofRequested(PageRequest):
    settings: Settings | None = None  # None for the proof's own machines
    runs: int | None = None


@dataclass
class CourseRequested(PageRequest):
    seed: int | None = None


@dataclass
class LessonRequested(PageRequest):
    number: int
    seed: int | None = None


@dataclass
class LabRequested(PageRequest):
    lab: "Lab | None" = None  # None for the usual one


@dataclass
class Question(Request):
    """Its answer goes back to the screen that asked."""

    asker: Screen[None]


@dataclass
class RevealRequested(Question):
    """The app asks first, and notes it if this reveals the game in play."""

    session: Session
    then: Callable[[], object]


@dataclass
class FinishQuestion(Question):
    machine: int
    rounds: int
    then: Callable[[], object]


@dataclass
class RoundQuestion(Question):
    first: int
    last: int
    then: Callable[[int], object]


@dataclass
class Notice(Request):
    text: str
    repeat_at_exit: bool = False


@dataclass
class PrintAtExit(Request):
    lines: tuple[str, ...]
