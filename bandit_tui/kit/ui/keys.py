"""The keys that screens share and the bar that lists them."""

from collections.abc import Sequence

import msgspec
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
