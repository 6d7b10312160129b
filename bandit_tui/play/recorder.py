"""Appends a game to its file as it is played."""

import io
import itertools
import os
from contextlib import suppress
from pathlib import Path

import filelock
import msgspec

from bandit_tui.core.game import Game
from bandit_tui.storage.files import FileError, os_cause
from bandit_tui.storage.folder import fresh_path
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Header, Session, encode_header, encode_rounds
from bandit_tui.storage.verify import require_genuine

_ROUNDS_PER_WRITE = 5_000


class SaveStatus(msgspec.Struct, frozen=True):
    path: Path
    saved: int  # rounds
    unsaved: int
    resumable: bool
    trouble: str | None  # why the last write failed


class Recorder:
    """Creates its file with the first round. What cannot be written is kept, and tried again."""

    def __init__(self, header: Header, path: Path | None = None) -> None:
        """Without a path, the game gets a new file in the sessions folder."""
        self.header = header
        self.path = path or fresh_path(header)
        self.trouble: str | None = None
        self.saved = 0  # rounds that are wholly in the file
        self._in_folder = path is None
        self._file: io.FileIO | None = None
        self._unwritten = encode_header(header)
        self._encoded = 0
        self._cut_at: int | None = None
        self._only_a_header = True

    @classmethod
    def resume(cls, path: Path) -> tuple["Recorder", Session]:
        """Take hold of an unfinished session. Its file stays as it is until the next round."""
        read_session(path)  # names the cause if this is no session at all
        try:
            file = io.FileIO(path, "a+")
        except OSError as error:
            raise FileError(path, f"cannot go on writing here: {os_cause(error)}") from None
        try:
            if not filelock.lock_descriptor(file.fileno(), blocking=False):
                raise FileError(path, "this game is open in another bandit-tui; quit that one first")
            session = read_session(path)  # again, now that no one else can add to it
            if session.game.finished:
                raise FileError(path, "this game is finished; replay or review it")
            require_genuine(session)
        except BaseException:
            file.close()
            raise
        recorder = cls(session.header, path)
        recorder._adopt(file, session)
        return recorder, session

    def save(self, game: Game) -> None:
        """Append the rounds that the file lacks."""
        try:
            while self.saved < game.played:
                rounds = slice(self._encoded, min(game.played, self.saved + _ROUNDS_PER_WRITE))
                self._unwritten += encode_rounds(game, rounds)
                self._encoded = rounds.stop
                self._write()
                self.saved, self.trouble = self._encoded, None
        except OSError as error:
            self.trouble = os_cause(error)

    def status(self, game: Game) -> SaveStatus:
        resumable = self.saved < game.settings.rounds
        return SaveStatus(self.path, self.saved, game.played - self.saved, resumable, self.trouble)

    def close(self) -> None:
        if self._file is None or self._file.closed:
            return
        self._file.close()
        if self._only_a_header:  # a full disk can leave such a stump, which is no game
            with suppress(OSError):
                self.path.unlink()

    def _adopt(self, file: io.FileIO, session: Session) -> None:
        end = file.seek(-session.cut_bytes - 1, os.SEEK_END) + 1
        self._unwritten = b"" if file.read(1) in b"\r\n" else b"\n"
        self._file, self._cut_at, self._only_a_header = file, end, False
        self.saved = self._encoded = session.game.played

    def _write(self) -> None:
        if self._file is None:
            self._file = self._create()
            filelock.lock_descriptor(self._file.fileno())
        if self._cut_at is not None:
            self._file.truncate(self._cut_at)
            self._cut_at = None
        while self._unwritten:
            self._unwritten = self._unwritten[self._file.write(self._unwritten) :]
            self.saved = max(self.saved, self._encoded - self._unwritten.count(b"\n"))
            self._only_a_header = self._only_a_header and not self.saved

    def _create(self) -> io.FileIO:
        if not self._in_folder:
            return io.FileIO(self.path, "x")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        copies = itertools.count(2)
        while True:
            try:
                return io.FileIO(self.path, "x")
            except FileExistsError:
                self.path = fresh_path(self.header, next(copies))
