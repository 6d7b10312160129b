"""Lays lines of text out in the cells of a terminal: fitting, wrapping, boxes and tables."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, TypeAlias

from rich.cells import cell_len, chop_cells, set_cell_size

from bandit_tui.core.text import printable
from bandit_tui.kit.text import Line, Span, Text, joined, line

Align: TypeAlias = Literal["<", "^", ">"]

_SPACE = Span(" ")
_SHARE_ON_THE_LEFT = {"<": 0, "^": 0.5, ">": 1}
# Nearly all that the board draws takes one cell a character, and measuring it properly would be slow.
_UNUSUAL = re.compile("[^ -~·½−–∞√α-ωΔ₀-₉─-◼♠♦\u2800-\u28ff\N{COMBINING CIRCUMFLEX ACCENT}]")
# A formula counts as one word, so that no line ends in the middle of it.
_SIGN = "[=≤≥≲≈<>+−×/±∫]"
_SPACE_IN_A_FORMULA = rf" (?={_SIGN} |dx\b)|(?<= {_SIGN}) |(?<=\bln) |(?<=Σ\w) "
_WORD = re.compile(rf"(?:[^ ]|{_SPACE_IN_A_FORMULA})+ *| +")


# Fitting one line


def _cells(text: str) -> int:
    if _UNUSUAL.search(text):
        return _measured_cells(text)
    return len(text) - text.count("\N{COMBINING CIRCUMFLEX ACCENT}")


@lru_cache(maxsize=4096)
def _measured_cells(text: str) -> int:
    return cell_len(printable(text))


def width_of(text: Text) -> int:
    if isinstance(text, str):
        return _cells(text)
    if isinstance(text, Span):
        return _cells(text.text)
    return _cells("".join([span.text for span in text]))


def fit(text: Text, width: int, align: Align = "<", fill: Span = _SPACE) -> Line:
    """Pad the text, or cut it off with an ellipsis, to exactly `width` cells."""
    spans = line(text)
    spare = width - width_of(spans)
    if spare < 0:
        return _crop(spans, width)
    left = int(spare * _SHARE_ON_THE_LEFT[align])
    if left:
        spans.insert(0, Span(fill.text * left, fill.style))
    if spare > left:
        spans.append(Span(fill.text * (spare - left), fill.style))
    return spans


def at_most(text: Text, width: int) -> Line:
    return fit(text, min(width, width_of(text)))


def _crop(spans: Line, width: int) -> Line:
    if width <= 0:
        return []
    kept: Line = []
    for span in spans:
        if _cells(span.text) >= width:
            cut = set_cell_size(printable(span.text), width - 1)
            return [*kept, span.with_text(f"{cut}…")]
        kept.append(span)
        width -= _cells(span.text)
    return kept


def first_fit(width: int, *wordings: Text) -> Line:
    """Return the first wording that fits, or else the last."""
    for wording in wordings:
        if width_of(wording) <= width:
            return line(wording)
    return line(wordings[-1])


def apart(left: Text, right: Text, width: int) -> Line:
    """Put one text at each end of a line. The left one is cut if they do not fit."""
    return line(fit(left, width - width_of(right) - 1), " ", right)


# Several lines


def wrap(text: Text, width: int) -> list[Line]:
    width = max(width, 2)
    lines: list[Line] = [[]]
    used = 0
    for word in _words(line(text), width):
        if used + width_of(_without_trailing_space(word)) > width:
            lines.append([])
            used = 0
        lines[-1] += word
        used += width_of(word)
    return [_without_trailing_space(spans) for spans in lines]


def _words(spans: Line, width: int) -> Iterator[Line]:
    """Yield each word with the spaces after it. A word may change its style, as when a full stop follows bold text."""
    word: Line = []
    for piece in _pieces(spans, width):
        if word and (word[-1].text.endswith(" ") or width_of(word) + _cells(piece.text.rstrip()) > width):
            yield word
            word = []
        word.append(piece)
    if word:
        yield word


def _pieces(spans: Line, width: int) -> Iterator[Span]:
    """Split the spans after their spaces. What is longer than a line is cut, at its own spaces first."""
    for span in spans:
        for word in _WORD.findall(printable(span.text)):
            if _cells(word.rstrip()) <= width:
                yield span.with_text(word)
                continue
            for part in re.findall(r"[^ ]+ *", word):
                yield from (span.with_text(piece) for piece in chop_cells(part, width))


def _without_trailing_space(spans: Line) -> Line:
    if not spans:
        return []
    last = spans[-1]
    return [*spans[:-1], last.with_text(last.text.rstrip())]


def paragraphs(texts: Iterable[Text], width: int) -> list[Line]:
    """Wrap each text, starting each on a new line."""
    return [row for text in texts for row in wrap(text, width)]


def indent(lines: Iterable[Text], by: int = 1) -> list[Line]:
    return [line(" " * by, text) for text in lines]


def centred(lines: Iterable[Text], width: int) -> list[Line]:
    return [fit(text, width, "^") for text in lines]


def padded(lines: Sequence[Line], height: int) -> list[Line]:
    """Add blank lines, or drop the last ones, to make exactly `height` lines."""
    blank: list[Line] = [[] for _ in range(height - len(lines))]
    return [*lines, *blank][: max(height, 0)]


def beside(left: Sequence[Line], left_width: int, right: Sequence[Line]) -> list[Line]:
    return [line(fit(first or [], left_width), second or []) for first, second in zip_longest(left, right)]


def boxed(lines: Iterable[Line], width: int, title: Text, note: Text = "") -> list[Line]:
    """Draw a border with a title at the left and a note at the right. `width` − 4 cells are left inside."""
    side = Span("│", "frame")
    spaced_note = line(" ", note, " ") if note else []
    top = fit(line(" ", title, " "), width - 4 - width_of(spaced_note), fill=Span("─", "frame"))
    return [
        line(Span("╭─", "frame"), top, spaced_note, Span("─╮", "frame")),
        *(line(side, " ", fit(text, width - 3), side) for text in lines),
        [Span(f"╰{'─' * (width - 2)}╯", "frame")],
    ]


def table(rows: Sequence[Sequence[Text]], aligns: str, gap: int = 2) -> list[Line]:
    """Lay rows out in columns as wide as their widest cell. `aligns` has a `<` or `>` for each column."""
    widths = [max(map(width_of, column)) for column in zip_longest(*rows, fillvalue="")]
    sides: list[Align] = ["<" if align == "<" else ">" for align in aligns]
    lines = []
    for row in rows:
        cells = [fit(cell, width, side) for cell, width, side in zip(row, widths, sides, strict=False)]
        lines.append(joined(cells, " " * gap))
    return lines


def sideways_table(labels: Sequence[Text], columns: Sequence[Sequence[Text]], width: int) -> list[Line]:
    """Lay out a table with labels down the left and a column for each item. Columns that do not fit go below."""
    label_width = max(map(width_of, labels))
    column_width = max(width_of(cell) for column in columns for cell in column) + 2
    per_block = max((width - label_width) // column_width, 1)
    lines = []
    for start in range(0, len(columns), per_block):
        for row, label in enumerate(labels):
            cells = [fit(column[row], column_width, ">") for column in columns[start : start + per_block]]
            lines.append(line(fit(label, label_width), *cells))
    return lines


def in_columns(cells: Sequence[Text], width: int) -> list[Line]:
    """Lay cells out down the first column and then down the next, in as many columns as fit."""
    column_width = max(map(width_of, cells), default=0) + 2
    rows = math.ceil(len(cells) / max(width // column_width, 1))
    return [line(*(fit(cell, column_width) for cell in cells[row::rows])) for row in range(rows)]


def window(total: int, room: int, at: int) -> range:
    """Return the page of `room` items, out of `total`, that holds item `at`."""
    start = max(min(at // room * room, total - room), 0)
    return range(start, min(start + room, total))
