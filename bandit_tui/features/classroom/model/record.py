"""What a host keeps beside its class's games, so that the host can be started again."""

import os
from pathlib import Path

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Show
from bandit_tui.core.settings import Settings
from bandit_tui.storage.files import FileError, open_text, os_cause, parser_cause, replace_file
from bandit_tui.storage.session import Aids

FORMAT = 1
_MOST_MB = 4


class ClassGame(msgspec.Struct, frozen=True):
    settings: Settings  # with a seed of 0, unless it is shared
    shares_seed: bool
    show: Show
    aids: Aids

    @property
    def shares_means(self) -> bool:
        return self.shares_seed or self.settings.listed is not None


class Seat(msgspec.Struct, frozen=True):
    number: int  # from 1
    name: str
    seed: int
    file: str  # its name in the folder
    token_hash: str  # the token itself is in the student's browser only


class RoomRecord(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str  # tells this room's cookie from another's
    code: str
    game: ClassGame
    seats: tuple[Seat, ...] = ()


def record_path(folder: Path) -> Path:
    return folder / ".room.json"


def end_path(folder: Path) -> Path:
    """Return the path of the file whose existence means that play has ended."""
    return folder / ".ended"


def read_room(folder: Path) -> RoomRecord | None:
    path = record_path(folder)
    if not os.path.lexists(path):
        return None
    with open_text(path, "room", _MOST_MB) as file:
        text = file.read()
    try:
        record = msgspec.json.decode(text, type=RoomRecord)
        record.game.settings.check(limits.GAME)
    except (msgspec.DecodeError, UnicodeError, RecursionError, BanditError) as error:
        raise FileError(path, f"it is damaged ({parser_cause(error)}); give another --folder") from None
    if record.format > FORMAT:
        raise FileError(path, "it is from a newer bandit-tui; upgrade to open it")
    return record


def write_room(folder: Path, record: RoomRecord) -> None:
    try:
        replace_file(record_path(folder), msgspec.json.encode(record))
    except OSError as error:
        raise FileError(folder, f"cannot be written: {os_cause(error)}") from None
