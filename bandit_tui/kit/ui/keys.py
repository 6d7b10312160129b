"""The keys that screens share, how keyboards really send them, and the bar that lists them."""

from collections.abc import Sequence

import msgspec
from textual.binding import Binding

from bandit_tui.kit.layout import apart, width_of
from bandit_tui.kit.text import Line, button, joined, line, styled

BACK = Binding("escape", "app.back", "Back", key_display="Esc", tooltip="Go back.")
HOME = Binding(
    "escape", "app.open('HOME')", "Home", key_display="Esc", tooltip="The course, the daily game, puzzles and more."
)
HELP = Binding("question_mark,f1", "app.help", "Help", key_display="?", tooltip="The rules, keys and symbols. F1 too.")
MENU = Binding("ctrl+p", "app.command_palette", "Menu", key_display="^p", tooltip="All commands, and the themes.")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Quit. Ctrl+C too.")
NEW = Binding("n", "app.open('NEW_GAME')", "New", tooltip="Choose a new game.")
SESSIONS = Binding("s", "app.open('YOUR_GAMES')", "Your games", tooltip="Your past games, to replay, review or resume.")
LAB = Binding("t", "app.open('LAB')", "Lab", tooltip="The lab: how far an average strays, with dials to turn.")
LEARN = Binding("i", "app.open('COURSE')", "Learn", tooltip="The course: why UCB works, in ten short lessons.")
EVERYWHERE = (NEW, LEARN, SESSIONS, LAB, BACK, HELP, MENU, QUIT)

RATED = Binding("d", "rated", "Rated game", tooltip="A short blind game that counts for your rating.")
SETTLING = Binding("l", "settling", "Lesson 4", show=False, tooltip="The lesson on when to stop looking.")
RATING = Binding("m", "rating", "Your rating", tooltip="Your rating, its history, and the rivals to pass.")
NAMES = Binding("v", "names", "Names", tooltip="Show or hide the students' names.")
CURVE = Binding("c", "curve", "Curve", show=False, tooltip="Once revealed, chart the cost in hindsight or the regret.")
PROOF = Binding("o", "proof", "Proof", tooltip="The proof of UCB's guarantee, as a picture.")
WATCH = Binding("w", "watch", "Watch", tooltip="Watch many long games at once: greedy against UCB.")

LIST_KEYS = (
    Binding("down,j", "next", "Select", key_display="↑↓", tooltip="Select a row. Page keys, Home and End too."),
    Binding("k", "previous"),
)
SPEED_KEYS = (
    Binding("plus,equals_sign", "speed(1)", "Faster", key_display="+", tooltip="Run faster."),
    Binding("minus", "speed(-1)", "Slower", key_display="-", tooltip="Run slower."),
)
STEP_KEYS = (
    Binding("right,l", "step(1)", "Step", key_display="←→", tooltip="One round back or on. h and l too."),
    Binding("left,h", "step(-1)"),
)
GO_TO_KEYS = (
    Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number."),
    Binding("p,space", "toggle_run", "Run", tooltip="Run or pause. Space too."),
    *SPEED_KEYS,
    Binding("home", "go(0)", "Start", key_display="Home", show=False, tooltip="Go to the start."),
    Binding("end", "end", "End", key_display="End", show=False, tooltip="Go to the end."),
)
FLAGGED_KEYS = (
    Binding(
        "right_square_bracket", "flagged(1)", "Flagged", key_display="[ ]", tooltip="The previous or next flagged move."
    ),
    Binding("left_square_bracket", "flagged(-1)"),
)
# The kitty keyboard protocol gives the keypad's keys names of their own.
_KEYPAD = {"add": "plus", "subtract": "minus", "equal": "equals_sign"}
FASTEST_TAP = 0.1  # seconds; keys repeat every 0.03 to 0.09
_PAUSE_THAT_RELEASES = 0.25  # longer, since a slow connection bunches repeats up


class MenuItem(msgspec.Struct, frozen=True):
    """A command of a screen that has no key, and is found in the menu."""

    description: str
    action: str
    tooltip: str


def action_name(action: str) -> str:
    """Such as "step" for "step(1)", and "quit" for "app.quit", in a binding."""
    return action.removeprefix("app.").partition("(")[0]


def usual_name(key: str) -> str:
    """The name under which a key is bound. No binding tells a capital letter from a small one."""
    letter = key.removeprefix("shift+")
    if len(letter) == 1:
        return letter.lower()
    return _KEYPAD.get(key, key)


class HeldKeys:
    """Tells a held key from presses. A terminal sends both alike, but a held key repeats faster than a finger taps."""

    def __init__(self) -> None:
        self._key = ""
        self._time = 0.0
        self._is_held = False

    def is_held(self, key: str, time: float) -> bool:
        """Take note of a key that arrived at `time`, in seconds, and tell whether it is being held."""
        longest_gap = _PAUSE_THAT_RELEASES if self._is_held else FASTEST_TAP
        self._is_held = key == self._key and time - self._time < longest_gap
        self._key = key
        self._time = time
        return self._is_held


def key_name(binding: Binding) -> str:
    return binding.key_display or _first_key(binding)


def _first_key(binding: Binding) -> str:
    return binding.key.split(",")[0]


def buttons(bindings: Sequence[Binding], between: str = "  ") -> Line:
    return joined((button(key_name(key), key.description, _first_key(key)) for key in bindings), between)


def key_bar(wanted: Sequence[Binding], always: Sequence[Binding], width: int) -> Line:
    """As many of the `wanted` keys as fit beside those that are `always` there."""
    right = line(buttons(always), " ")
    shown = list(wanted)
    while shown and width_of(buttons(shown)) + width_of(right) + 3 > width:
        shown.pop()
    return styled(apart(line(" ", buttons(shown)), right, width), "bar")
