"""A widget that shows lines of styled text, and sends only what changed, in few bytes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.console import COLOR_SYSTEMS, Console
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
from bandit_tui.kit.ui.themes import markup_of

_NO_STYLE = RichStyle.null()
_RESET = "\x1b[0m"

_width = lru_cache(maxsize=4_096)(width_of)
_LEFT_BUTTON = 1
_BLANK: Line = []


class LeanStrip(Strip):
    """A row that takes about half the bytes that Textual would send for it."""

    def crop(self, start: int, end: int | None = None) -> Strip:
        """Cut the end off, and stay a row of this kind."""
        if start > 0 or end is None:
            return super().crop(start, end)
        segments = list(self)
        width = self.cell_length
        while width > end:
            text, style, _ = segments.pop()
            width -= _width(text)
            if width < end:
                return LeanStrip([*segments, Segment(set_cell_size(text, end - width), style)], end)
        return LeanStrip(segments, width)

    def render(self, console: Console) -> str:
        """Write all the text of one style before the next, since a move of the cursor is shorter than a colour."""
        places: dict[RichStyle | None, list[tuple[int, str]]] = {}
        column = 0
        *others, last = list(self) or [Segment("")]
        for text, style, _ in others:
            places.setdefault(style, []).append((column, text))
            column += _width(text)
        # The last segment stays last: after the screen's last column, terminals disagree on where the cursor is.
        groups = [*places.items(), (last.style, [(column, last.text)])]

        parts = []
        colours = console.color_system
        previous = _NO_STYLE
        cursor = 0
        for style, texts in groups:
            parts.append(_switch(previous, style or _NO_STYLE, colours))
            previous = style or _NO_STYLE
            for column, text in texts:
                parts.append(_move(column - cursor) + text)
                cursor = column + _width(text)
        return "".join(parts) + _RESET


def _move(columns: int) -> str:
    """Return the escape sequence that moves the cursor to the right, or by a negative number to the left."""
    if not columns:
        return ""
    return f"\x1b[{columns}C" if columns > 0 else f"\x1b[{-columns}D"


@lru_cache(maxsize=1_024)
def _switch(old: RichStyle, new: RichStyle, colours: str | None) -> str:
    """Return the escape sequence that changes from one style to another."""
    system = COLOR_SYSTEMS[colours or "truecolor"]
    if not (old.color and old.bgcolor and new.color and new.bgcolor) or old.dim != new.dim:
        return f"\x1b[0;{Strip.render_ansi(new, system)}m"
    codes: list[str] = []
    if bool(old.bold) != bool(new.bold):
        codes.append("1" if new.bold else "22")
    if bool(old.reverse) != bool(new.reverse):
        codes.append("7" if new.reverse else "27")
    if old.color != new.color:
        codes += new.color.downgrade(system).get_ansi_codes()
    if old.bgcolor != new.bgcolor:
        codes += new.bgcolor.downgrade(system).get_ansi_codes(foreground=False)
    return f"\x1b[{';'.join(codes)}m" if codes else ""


def end_of_change(old: Strip | None, new: Strip) -> int:
    """Return the column from which a row stays the same. Textual always writes a row from its left edge."""
    unchanged = []
    for old_segment, new_segment in zip(reversed(old or []), reversed(new), strict=False):
        if old_segment != new_segment:
            unchanged.append(_common_blank_end(old_segment, new_segment))
            break
        unchanged.append(new_segment.text)
    return new.cell_length - width_of("".join(unchanged))


def _common_blank_end(old: Segment, new: Segment) -> str:
    """Return the spaces that end both segments, if they look alike."""
    grounds = [(style.bgcolor, style.reverse and style.color) for style in (old.style, new.style) if style]
    if len(set(grounds)) > 1:
        return ""
    return " " * min(len(text) - len(text.rstrip(" ")) for text in (old.text, new.text))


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
