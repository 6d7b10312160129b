"""A widget that shows lines of inked text, and repaints only what changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from bandit_tui.core.text import printable
from bandit_tui.render.lines import Line, fit, width_of
from bandit_tui.render.targets import GoToRound, PressKey, Target
from bandit_tui.ui.inks import style_of

_LEFT_BUTTON = 1


class Canvas(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        target: Target

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str | None = None) -> None:
        """`draw` gives the lines for a width and a height."""
        super().__init__(id=id)
        self.draw = draw
        self._lines: list[Line] = []
        self._ink_styles: dict[str, RichStyle] = {}
        self._repaint_is_due = False

    def redraw(self) -> None:
        """Draw once the keys that are already waiting have been handled."""
        if not self._repaint_is_due:
            self._repaint_is_due = self.app.call_later(self._repaint)

    def on_resize(self) -> None:
        self._repaint()

    def room(self) -> Size:
        return self.size

    def _repaint(self) -> None:
        self._repaint_is_due = False
        if not (self.is_attached and self.size):
            return
        width, height = self.room()
        before = self._lines
        self._lines = self.draw(width, height)
        changed = [
            Region(0, y, _end_of_change(old, new, width), 1)
            for y, (old, new) in enumerate(zip_longest(before, self._lines))
            if old != new
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        runs = _runs_of_one_ink(fit(self._line_at(y), width))
        return Strip([Segment(printable(text), self._style(ink)) for text, ink in runs], width)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ink_styles = {}

    def _style(self, ink: str) -> RichStyle:
        if ink not in self._ink_styles:
            style = self.visual_style + Style.parse(style_of(ink), self.app.theme_variables)
            self._ink_styles[ink] = style.rich_style
        return self._ink_styles[ink]

    def _line_at(self, y: int) -> Line:
        if 0 <= y < len(self._lines):
            return self._lines[y]
        return []

    def _target_at(self, x: int, y: int) -> Target | None:
        for span in self._line_at(y):
            x -= width_of(span)
            if x < 0:
                return span.target
        return None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        target = self._target_at(event.x, event.y)
        if event.button != _LEFT_BUTTON or target is None:
            return
        if isinstance(target, PressKey):
            self.app.simulate_key(target.key)
        else:
            self.post_message(self.Clicked(target))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Dragging scrubs through the rounds."""
        target = self._target_at(event.x, event.y)
        if event.button == _LEFT_BUTTON and isinstance(target, GoToRound):
            self.post_message(self.Clicked(target))


def _end_of_change(old: Line | None, new: Line | None, width: int) -> int:
    """The column from which on a row stays the same. Textual always writes a row from the widget's left edge."""
    for old_span, new_span in zip(reversed(fit(old or [], width)), reversed(fit(new or [], width)), strict=False):
        if old_span != new_span:
            break
        width -= width_of(new_span)
    return width


def _runs_of_one_ink(spans: Line) -> list[tuple[str, str]]:
    """Each change of ink costs some forty bytes of colour codes, so spaces take their neighbour's."""
    runs: list[tuple[str, str]] = []
    for text, ink, _ in spans:
        if not runs:
            runs.append((text, ink))
            continue
        last_text, last_ink = runs[-1]
        same_ground = _ground(ink) == _ground(last_ink)
        if ink == last_ink or (same_ground and not text.strip()):
            runs[-1] = (last_text + text, last_ink)
        elif same_ground and not last_text.strip():
            runs[-1] = (last_text + text, ink)
        else:
            runs.append((text, ink))
    return runs


@lru_cache
def _ground(ink: str) -> str:
    """What a space in this ink looks like."""
    style = style_of(ink)
    if "reverse" in style:
        return style
    return style.partition("on ")[2]
