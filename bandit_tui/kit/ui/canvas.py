"""A widget that shows lines of styled text, and repaints only what changed."""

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
from bandit_tui.kit.layout import fit, width_of
from bandit_tui.kit.text import GoToRound, Line, PressKey, Target
from bandit_tui.kit.ui.lean_strip import LeanStrip, end_of_change
from bandit_tui.kit.ui.themes import markup_of

_LEFT_BUTTON = 1
_BLANK: Line = []


class Canvas(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        target: Target

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str | None = None) -> None:
        """Take the function that gives the lines for a width and a height."""
        super().__init__(id=id)
        self.draw = draw
        self._lines: list[Line] = []
        self._rich_styles: dict[str, RichStyle | None] = {}
        self._rows: dict[int, Strip] = {}
        self._width = 0
        self._segment = lru_cache(maxsize=2048)(self._make_segment)  # most runs stay from one frame to the next
        self._repaint_is_due = False

    def redraw(self) -> None:
        """Draw once the keys that are already waiting have been handled."""
        if not self._repaint_is_due:
            self._repaint_is_due = self.app.call_later(self._repaint)

    def on_resize(self) -> None:
        self._width = self.size.width
        self._rows = {}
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
        changed = []
        for y, (old, new) in enumerate(zip_longest(before, self._lines, fillvalue=_BLANK)):
            if old != new:
                old_row = self._rows.pop(y, None)
                changed.append(Region(0, y, end_of_change(old_row, self._row(y)), 1))
        if changed:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Return the rows directly. A canvas has no border or padding, so it can skip Textual's slower way."""
        rows = [self._row(y) for y in crop.line_range]
        if crop.width == self.size.width:
            return rows
        return [row.crop(crop.x, crop.right) for row in rows]

    def _row(self, y: int) -> Strip:
        if y not in self._rows:
            runs = _runs_of_one_style(fit(self._line_at(y), self._width))
            self._rows[y] = LeanStrip([self._segment(text, style) for text, style in runs], self._width)
        return self._rows[y]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._rich_styles = {}
        self._rows = {}
        self._segment.cache_clear()

    def _make_segment(self, text: str, style: str) -> Segment:
        return Segment(printable(text), self._rich_style(style))

    def _rich_style(self, style: str) -> RichStyle | None:
        if style not in self._rich_styles:
            parsed = self.visual_style + Style.parse(markup_of(style), self.app.theme_variables)
            sample = Strip([Segment(" ", parsed.rich_style)])
            for line_filter in self.get_line_filters():  # such as that of NO_COLOR
                sample = sample.apply_filter(line_filter, self.background_colors[1])
            self._rich_styles[style] = next(iter(sample)).style
        return self._rich_styles[style]

    def _line_at(self, y: int) -> Line:
        if 0 <= y < len(self._lines):
            return self._lines[y]
        return _BLANK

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
        """Treat a drag over rounds as a click on each."""
        target = self._target_at(event.x, event.y)
        if event.button == _LEFT_BUTTON and isinstance(target, GoToRound):
            self.post_message(self.Clicked(target))


def _runs_of_one_style(spans: Line) -> list[tuple[str, str]]:
    """Join spans of one style. A change costs some twenty bytes, so spaces take their neighbour's style."""
    runs = []
    text = ""
    style = spans[0].style if spans else ""
    for span in spans:
        if span.style == style or not span.text or (span.text.isspace() and _ground(span.style) == _ground(style)):
            text += span.text
        elif text.isspace() and _ground(span.style) == _ground(style):
            text += span.text
            style = span.style
        else:
            runs.append((text, style))
            text = span.text
            style = span.style
    return [*runs, (text, style)]


@lru_cache
def _ground(style: str) -> str:
    """Return what a space in this style looks like."""
    markup = markup_of(style)
    if "reverse" in markup:
        return markup
    return markup.partition("on ")[2]
