"""Rows as CSV, in which people's text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from bandit_tui.core.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    text = printable(text)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return "'" + text
    return text


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Each with its newline."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in rows:
        writer.writerow(row)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
