"""The keys that screens share, the bar that lists them, and how keyboards really send them."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from textual import events
from textual.app import App
from textual.binding import Binding

from bandit_tui.kit.layout import apart, width_of
from bandit_tui.kit.text import Line, button, joined, line, styled

BACK = Binding("escape", "app.back", "Back", key_display="Esc", tooltip="Go back.")
HOME = Binding(
    "escape",
    "app.open('HOME')",
    "Home",
    key_display="Esc",
    tooltip="Go home, to the course, the daily game, puzzles and more.",
)
HELP = Binding(
    "question_mark,f1", "app.help", "Help", key_display="?", tooltip="Show the rules, keys and terms. F1 too."
)
MENU = Binding("ctrl+p", "app.command_palette", "Menu", key_display="^p", tooltip="List all commands, and the themes.")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Quit. Ctrl+C too.")
NEW = Binding("n", "app.open('NEW_GAME')", "New game", tooltip="Choose a new game.")
SESSIONS = Binding("s", "app.open('YOUR_GAMES')", "Your games", tooltip="List your games, to review or continue one.")
LAB = Binding("t", "app.open('LAB')", "Lab", tooltip="Open the lab, and see how far an average strays.")
LEARN = Binding("i", "app.open('COURSE')", "Learn", tooltip="Take the course, from two machines to the exam.")
EVERYWHERE = (NEW, LEARN, SESSIONS, LAB, BACK, HELP, MENU, QUIT)

REVIEW = Binding("e", "review", "Review", tooltip="Step through the game, and see what each move cost and why.")
RATED = Binding("d", "rated", "Rated game", tooltip="Play a short game that counts for your rating.")
RATING = Binding("m", "rating", "Your rating", tooltip="See your rating, its history, and whom to pass next.")
NAMES = Binding("w", "names", "Who", tooltip="Show or hide the students' names.")

LIST_KEYS = (
    Binding("down,j", "next", "Select", key_display="↑↓", tooltip="Select a row. Page keys, Home and End too."),
    Binding("k", "previous"),
)
SPEED_KEYS = (
    Binding("plus,equals_sign", "speed(1)", "Faster", key_display="+", tooltip="Run faster."),
    Binding("minus", "speed(-1)", "Slower", key_display="-", tooltip="Run slower."),
)
# The kitty keyboard protocol names the keypad's keys, reports modifiers by themselves, and sends Ctrl with the
# layout's own letter. These are the letters on C and Z in Latin, Cyrillic, Greek, Hebrew, Arabic and Persian.
_KEYPAD = {"add": "plus", "subtract": "minus", "equal": "equals_sign"}
_MODIFIERS = ("shift", "control", "alt", "super", "hyper", "meta", "lock")
_ON_C = "c\u0441\u03c8\u05d1\u0624\u0632"
_ON_Z = "z\u044f\u03b6\u05d6\u0626\u0638"

# In seconds.
FASTEST_TAP = 0.1  # keys repeat every 0.03 to 0.09
_PAUSE_THAT_RELEASES = 0.25  # longer, since a slow connection bunches repeats up
_LONGEST_FIRST_PAUSE = 1.1  # before a held key first repeats: 0.66 in X11, and up to 1 in Windows


class MenuItem(msgspec.Struct, frozen=True):
    """A command of a screen that has no key, and is found in the menu."""

    description: str
    action: str
    tooltip: str


SWITCH_CURVE = MenuItem("Switch the curve", "curve", "Chart regret or pseudo-regret, once the means are revealed.")


def action_name(action: str) -> str:
    """Return the name of a binding's action: "step" for "step(1)", and "quit" for "app.quit"."""
    return action.removeprefix("app.").partition("(")[0]


def key_name(binding: Binding) -> str:
    return binding.key_display or _first_key(binding)


def _first_key(binding: Binding) -> str:
    return binding.key.split(",")[0]


def buttons(bindings: Sequence[Binding], between: str = "  ") -> Line:
    return joined((button(key_name(key), key.description, _first_key(key)) for key in bindings), between)


def key_bar(wanted: Sequence[Binding], always: Sequence[Binding], width: int) -> Line:
    """Draw as many of the `wanted` keys as fit beside those that are `always` there."""
    right = line(buttons(always), " ")
    shown = list(wanted)
    while shown and width_of(buttons(shown)) + width_of(right) + 3 > width:
        shown.pop()
    return styled(apart(line(" ", buttons(shown)), right, width), "bar")


def usual_name(key: str) -> str:
    """Return the name under which a key is bound. A capital counts as its small letter, and any digit as ours."""
    character = key.removeprefix("shift+")
    if len(character) != 1:
        return _KEYPAD.get(key, key)
    return str(int(character)) if character.isdecimal() else character.lower()


def is_a_modifier(key: str) -> bool:
    return "+" not in key and key.endswith(_MODIFIERS)


class HeldKeys:
    """Tells a held key from presses. A terminal sends both alike, but a held key repeats faster than a finger taps.

    The first repeat comes after a pause, like a second press. Only the repeat after it gives it away.
    """

    def __init__(self) -> None:
        self.is_held = False
        self.may_be_held = False  # the latest key is a second press, or else a first repeat
        self._key = ""
        self._time = 0.0

    def note(self, key: str, time: float) -> None:
        """Take note of a key that arrived at `time`, in seconds."""
        pause = time - self._time if key == self._key else math.inf
        self.is_held = pause < (_PAUSE_THAT_RELEASES if self.is_held else FASTEST_TAP)
        self.may_be_held = pause < _LONGEST_FIRST_PAUSE
        self._key = key
        self._time = time


class KeyboardApp(App[None]):
    """An app that takes any keyboard's keys, and can tell its screens whether one is held down."""

    BINDINGS = [
        *(Binding(f"ctrl+{letter}", "quit", priority=True) for letter in _ON_C),
        *(Binding(f"ctrl+{letter}", "suspend_process", priority=True) for letter in _ON_Z),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.held_keys = HeldKeys()
        self._in_doubt: Callable[[], object] | None = None  # what a key does, once it proves not to be held

    async def on_event(self, event: events.Event) -> None:
        """Let a key that is in doubt act before a click, or before a key such as Ctrl+P that never reaches `on_key`."""
        is_a_command = isinstance(event, events.Key) and event.key.startswith("ctrl+")
        if is_a_command or isinstance(event, events.MouseDown):
            self._end_doubt(self._in_doubt)
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        """Give a key its usual name. This runs just before Textual looks it up, unless a text field took it."""
        event.key = usual_name(event.key)
        self.held_keys.note(event.key, event.time)
        if self.held_keys.is_held:
            self._in_doubt = None
        self._end_doubt(self._in_doubt)

    def unless_held(self, act: Callable[[], object]) -> bool:
        """Act on the latest key only if it was pressed anew, and return False if it is plainly being held.

        The same key again may be a held key's first repeat, so it waits for a moment to see whether more follow.
        """
        if self.held_keys.is_held:
            return False
        if self.held_keys.may_be_held:
            self._in_doubt = act
            self.set_timer(FASTEST_TAP, partial(self._end_doubt, act))
        else:
            act()
        return True

    def _end_doubt(self, act: Callable[[], object] | None) -> None:
        if act is not None and act is self._in_doubt:
            self._in_doubt = None
            act()
