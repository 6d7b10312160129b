"""The game that a class plays, and the record from which its host can be started again."""

import os
import threading
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, cast

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import clock, limits
from bandit_tui.core.arrays import Ints
from bandit_tui.core.errors import BanditError, FileError, parser_cause
from bandit_tui.core.game import Show
from bandit_tui.core.options import Options
from bandit_tui.core.rated import secret_seed
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.core.settings import Settings
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.sets.dealing import requested_game, shuffled_places, table_seed
from bandit_tui.storage.files import Versioned, open_text, replace_file, writing_to
from bandit_tui.storage.scenarios import HIGH_STAKES, Scenario, load_scenario
from bandit_tui.storage.session import Aids, GameSet, Table

CLASS_ROUNDS = 40  # of a class's single game, unless the lecturer asks for another number
_SEATS_AT_ONCE = 100
_MOST_ROUNDS_AT_ONCE = 5_000
FORMAT = 2
MOST_SEATS = 500
_MOST_MB = 4


class ClassGame(msgspec.Struct, frozen=True, dict=True):
    settings: Settings  # of the first table. Its seed counts only if it is shared.
    shares_seed: bool
    show: Show
    aids: Aids
    set: GameSet | None = None
    shuffles_tables: bool = False  # for each student
    advises: bool = False  # whether students see what UCB would pull in their place

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.set.tables if self.set else (Table(self.settings, self.show),)

    @property
    def moves(self) -> int:
        return sum(table.settings.moves for table in self.tables)

    @property
    def is_quiet(self) -> bool:
        return self.set is not None and self.set.quiet

    @cached_property
    def shares_means(self) -> bool:
        """Whether one student's true means would tell another student about theirs."""
        is_listed = any(table.settings.listed is not None for table in self.tables)
        return is_listed or any(self._has_one_seed(place) for place in range(len(self.tables)))

    def _has_one_seed(self, place: int) -> bool:
        """Tell whether a table is the same for everyone: under `--seed`, or where a scenario gives it a seed."""
        if self.shares_seed or self.set is None or self.set.seed is None:
            return self.shares_seed
        return self.tables[place].settings.seed != table_seed(self.set.seed, place)

    def seed_at(self, place: int, own_seed: int) -> int:
        """Return the seed of the table at this place, from 0, for the student with this secret seed."""
        if self._has_one_seed(place):
            return self.tables[place].settings.seed
        return table_seed(own_seed, place) if self.set else own_seed

    def order_for(self, own_seed: int) -> list[int]:
        """Return the places of the tables in the order in which a student plays them."""
        if self.shuffles_tables and not self.shares_seed:
            return shuffled_places(own_seed, len(self.tables))
        return list(range(len(self.tables)))

    def dealt_to(self, own_seed: int) -> NewGame:
        """Return a student's own game: the class's records and stakes, with true means of their own."""
        tables = []
        for place in self.order_for(own_seed):
            settings = replace(self.tables[place].settings, seed=self.seed_at(place, own_seed))
            tables.append(replace(self.tables[place], settings=settings))
        own_set = replace(self.set, tables=tuple(tables), seed=None, options=()) if self.set else None
        return NewGame(tables[0].settings, tables[0].show, self.aids, set=own_set)


class GameRequest(msgspec.Struct, frozen=True):
    """What the lecturer has asked for. Each of the class's games is dealt from it."""

    options: Options = Options()
    scenario: str | None = None
    show: Show | None = None
    hints: bool | None = None  # None shows the indices in an open game, but no advice

    @property
    def is_the_default(self) -> bool:
        return self.options == Options() and self.scenario is None and self.show in (None, "blind")

    def first_game(self) -> ClassGame:
        """Return the game on the seed that was given, or else on seed 0. The same request gives the same game."""
        return self._deal(None)

    def fresh_game(self) -> ClassGame:
        """Return such a game on a new secret seed, so that a dealt set has new positions."""
        return self._deal(secret_seed())

    def _deal(self, seed: int | None) -> ClassGame:
        source = HIGH_STAKES if self.is_the_default else self.scenario
        scenario = Scenario() if source is None else load_scenario(source)
        options = self.options
        given_seed = scenario.seed if options.seed is None else options.seed
        has_a_length = options.rounds or options.stakes or scenario.rounds or scenario.stakes
        if options.rounds is None and not has_a_length and scenario.tables is None:
            options = replace(options, rounds=CLASS_ROUNDS)
        game = requested_game(replace(options, seed=seed or given_seed or 0), source, usual_show="blind")
        game = game if scenario.quiet else game.shown_as(self.show)
        shares_seed = given_seed is not None
        dealt = ClassGame(game.settings, shares_seed, game.show, game.aids, game.set, scenario.shuffle_tables)
        if any(table.show == "all" for table in dealt.tables):
            raise BanditError("a class cannot play with the means in view; give --show blind or --show open")
        return self._with_hints(dealt if shares_seed else _with_listed_means_shuffled(dealt))

    def _with_hints(self, game: ClassGame) -> ClassGame:
        is_open = any(table.show == "open" for table in game.tables)
        shows_indices = (is_open if self.hints is None else self.hints) and not game.is_quiet
        aids = replace(game.aids, no_hints=not shows_indices)
        return replace(game, aids=aids, advises=shows_indices and bool(self.hints))


def _with_listed_means_shuffled(game: ClassGame) -> ClassGame:
    def shuffled(settings: Settings) -> Settings:
        return replace(settings, shuffle=True) if settings.listed else settings

    if game.set is None:
        return replace(game, settings=shuffled(game.settings))
    tables = tuple(replace(table, settings=shuffled(table.settings)) for table in game.set.tables)
    return replace(game, settings=tables[0].settings, set=replace(game.set, tables=tables))


class RivalsPulls:
    """Plays the rival's side of the tables with stakes, for a hundred seats at once.

    That takes about as long as for one seat alone, and a whole class makes its biggest move at the same moment.
    """

    def __init__(self, game: ClassGame, seeds: Sequence[int]) -> None:
        """Take the secret seed of every seat, in their order."""
        self._game = game
        self._seeds = seeds
        self._played: dict[tuple[int, int], Ints] = {}  # by table and first seat
        self._orders: dict[int, list[int]] = {}  # of the tables, by seat
        self._lock = threading.Lock()

    def at(self, seat: int, table: int) -> Ints | None:
        """Return the pulls at a seat's table, both from 0, or None where they are best worked out move by move."""
        if seat not in self._orders:
            self._orders[seat] = self._game.order_for(self._seeds[seat])
        place = self._orders[seat][table]
        settings = self._game.tables[place].settings
        if not settings.stakes or settings.rounds > _MOST_ROUNDS_AT_ONCE:
            return None
        first = seat - seat % _SEATS_AT_ONCE
        with self._lock:
            if (place, first) not in self._played:
                seeds = [self._game.seed_at(place, own) for own in self._seeds[first : first + _SEATS_AT_ONCE]]
                self._played[place, first] = _play_side_by_side(settings, np.array(seeds, np.int64))
        return np.asarray(self._played[place, first][seat - first], np.int64)


def _play_side_by_side(settings: Settings, seeds: Ints) -> Ints:
    runs = Runs(settings, seeds)
    pulls = np.empty((len(seeds), settings.rounds), np.int8)
    for t in range(1, settings.rounds + 1):
        chosen = settings.rival_policy.choose(runs.seen(t))
        runs.pull(chosen, t)
        pulls[:, t - 1] = chosen
    return cast(Ints, pulls)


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
