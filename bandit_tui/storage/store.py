"""Saves games and finds them again: the one interface for that, and the store that keeps them as files."""

import io
import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, Protocol, Self

import msgspec
from msgspec import UNSET

from bandit_tui.core.errors import FileError, os_cause
from bandit_tui.core.game import Game
from bandit_tui.core.progress import Progress, silent
from bandit_tui.storage.disclosure import remember_revealed, was_revealed
from bandit_tui.storage.files import FileLock, replace_file
from bandit_tui.storage.folder import fresh_paths
from bandit_tui.storage.history import History, read_history
from bandit_tui.storage.reader import read_session, require_genuine
from bandit_tui.storage.session import Header, Session, encode_header, encode_rounds, encode_session

_ROUNDS_PER_WRITE = 5_000


class GrowingFile:
    """A file that is opened anew for each write, so that the data goes to the file that now has its name."""

    size: int
    _checksum: int
    _last_stamp: tuple[int, int, int]

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self._note_content(content)

    def state(self) -> Literal["ours", "gone", "replaced"]:
        """Tell whether the file is still as we left it. A backup tool may touch it, so its content decides."""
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
        """Add data to the file. After a failure, `size` tells how much was written."""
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
        content = b"".join(pieces)
        replace_file(Path(os.path.realpath(self.path)), content, keep_mode=True)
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


class SessionWriter:
    """Appends a game's rounds to its file. What cannot be written is kept, and tried again."""

    def __init__(self, file: GrowingFile, lock: FileLock, header: Header | None) -> None:
        """`header` is the one that the file is to begin with, or None if the first write must replace the file."""
        self.file = file
        self.saved = 0  # rounds that are wholly in the file
        self.table = header.table if header else UNSET  # of a set, to which those rounds belong
        self._lock = lock
        self._header = header
        self._unwritten = encode_header(header) if header else b""
        self._encoded = 0  # rounds that are in the file or in `_unwritten`
        self._cut_bytes = 0
        self._is_new = True

    @classmethod
    def create(cls, path: Path, header: Header) -> Self:
        path.touch(exist_ok=False)
        file = GrowingFile(path, b"")
        lock = FileLock(path)
        lock.acquire()
        return cls(file, lock, header if header.table in (UNSET, 1) else None)

    @classmethod
    def create_in_sessions_folder(cls, header: Header) -> Self:
        paths = fresh_paths(header)
        while True:
            with suppress(FileExistsError):
                return cls.create(next(paths), header)

    @classmethod
    def resume(cls, path: Path) -> tuple[Self, Session]:
        """Take hold of an unfinished session. Its file stays as it is until the next round."""
        _require_unfinished(read_session(path), path)  # so that the lock is not blamed for these faults
        lock = lock_game(path)
        try:
            session = read_session(path)  # again, now that no one else can add to it
            content = _resumable_content(session, path)
            writer = cls(GrowingFile(path, content), lock, None if session.earlier else session.header)
        except BaseException:
            lock.release()
            raise
        whole_lines = content[: len(content) - session.cut_bytes]
        writer._unwritten = b"" if whole_lines.endswith((b"\n", b"\r")) else b"\n"
        writer._cut_bytes = session.cut_bytes
        writer._is_new = False
        writer.table = session.header.table
        writer.saved = writer._encoded = session.game.played
        return writer, session

    def write(self, header: Header, game: Game, earlier: Sequence[Session] = ()) -> None:
        """Append the rounds that the file lacks. A header that has changed means writing it all again."""
        if header != self._header:
            self.file.rewrite(encode_session(Session(header, game, earlier=tuple(earlier))))
            self._header = header
            self.table = header.table
            self._is_new = False
            self._unwritten = b""
            self._cut_bytes = 0
            self.saved = self._encoded = game.played
        while self.saved < game.played:
            rounds = slice(self._encoded, min(game.played, self.saved + _ROUNDS_PER_WRITE))
            self._unwritten += encode_rounds(game, rounds)
            self._encoded = rounds.stop
            self._flush()

    def _flush(self) -> None:
        if self._cut_bytes:
            self.file.drop_last(self._cut_bytes)
            self._cut_bytes = 0
        size_before = self.file.size
        try:
            self.file.append(self._unwritten)
        finally:
            self._unwritten = self._unwritten[self.file.size - size_before :]
            self.saved = max(self.saved, self._encoded - self._unwritten.count(b"\n"))

    def close(self) -> None:
        self._lock.release()
        with suppress(OSError):
            if self._is_new and not self.saved and self.file.state() == "ours":
                self.file.path.unlink()  # a full disk can leave such a stump, which is no game


def lock_game(path: Path) -> FileLock:
    """Return the lock on a stored game, already taken, or refuse a game that is open elsewhere."""
    lock = FileLock(path)
    if not lock.acquire():
        raise FileError(path, "this game is open in another bandit-tui; quit that one first")
    return lock


def _require_unfinished(session: Session, path: Path) -> None:
    if session.game.finished:
        raise FileError(path, "this game is finished; replay or review it")


