"""Lines of inked text, and the few ways of laying them out that every screen and report shares.

An ink is a role such as `you` or `dim`, never a colour: the theme or the console decides that.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from rich.cells import cell_len, chop_cells, set_cell_size

from bandit_tui.core.text import printable


class Span(NamedTuple):
    text: str
    ink: str = ""  # several may be joined by spaces
    action: str = ""  # what a click here does


Line: TypeAlias = list[Span]
Text: TypeAlias = str | Span | Line
Align: TypeAlias = Literal["<", "^", ">"]


@lru_cache(maxsize=4096)
def _cells(text: str) -> int:
    return cell_len(printable(text))


def line(*parts: Text) -> Line:
    joined: Line = []
    for part in parts:
        if isinstance(part, list):
            joined += part
        elif part:
            joined.append(Span(part) if isinstance(part, str) else part)
    return joined


def joined(parts: Iterable[Text], between: Text) -> Line:
    spans: Line = []
    for part in parts:
        spans += line(between, part) if spans and part else line(part)
    return spans


def dim(text: str) -> Span:
    return Span(text, "dim")


def bold(text: str, ink: str = "") -> Span:
    return Span(text, f"{ink} bold")


def button(key: str, label: str, action: str) -> Line:
    return [Span(key, "key", action), Span(f" {label}", "", action)]


def clickable(text: Text, action: str) -> Line:
    return [Span(span.text, span.ink, action) for span in line(text)]


def inked(text: Text, ink: str) -> Line:
    return [Span(span.text, f"{span.ink} {ink}", span.action) for span in line(text)]


def plain(text: Text) -> str:
    return printable("".join(span.text for span in line(text)))


def width_of(text: Text) -> int:
    return _cells(text) if isinstance(text, str) else sum([_cells(span.text) for span in line(text)])


def fit(text: Text, width: int, align: Align = "<", fill: Span = Span(" ")) -> Line:  # noqa: B008
    """Exactly `width` cells: padded, or cut off with an ellipsis."""
    spans = line(text)
    spare = width - width_of(spans)
    if spare < 0:
        return _crop(spans, width)
    left = 0 if align == "<" else spare if align == ">" else spare // 2
    if left:
        spans.insert(0, Span(fill.text * left, fill.ink))
    if spare > left:
        spans.append(Span(fill.text * (spare - left), fill.ink))
    return spans


def _crop(spans: Line, width: int) -> Line:
    kept: Line = []
    for span in spans if width > 0 else ():
        if _cells(span.text) >= width:
            return [*kept, span._replace(text=set_cell_size(printable(span.text), width - 1) + "…")]
        kept.append(span)
        width -= _cells(span.text)
    return kept


def first_fit(width: int, *wordings: Text) -> Line:
    """The first wording that fits, or else the last."""
    return line(next((text for text in wordings if width_of(text) <= width), wordings[-1]))


def apart(left: Text, right: Text, width: int) -> Line:
    """One text at each end of a line. The left one gives way."""
    return line(fit(left, width - width_of(right) - 1), " ", right)


def wrap(text: Text, width: int) -> list[Line]:
    lines: list[Line] = [[]]
    used, width = 0, max(width, 2)
    for span in line(text):
        for word in re.findall(r"[^ ]+ *| +", printable(span.text)):
            for piece in chop_cells(word, width) if _cells(word.rstrip()) > width else (word,):
                if used + _cells(piece.rstrip()) > width:
                    lines.append([])
                    used = 0
                lines[-1].append(span._replace(text=piece))
                used += _cells(piece)
    return [[*spans[:-1], spans[-1]._replace(text=spans[-1].text.rstrip())] if spans else [] for spans in lines]


def indent(lines: Iterable[Text], by: int = 1) -> list[Line]:
    return [line(" " * by, text) for text in lines]


def padded(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly `height` lines."""
    return [*lines, *([] for _ in range(height - len(lines)))][: max(height, 0)]


def beside(left: Sequence[Line], left_width: int, right: Sequence[Line]) -> list[Line]:
    return [line(fit(a or [], left_width), b or []) for a, b in zip_longest(left, right)]


def boxed(lines: Iterable[Line], width: int, title: Text, note: Text = "") -> list[Line]:
    """A border with a title at the left and a note at the right. `width` − 4 is left inside."""
    edge, side = Span("─", "frame"), Span("│", "frame")
    noted = line(" ", note, " ") if note else []
    top = fit(line(" ", title, " "), width - 4 - width_of(noted), fill=edge)
    return [
        line(Span("╭─", "frame"), top, noted, Span("─╮", "frame")),
        *(line(side, " ", fit(text, width - 3), side) for text in lines),
        [Span(f"╰{'─' * (width - 2)}╯", "frame")],
    ]


def table(rows: Sequence[Sequence[Text]], aligns: str, gap: int = 2) -> list[Line]:
    """Columns as wide as their widest cell. `aligns` has a `<` or `>` for each."""
    widths = [max(map(width_of, column)) for column in zip_longest(*rows, fillvalue="")]
    sides: list[Align] = ["<" if align == "<" else ">" for align in aligns]
    return [
        joined([fit(cell, w, side) for cell, w, side in zip(row, widths, sides, strict=False)], " " * gap)
        for row in rows
    ]


def window(total: int, room: int, at: int) -> range:
    """The page of `room` items, out of `total`, that holds item `at`."""
    start = max(min(at // room * room, total - room), 0)
    return range(start, min(start + room, total))
