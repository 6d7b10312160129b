"""Sends a changed row to the terminal in few bytes, which keeps keys quick over a slow connection."""

from functools import lru_cache

from rich.cells import set_cell_size
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.strip import Strip

from bandit_tui.kit.layout import width_of

_NO_STYLE = RichStyle.null()
_RESET = "\x1b[0m"

_width = lru_cache(maxsize=4_096)(width_of)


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
