"""A scene is everything that the web page shows at one moment. It is sent as JSON.

The page knows no rule of the game. It draws the parts of a scene, and sends back the action of whatever was pressed.
Positions on a scale are shares of it, from 0 to 1.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import msgspec

from bandit_tui.game.board.model import Comparison, Tick
from bandit_tui.game.board.words import Labels
from bandit_tui.kit.figure import Stroke
from bandit_tui.kit.text import Line, Text, line, plain


class Action(msgspec.Struct, frozen=True, tag_field="do", tag=True):
    """Something that a player can ask for. The page adds `ms`, the time that they took, and a form's fields."""


class Button(msgspec.Struct, frozen=True):
    label: str
    action: Action
    is_main: bool = False  # Enter presses it
    shortcut: str = ""  # another key that does, as a browser names it
    question: str = ""  # what the page asks first, where the action cannot be undone


class Part(msgspec.Struct, frozen=True, tag_field="kind", tag=True):
    """One block of a scene."""


class Prose(Part, frozen=True):
    paragraphs: list[Line]


def prose(*texts: Text) -> Prose:
    """Return the texts that are not blank, as paragraphs."""
    return Prose([line(text) for text in texts if plain(text).strip()])


class Chip(msgspec.Struct, frozen=True):
    text: str
    state: Literal["past", "now", "coming"]


class StakeRow(Part, frozen=True):
    label: str
    chips: list[Chip]


class Belief(msgspec.Struct, frozen=True):
    """The curve of how likely each chance is, with the range that probably holds the true one."""

    heights: list[float]
    low: float
    high: float
    words: str
    scale: list[str]  # evenly spaced labels


class MachineFace(msgspec.Struct, frozen=True, kw_only=True):
    number: int  # from 1
    reels: str
    record: str  # for a screen reader alone, where the machine carries pins
    outcome: str = ""  # of the latest move, if that was made here
    coins: list[bool] = []  # whether each of your latest pulls was free, where the machine carries pins
    truth: str = ""  # its true mean, where that is revealed
    spin: str = ""  # when it changes, the reels spin, and while it is "on" they do not stop
    is_win: bool = False
    belief: Belief | None = None
    outcomes: list[str] = []  # one by one, where no record is shown
    action: Action | None = None


class PinBoard(msgspec.Struct, frozen=True):
    """The pins and figures that the machines carry, with the words that explain them."""

    comparison: Comparison
    labels: Labels
    legend: dict[str, str]  # what each part of a pin stands for
    values: str  # those that it takes to check an index
    coin: str  # what a lit coin stands for, if the machines have coins
    reasons: list[Line]  # for the rival's next pull, and any advice
    welcome: list[Line] = []  # stands in place of the pins while there is none to see


class MachineRow(Part, frozen=True):
    """The machines, with a question or the button that leads on."""

    question: Line
    faces: list[MachineFace]
    button: Button | None = None
    pins: PinBoard | None = None


Cell: TypeAlias = Line | Button


class Grid(Part, frozen=True):
    """A table. The first cell of each row names it."""

    caption: Line
    headings: list[str]
    rows: list[list[Cell]]


class Trace(msgspec.Struct, frozen=True):
    label: str  # with its latest value, so that the legend tells what the picture shows
    style: str
    stroke: Stroke
    points: list[tuple[float, float]]


class Lane(msgspec.Struct, frozen=True):
    """One player's pulls, in cells that share a plot's width."""

    name: str
    cells: Line


class Plot(Part, frozen=True):
    title: str
    gloss: str
    x_label: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    traces: list[Trace]
    marks: list[float]  # vertical lines
    lanes: list[Lane] = []
    zoom: int = 1  # from which it draws back when it appears


class Fold(Part, frozen=True):
    """Parts that a tap on their summary shows or hides."""

    summary: Line
    parts: list[Part]


class Section(Part, frozen=True):
    heading: str
    parts: list[Part]


class TextField(msgspec.Struct, frozen=True):
    name: str  # under which the action gets what was typed
    label: str
    longest: int
    is_numeric: bool = False
    value: str = ""


class Questionnaire(Part, frozen=True):
    fields: list[TextField]
    button: Button


class Choice(msgspec.Struct, frozen=True):
    button: Button
    about: Line
    beside: Button | None = None


class ChoiceList(Part, frozen=True):
    choices: list[Choice]


class Shareable(Part, frozen=True):
    """A text to pass on, with a button that opens the phone's share sheet, or else copies it."""

    label: str
    text: str


class FilePicker(Part, frozen=True):
    """Asks for a file, whose `name` and `content` the page adds to the action."""

    label: str
    about: str
    action: Action
    most_bytes: int
    too_large: str  # what to say of a larger one


class Slider(Part, frozen=True):
    """Chooses a whole number from 0 to `most`, which the page adds to the action as `at`."""

    label: str
    at: int
    most: int
    action: Action


class Scene(msgspec.Struct, frozen=True, kw_only=True):
    key: str  # another key is another screen, which the page shows from its top
    title: str
    player: str = ""
    menu: Button | None = None  # in the player's place
    status: Line = []
    progress: float | None = None  # through a set
    parts: list[Part]
    panels: list[Part] = []  # beside the parts where there is room, and else under them
    buttons: list[Button] = []  # at the bottom of the screen
    alert: str = ""  # what went wrong
    announcement: str = ""  # for a screen reader
    guards_taps: bool = False  # whether a double tap would cost so much that the page ignores its second half
    lead_up: list["Scene"] = []  # shown one after another before this one, which is how a stake is counted up
    trail: Sequence[Action] = ()  # the action for each screen from the top one down to this. Back goes up it.
    link: str | None = None  # what is to follow the # in the address bar, unless that is to stay
    version: str = ""  # by which the page asks whether there is anything new
