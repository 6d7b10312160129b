"""Helpers for tables of files and people: short paths, and CSV in which people's text stays text."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from bandit_tui.core.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(text: str) -> str:
    """Make text safe for a CSV cell. A leading apostrophe stops a spreadsheet from running it as a formula."""
    text = printable(text)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return "'" + text
    return text


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield each row as a line of CSV, with its newline."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in rows:
        writer.writerow(row)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def short_paths(files: Sequence[str]) -> dict[str, str]:
    """Map each file to its path without the folders that all the files share."""
    folders = [PurePath(file).parent.parts for file in files]
    shared = len(os.path.commonprefix(folders))  # noqa: RUF071 (of whole parts, not of letters)
    return {file: str(PurePath(*PurePath(file).parts[shared:])) for file in files}
