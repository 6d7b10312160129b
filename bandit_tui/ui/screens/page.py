"""What all full screens share: one canvas, the key bar, and the keys that work everywhere."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import get_current_worker

from bandit_tui.core.errors import BanditError
from bandit_tui.render.lines import Line, Span, apart, clickable, indent, line, padded, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.keybar import key_bar

if TYPE_CHECKING:
    from bandit_tui.ui.app import BanditApp

SMALLEST = (60, 20)

# Applies a worker's update, if it has one, on the screen's thread. Raises once the work is unwanted.
Publish: TypeAlias = Callable[[Callable[[], None] | None], None]

BACK = Binding("escape", "app.back", "Back", key_display="Esc", tooltip="Go back.")
HELP = Binding("question_mark,f1", "app.help", "Help", key_display="?", tooltip="The rules, keys and symbols. F1 too.")
MENU = Binding("ctrl+p", "app.command_palette", "Menu", key_display="^p", tooltip="All commands, and the themes.")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Quit. Ctrl+C too. Every round is already saved.")
NEW = Binding("n", "app.new_game", "New", tooltip="Set up a new game: machines, rival, scenario.")
SESSIONS = Binding("s", "app.sessions", "Sessions", tooltip="Your past games, to replay, review or resume.")
LAB = Binding("t", "app.lab", "Lab", tooltip="The concentration lab: why UCB works.")
EVERYWHERE = (NEW, SESSIONS, LAB, BACK, HELP, MENU, QUIT)


class Abandoned(Exception):
    """No one wants a worker's result any more."""


class Page(Screen[None]):
    """A subclass lists its own BINDINGS, the most needed first, and draws itself in `body`."""

    app: "BanditApp"
    BINDINGS = [*EVERYWHERE]
    notation = Notation()

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(self._draw)

    def body(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.canvas

    def redraw(self) -> None:
        self.canvas.redraw()

    def own_keys(self) -> list[Binding]:
        """This screen's own keys that do something now."""
        listed = (b for b in type(self).BINDINGS if isinstance(b, Binding) and b not in EVERYWHERE)
        return [b for b in listed if b.description and self.check_action(b.action.partition("(")[0], ())]

    def in_background(self, work: Callable[[Publish], None]) -> None:
        """Run `work` in a thread, in place of any that is still running."""

        def publish(update: Callable[[], None] | None) -> None:
            worker = get_current_worker()

            def apply() -> None:
                if update and not worker.is_cancelled:
                    update()
                    self.redraw()

            if worker.is_cancelled or (update and not self.call_later(apply)):
                raise Abandoned

        def run() -> None:
            try:
                work(publish)
            except Abandoned:
                pass
            except BanditError as error:
                self.app.call_later(self.app.tell, str(error))

        self.run_worker(run, thread=True, exclusive=True)

    def _draw(self, width: int, height: int) -> list[Line]:
        if width < SMALLEST[0] or height < SMALLEST[1]:
            needed = f"Too small: {width}×{height}. Make the window at least {SMALLEST[0]}×{SMALLEST[1]}, or press q."
            return wrap(Span(needed, "warn"), width)
        back = [BACK] if self in self.app.screen_stack[2:] else []
        own = [binding for binding in self.own_keys() if binding.show]
        leave = [QUIT] if width >= (100 if back else 80) else []
        bar = key_bar([*own, NEW, SESSIONS, LAB], [*back, HELP, MENU, *leave], width)
        return [*padded(self.body(width, height - 1), height - 1), bar]


def title_line(title: str, text: Line, right: Line, width: int) -> Line:
    return line(" ", apart(line(Span(f" {title} ", "brand"), "  ", text), right, width - 2))


class ScrollingPage(Page):
    """A page whose `content` may be longer than the screen."""

    BINDINGS = [
        Binding("down,j", "scroll_by(1)"),
        Binding("up,k", "scroll_by(-1)"),
        Binding("pagedown", "scroll_by(15)"),
        Binding("pageup", "scroll_by(-15)"),
    ]
    _top = 0
    _hidden = 0

    def heading(self, width: int) -> Line:
        raise NotImplementedError

    def content(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def body(self, width: int, height: int) -> list[Line]:
        lines = self.content(width - 2, height - 1)
        self._hidden = len(lines) - (height - 2) if len(lines) > height - 1 else 0
        self._top = min(self._top, self._hidden)
        if not self._hidden:
            return [self.heading(width), *indent(lines)]
        up = clickable(Span("↑ more", "key"), "scroll_by(-15)") if self._top else []
        down = clickable(Span("↓ more", "key"), "scroll_by(15)") if self._top < self._hidden else []
        return [self.heading(width), *indent([*lines[self._top : self._top + height - 2], apart(up, down, width - 2)])]

    def action_scroll_by(self, rows: int) -> None:
        self._top = min(max(self._top + rows, 0), self._hidden)
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll_by(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll_by(-3)
