"""Who has a seat, which game each plays, and how far they are."""

import hashlib
import secrets
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.rated import secret_seed
from bandit_tui.core.text import printable
from bandit_tui.features.classroom.model.record import (
    ClassGame,
    RoomRecord,
    Seat,
    end_path,
    read_room,
    record_path,
    write_room,
)
from bandit_tui.storage.files import FileError, FileLock, os_cause
from bandit_tui.storage.folder import SUFFIX, fit_for_a_file_name

ORDER_VARIABLE = "BANDIT_TUI_SEAT"  # holds a SeatOrder, so that no name enters a command
MOST_SEATS = 500
LONGEST_NAME = 40
LONGEST_CODE = 20
_CODE_DIGITS = 6


class SeatOrder(msgspec.Struct, frozen=True):
    """The facts that a seat's process is told."""

    folder: str
    game: ClassGame
    seat: Seat
    host_pid: int


class Invitation(msgspec.Struct, frozen=True):
    urls: list[str]
    code: str
    reach: str  # a sentence on who can open the addresses


class Room:
    def __init__(self, folder: Path, game: ClassGame, code: str | None, most_seats: int) -> None:
        """Open a room. A folder that was used before keeps its seats, and its code unless another is given."""
        limits.check_whole("--seats", most_seats, 1, MOST_SEATS)
        if code is not None and not (0 < len(_plain_code(code)) <= len(code) <= LONGEST_CODE and code.isprintable()):
            raise BanditError(f"--code must have from 1 to {LONGEST_CODE} printable characters")
        self.folder = folder
        self.most_seats = most_seats
        self._lock = _locked(folder)
        try:
            self.record = _record_for(folder, game, code)
            write_room(folder, self.record)
        except BanditError:
            self.close()
            raise

    def close(self) -> None:
        self._lock.release()

    @property
    def has_ended(self) -> bool:
        return end_path(self.folder).exists()

    def end_play(self) -> None:
        try:
            end_path(self.folder).touch()
        except OSError as error:
            raise FileError(self.folder, f"cannot be written: {os_cause(error)}") from None

    def is_the_code(self, typed: str) -> bool:
        return secrets.compare_digest(_hash(_plain_code(typed)), _hash(_plain_code(self.record.code)))

    def seat_of(self, token: str) -> Seat | None:
        wanted = _hash(token)
        return next((seat for seat in self.record.seats if seat.token_hash == wanted), None)

    def join(self, typed_name: str) -> str:
        """Give a student a new seat, and return the token that leads back to it."""
        name = printable(" ".join(typed_name.split()))
        if not 0 < len(name) <= LONGEST_NAME:
            raise BanditError(f"Give a name of 1 to {LONGEST_NAME} characters.")
        if self.has_ended:
            raise BanditError("Play has ended in this room.")
        if len(self.record.seats) >= self.most_seats:
            raise BanditError("The room is full: every seat is taken. Tell your lecturer.")
        token = secrets.token_urlsafe()
        number = len(self.record.seats) + 1
        file = "-".join(filter(None, (f"{number:03}", fit_for_a_file_name(name), self.record.id))) + SUFFIX
        seed = self.record.game.settings.seed if self.record.game.shares_seed else secret_seed()
        record = replace(self.record, seats=(*self.record.seats, Seat(number, name, seed, file, _hash(token))))
        write_room(self.folder, record)
        self.record = record
        return token

    @property
    def unfinished_games(self) -> int:
        return sum(self.rounds_played(seat) < self.record.game.settings.rounds for seat in self.record.seats)

    def rounds_played(self, seat: Seat) -> int:
        path = self.folder / seat.file
        try:
            return _rounds_in(path, path.stat().st_size)
        except OSError:
            return 0


def _locked(folder: Path) -> FileLock:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(folder, f"cannot be made a folder: {os_cause(error)}") from None
    lock = FileLock(record_path(folder))
    if not lock.acquire():
        raise FileError(folder, "another host is using this folder")
    return lock


def _record_for(folder: Path, game: ClassGame, code: str | None) -> RoomRecord:
    earlier = read_room(folder)
    if earlier is None or not earlier.seats:
        new_code = "".join(secrets.choice("0123456789") for _ in range(_CODE_DIGITS))
        return RoomRecord(id=secrets.token_hex(3), code=code or (earlier.code if earlier else new_code), game=game)
    if earlier.game != game:
        raise FileError(
            folder, "this folder's class plays another game. Give the same options as before, or another --folder"
        )
    return replace(earlier, code=code or earlier.code)


def _plain_code(code: str) -> str:
    return "".join(code.split()).casefold()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@lru_cache(maxsize=2 * MOST_SEATS)
def _rounds_in(path: Path, _size: int) -> int:
    return max(path.read_bytes().count(b"\n") - 1, 0)
