"""Keeps two processes from playing on in one session file."""

import io
import os
import zlib
from contextlib import suppress
from pathlib import Path

import filelock


class SessionLock:
    """It is held on a hidden file beside the session, because on Windows a locked file cannot be read."""

    def __init__(self, session: Path) -> None:
        real = Path(os.path.realpath(session))
        name = zlib.crc32(os.fsencode(os.path.normcase(real.name)))  # short, however long the session's is
        self._path = real.with_name(f".bandit-tui-{name:08x}.lock")
        self._file: io.FileIO | None = None

    def acquire(self) -> bool:
        """False if another process has it. Where there are no locks, as on some network drives, play goes on."""
        try:
            self._file = io.FileIO(self._path, "a")
            is_ours = filelock.lock_descriptor(self._file.fileno(), blocking=False)
        except OSError:
            return True
        if not is_ours:
            self._file.close()
            self._file = None
        return is_ours

    def release(self) -> None:
        if self._file is None:
            return
        self._file.close()
        self._file = None
        with suppress(OSError):
            self._path.unlink()
