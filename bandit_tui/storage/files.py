"""Opening people's files, with errors that name the file and the cause."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bandit_tui.core.errors import BanditError

NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"


class FileError(BanditError):
    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        self.reason = cause if line is None else f"line {line}: {cause}"
        super().__init__(f"{path}: {self.reason}")


def os_cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@contextmanager
def open_text(path: Path, what: str, most_mb: int) -> Iterator[TextIO]:
    """Bytes that are not UTF-8 come through as surrogates, so that a reader can name their line."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            kind = "a folder" if stat.S_ISDIR(found.st_mode) else "a pipe or device"
            raise FileError(path, f"this is {kind}, not a {what} file")
        if found.st_size > most_mb * 2**20:
            raise FileError(path, f"a {what} file may be at most {most_mb} MB")
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            yield file
    except OSError as error:
        raise FileError(path, os_cause(error)) from None


def refuse_existing(path: Path) -> None:
    try:
        path.lstat()
    except OSError:
        return
    raise FileError(path, "this already exists, and is never overwritten; choose another name")
