"""Reads a CSV file that a course site has exported, or that a spreadsheet has saved again."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import webencodings

from bandit_tui.core.errors import FileError
from bandit_tui.core.limits import MB
from bandit_tui.storage.files import open_text

_EXCELS_FIRST_LINE = re.compile(r'"?sep=(?P<separator>[,;\t|])')
_NOT_TEXT = "this is not UTF-8 text; save the file as CSV UTF-8"


def read_rows(path: Path, what: str, most_mb: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, with its line number. All are as long as the first, which heads them."""
    text = _read_text(path, what, most_mb)
    csv.field_size_limit(most_mb * MB)  # a cell of Moodle's may hold a whole essay
    first_line = text.lstrip().partition("\n")[0]
    declared = _EXCELS_FIRST_LINE.match(text)
    separator = declared["separator"] if declared else max(",;\t", key=first_line.count)
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
    width = 0
    try:
        if declared:
            next(reader)
        for row in reader:
            if not "".join(row).strip():
                continue
            width = width or len(row)
            if "".join(row[width:]).strip():
                cause = "it has more cells than headings; put the headings first, and a name with a comma in quotes"
                raise FileError(path, cause, reader.line_num)
            yield reader.line_num, (row + [""] * width)[:width]
    except csv.Error as error:
        raise FileError(path, f"this is not CSV: {error}", reader.line_num) from None


def _read_text(path: Path, what: str, most_mb: int) -> str:
    """Read UTF-8, or the UTF-16 that a byte-order mark announces. Every line then ends in a line feed."""
    try:
        with open_text(path, what, most_mb) as file:
            text, _ = webencodings.decode(file.buffer.read(), "utf-8", errors="strict")
    except UnicodeError:
        raise FileError(path, _NOT_TEXT) from None
    if "\0" in text:
        raise FileError(path, _NOT_TEXT)
    return re.sub("\r\n?", "\n", text)
