"""A widget that shows lines of inked text, and repaints only the rows that changed."""

from collections.abc import Callable
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.core.text import printable
from bandit_tui.render.lines import Line, fit, width_of

_INKS = ("you", "rival", "good", "bad", "warn", "gold", "dim", "frame", "key", "brand", "bar", "bold", "reverse")


class Canvas(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {f"ink--{ink}" for ink in _INKS}

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str | None = None) -> None:
        """`draw` gives the lines for a width and a height."""
        super().__init__(id=id)
        self._draw = draw
        self.lines: list[Line] = []
        self._inks: dict[str, Style] = {}
        self._stale = False

    def redraw(self) -> None:
        """Draw once the keys that are already waiting have been handled."""
        if not self._stale:
            self._stale = self.app.call_later(self._repaint)

    def on_resize(self) -> None:
        self._repaint()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks = {}

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        spans = fit(self.lines[y] if y < len(self.lines) else [], width)
        return Strip([Segment(printable(span.text), self._ink(span.ink)) for span in spans], width)

    def action_at(self, x: int, y: int) -> str:
        for span in self.lines[y] if 0 <= y < len(self.lines) else ():
            x -= width_of(span.text)
            if x < 0:
                return span.action
        return ""

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (action := self.action_at(event.x, event.y)):
            self.app.call_later(self.app.run_action, action, self.screen)

    async def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and (action := self.action_at(event.x, event.y)).startswith("go("):  # scrubbing
            self.app.call_later(self.app.run_action, action, self.screen)

    def _repaint(self) -> None:
        self._stale = False
        width, height = self.size
        if not (self.is_attached and width and height):
            return
        before, self.lines = self.lines, self._draw(width, height)
        changed = [y for y, (old, new) in enumerate(zip_longest(before, self.lines)) if old != new]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def _ink(self, ink: str) -> Style:
        if ink not in self._inks:
            self._inks[ink] = Style.chain(self.rich_style, *map(self._role, ink.split()))
        return self._inks[ink]

    def _role(self, name: str) -> Style:
        """Only what the stylesheet sets for this role, with a translucent colour blended in."""
        own, blended = (self.get_component_rich_style(f"ink--{name}", partial=partial) for partial in (True, False))
        return own + Style(color=blended.color) if own.color else own