def _resumable_content(session: Session, path: Path) -> bytes:
    _require_unfinished(session, path)
    require_genuine(session)
    try:
        with path.open("r+b") as file:
            return file.read()
    except OSError as error:
        raise FileError(path, f"cannot go on writing here: {os_cause(error)}") from None


class SaveStatus(msgspec.Struct, frozen=True):
    path: Path | None  # the file, once it holds a round
    unsaved: int  # rounds
    resumable: bool
    trouble: str | None  # why the last write failed
    moved_because: str | None  # why the game is in the sessions folder, and not where it was meant to be


class Recording(Protocol):
    """Keeps one game saved as it is played."""

    header: Header  # it may gain a fact during play, or become that of a set's next table
    earlier: tuple[Session, ...]  # the set's tables before that one

    def save(self, game: Game) -> None:
        """Store the rounds that are not stored yet. Trouble shows in `status`, and is never raised."""

    def save_final(self, game: Game) -> None:
        """Store a game that is over or is being left, as durably as the store can."""

    def status(self, game: Game) -> SaveStatus:
        """Say how much of the game is stored, and where."""

    def close(self) -> None:
        """Let go of the game, so that it can be reopened."""


class Store(Protocol):
    """The place where one person's games are kept."""

    def record(self, header: Header, path: Path | None = None) -> Recording:
        """Begin to save a new game: under `path`, or else under a name of the store's choice."""

    def reopen(self, path: Path) -> tuple[Recording, Session]:
        """Take hold of an unfinished game, to go on with it."""

    def read(self, path: Path) -> Session:
        """Return a stored game, or raise a `BanditError` that says why it cannot be read."""

    def history(self, progress: Progress = silent) -> History:
        """Return a summary of every game."""

    def note_revealed(self, header: Header) -> None:
        """Remember that an unfinished game's means were seen from outside it."""

    def was_revealed(self, header: Header) -> bool:
        """Tell whether `note_revealed` was called for this game."""


class Recorder:
    """Saves one game as it is played. The file is created with the first round."""

    def __init__(self, header: Header, path: Path | None = None) -> None:
        """Prepare to save to `path`, or else to a new file in the sessions folder."""
        self.header = header  # it may gain a fact during play
        self.earlier: tuple[Session, ...] = ()
        self._wanted = path
        self._writer: SessionWriter | None = None
        self._trouble: str | None = None
        self._moved_because: str | None = None

    @classmethod
    def resume(cls, path: Path) -> tuple[Self, Session]:
        writer, session = SessionWriter.resume(path)
        recorder = cls(session.header, path)
        recorder.earlier = session.earlier
        recorder._writer = writer
        return recorder, session

    def status(self, game: Game) -> SaveStatus:
        saved = self._writer.saved if self._writer and self._writer.table == self.header.table else 0
        return SaveStatus(
            path=self._writer.file.path if self._writer and (saved or self.earlier) else None,
            unsaved=game.played - saved,
            resumable=saved < game.settings.rounds or not self.header.is_last_table,
            trouble=self._trouble,
            moved_because=self._moved_because,
        )

    def save(self, game: Game) -> None:
        if not game.played and not self.earlier:
            return
        try:
            self._current_writer().write(self.header, game, self.earlier)
        except OSError as error:
            self._trouble = os_cause(error)
        else:
            self._trouble = None

    def save_final(self, game: Game) -> None:
        """Force a game that is over or being left onto the disk, in the sessions folder as a last resort."""
        self.save(game)
        if self._trouble and self._wanted:
            self._try_the_sessions_folder(game)
        if self._writer and self._writer.saved:
            with suppress(OSError):  # not every file system can
                self._writer.file.force_to_disk()

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _current_writer(self) -> SessionWriter:
        """Return a writer to a file that is still ours. A file that has gone is made again; a stranger's is left."""
        if self._writer:
            if self._writer.file.state() == "ours":
                return self._writer
            self._wanted = self._writer.file.path
            self._writer.close()
            self._writer = None
        if self._wanted:
            try:
                self._writer = SessionWriter.create(self._wanted, self.header)
            except FileExistsError:
                self._moved_because = f"another file has taken the place of {self._wanted}"
                self._wanted = None
        if self._writer is None:
            self._writer = SessionWriter.create_in_sessions_folder(self.header)
        return self._writer

    def _try_the_sessions_folder(self, game: Game) -> None:
        spare = Recorder(self.header)
        spare.earlier = self.earlier
        spare.save(game)
        if spare._trouble:
            spare.close()
            return
        self.close()
        self._moved_because = f"{self._wanted} could not be written ({self._trouble})"
        self._writer = spare._writer
        self._wanted = None
        self._trouble = None


class FolderStore:
    """Keeps games as files, by default in the sessions folder."""

    record = staticmethod(Recorder)
    reopen = staticmethod(Recorder.resume)
    read = staticmethod(read_session)
    history = staticmethod(read_history)
    note_revealed = staticmethod(remember_revealed)
    was_revealed = staticmethod(was_revealed)


FILES: Store = FolderStore()
