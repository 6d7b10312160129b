"""What any screen can ask of the app. Only the app knows which screen answers."""

from dataclasses import dataclass
from enum import Enum, auto

from textual.message import Message
from textual.screen import Screen


class Place(Enum):
    """Everywhere that a person can go. `app/app.py` says what opens each."""

    HOME = auto()
    NEW_GAME = auto()
    TOUGHEST_RIVAL = auto()
    SCENARIOS = auto()
    OWN_GAME = auto()
    YOUR_GAMES = auto()
    DAILY = auto()
    RATED_GAME = auto()
    RATING = auto()
    PUZZLES = auto()
    COURSE = auto()
    LESSON = auto()
    SUMMARY = auto()
    LONG_RUN = auto()
    LAB = auto()
    PROOF = auto()


class Request(Message):
    """A message that the app answers."""


class Open(Request):
    """Asks to go to a place. The arguments are passed to what opens it."""

    def __init__(self, place: Place, *arguments: object) -> None:
        super().__init__()
        self.place = place
        self.arguments = arguments


@dataclass
class StartOver(Request):
    """Asks to show a screen in place of all that are open."""

    screen: Screen[None]


@dataclass
class Ask(Request):
    """Asks to show a dialog, unless a later key has closed the screen that wants it."""

    asker: Screen[None]
    dialog: Screen[None]


@dataclass
class Notice(Request):
    """Asks to show a message in a dialog."""

    text: str
    repeat_at_exit: bool = False


@dataclass
class PrintAtExit(Request):
    """Asks to print these lines in the terminal when the app has gone."""

    lines: tuple[str, ...]
