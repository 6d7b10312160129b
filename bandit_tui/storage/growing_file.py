"""A file that we only append to, and that anyone may delete, move or replace meanwhile."""

import io
import os
import shutil
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from bandit_tui.storage.new_file import draft_beside, write_to_disk


class GrowingFile:
    """It is opened for each write, so that what is written always goes to the file that now has its name."""

    size: int
    _checksum: int
    _last_stamp: tuple[int, int, int]

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self._note_content(content)

    @classmethod
    def create(cls, path: Path) -> Self:
        path.touch(exist_ok=False)
        return cls(path, b"")

    def state(self) -> Literal["ours", "gone", "replaced"]:
        """A backup or syncing tool may touch the file, so what counts in the end is its content."""
        try:
            if self._stamp() == self._last_stamp:
                return "ours"
            is_ours = self.path.is_file() and self.path.stat().st_size == self.size
            if is_ours and zlib.crc32(self.path.read_bytes()) == self._checksum:
                self._last_stamp = self._stamp()
                return "ours"
        except FileNotFoundError:
            return "gone"
        return "replaced"

    def append(self, data: bytes) -> None:
        """After a failure, `size` tells how far it got."""
        try:
            with io.FileIO(self.path, "a") as file:
                while data:
                    written = file.write(data)
                    self.size += written
                    self._checksum = zlib.crc32(data[:written], self._checksum)
                    data = data[written:]
        finally:
            with suppress(OSError):
                self._last_stamp = self._stamp()

    def rewrite(self, pieces: Iterable[bytes]) -> None:
        """Atomically: a crash leaves the old content or the new."""
        content = b"".join(pieces)
        real = Path(os.path.realpath(self.path))
        draft = draft_beside(real)
        try:
            write_to_disk(draft, [content])
            shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
        self._note_content(content)

    def drop_last(self, count: int) -> None:
        os.truncate(self.path, self.size - count)
        self._note_content(self.path.read_bytes())

    def force_to_disk(self) -> None:
        with io.FileIO(self.path, "a") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # the new name too, where the system lets one open a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _note_content(self, content: bytes) -> None:
        self.size = len(content)
        self._checksum = zlib.crc32(content)
        self._last_stamp = self._stamp()

    def _stamp(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
