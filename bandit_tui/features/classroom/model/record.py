"""What a host keeps beside its class's games, so that the host can be started again."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from bandit_tui.core import clock, limits
from bandit_tui.core.errors import BanditError, FileError, parser_cause
from bandit_tui.core.rated import secret_seed
from bandit_tui.features.classroom.model.class_game import ClassGame
from bandit_tui.storage.files import Versioned, open_text, replace_file, writing_to

FORMAT = 2
MOST_SEATS = 500
_MOST_MB = 4


class Seat(msgspec.Struct, frozen=True):
    number: int  # from 1
    name: str
    file: str  # its name in each game's folder
    token_hash: str  # of the cookie, or of the key in a private link
    student_id: str = ""  # these three come with a roster
    email: str = ""
    link_key: str = ""


class RoomRecord(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str  # tells this room's cookie from another's
    code: str
    asked: ClassGame  # what the options describe, by which a restart with other options is noticed
    game: ClassGame  # the one in play
    game_number: int = 1
    seeds: tuple[int, ...]  # a secret one for every seat, taken or not
    seats: tuple[Seat, ...] = ()
    until: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    plays_past_deadline: bool = False  # since the lecturer has reopened play

    @property
    def has_roster(self) -> bool:
        return bool(self.seats and self.seats[0].student_id)  # all seats have an id, or none has

    @property
    def student_ids(self) -> set[str]:
        return {seat.student_id for seat in self.seats if seat.student_id}

    @property
    def deadline(self) -> datetime | None:
        return None if self.plays_past_deadline else self.until

    @property
    def is_past_the_deadline(self) -> bool:
        return self.deadline is not None and clock.now() >= self.deadline

    def has_ended_in(self, folder: Path) -> bool:
        """Tell whether the deadline or the lecturer has ended play."""
        return self.is_past_the_deadline or end_path(folder).exists()


class _SeatOfFormat1(Seat, frozen=True, kw_only=True):
    seed: int


class _RoomOfFormat1(msgspec.Struct, frozen=True):
    """A room with one game, whose seats got their seeds as they were taken."""

    id: str
    code: str
    game: ClassGame
    seats: tuple[_SeatOfFormat1, ...] = ()

    def migrated(self) -> RoomRecord:
        seats = tuple(Seat(seat.number, seat.name, seat.file, seat.token_hash) for seat in self.seats)
        seeds = (*(seat.seed for seat in self.seats), *fresh_seeds()[len(seats) :])
        return RoomRecord(id=self.id, code=self.code, asked=self.game, game=self.game, seeds=seeds, seats=seats)


def fresh_seeds() -> tuple[int, ...]:
    return tuple(secret_seed() for _ in range(MOST_SEATS))


def record_path(folder: Path) -> Path:
    return folder / ".room.json"


def end_path(folder: Path) -> Path:
    """Return the path of the file whose existence means that play has ended."""
    return folder / ".ended"


def game_folder(folder: Path, game_number: int) -> Path:
    """Return the folder that holds the files of one of a class's games."""
    return folder if game_number == 1 else folder / f"game-{game_number}"


def read_room(folder: Path) -> RoomRecord | None:
    path = record_path(folder)
    if not os.path.lexists(path):
        return None
    with open_text(path, "room", _MOST_MB) as file:
        text = file.read()
    try:
        version = msgspec.json.decode(text, type=Versioned).format
        if version <= FORMAT:
            return _parse(text, version)
    except (msgspec.DecodeError, UnicodeError, RecursionError, BanditError) as error:
        raise FileError(path, f"it is damaged ({parser_cause(error)}); give another --folder") from None
    raise FileError(path, "it is from a newer bandit-tui; upgrade to open it")


def _parse(text: str, version: int) -> RoomRecord:
    if version == 1:
        record = msgspec.json.decode(text, type=_RoomOfFormat1).migrated()
    else:
        record = msgspec.json.decode(text, type=RoomRecord)
    for table in record.game.tables:
        table.settings.check(limits.GAME)
    is_in_order = [seat.number for seat in record.seats] == list(range(1, len(record.seats) + 1))
    if not is_in_order or len(record.seeds) < MOST_SEATS:
        raise BanditError("a seat or a seed is missing")
    return record


def write_room(folder: Path, record: RoomRecord) -> None:
    with writing_to(folder):
        replace_file(record_path(folder), msgspec.json.encode(record))
