"""Keeps two processes from writing to one file."""

import io
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path


class FileLock:
    """A lock on writing to a file. It is held on a hidden file beside it, as Windows cannot read a locked file."""

    def __init__(self, path: Path) -> None:
        real = Path(os.path.realpath(path))
        name = zlib.crc32(os.fsencode(os.path.normcase(real.name)))  # short, however long the file's is
        self._path = real.with_name(f".bandit-tui-{name:08x}.lock")
        self._file: io.FileIO | None = None

    def acquire(self) -> bool:
        """Take the lock, or return False if another process has it. A drive without locks always grants it."""
        import filelock  # slow to import, and a game needs no lock before its first pull

        try:
            self._file = io.FileIO(self._path, "a")
            is_ours = filelock.lock_descriptor(self._file.fileno(), blocking=False)
        except OSError:
            return True
        # Its last holder may have removed the file between our opening it and our locking it.
        is_ours = is_ours and self._is_still_in_place(self._file)
        if not is_ours:
            self._file.close()
            self._file = None
        return is_ours

    def _is_still_in_place(self, file: io.FileIO) -> bool:
        try:
            return os.path.samestat(os.fstat(file.fileno()), self._path.stat())
        except OSError:
            return False

    def release(self, keep_file: bool = False) -> None:
        """Release the lock. Use `keep_file` if others may wait: Windows cannot open a file being removed."""
        if self._file is None:
            return
        if sys.platform == "win32":  # an open file cannot be removed there, by us or by anyone else
            self._file.close()
        if not keep_file:
            with suppress(OSError):
                self._path.unlink()
        self._file.close()
        self._file = None
