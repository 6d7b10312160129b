"""A class in progress: each seat's game, whether play is open, the vote, and what the lobby shows."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self
from urllib.parse import quote

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core.arrays import Ints
from bandit_tui.core.errors import BanditError, FileError, os_cause
from bandit_tui.core.game import FINISH, HUMAN
from bandit_tui.core.text import folded
from bandit_tui.features.classroom.model.admission import RoomOptions, hash_of, opening_record, seat_for
from bandit_tui.features.classroom.model.record import (
    GameRequest,
    RivalsPulls,
    RoomRecord,
    Seat,
    end_path,
    fresh_seeds,
    game_folder,
    record_path,
    write_room,
)
from bandit_tui.game.review.model.move import Move
from bandit_tui.game.session.live_game import LiveGame, next_table
from bandit_tui.storage.files import FileLock, replace_file, writing_to
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session, encode_header, encode_rounds, encode_session


class HostedGame:
    """A game or a set whose `session` never holds a move that its file lacks."""

    def __init__(self, path: Path, begin: Callable[[], Session], rivals_pulls: Callable[[int], Ints | None]) -> None:
        """Reopen the game at `path`, or else `begin` it. `rivals_pulls` may know them for a table, from 0."""
        self._path = path
        self._rivals_pulls = rivals_pulls
        self._live: LiveGame | None = None
        self._size: int | None = None  # of the file, while it is known to hold the session and no more
        self._saved_tables = 0  # those whose header is in the file
        has_a_header = path.exists() and b"\n" in path.read_bytes()
        self.session = _as_last_shown(read_session(path)) if has_a_header else begin()
        self.moves = sum(len(table.game.move_rows) for table in self.session.tables)

    def move(self, machine: int, to_the_end: bool, ms: int) -> None:
        """Make a move, or all that are left. If that cannot be saved, raise an `OSError` with nothing played."""
        before = self.session
        live = self._live or LiveGame(before.game.settings, before.game, self._rivals_pulls(len(before.earlier)))
        self._live = None  # until the move is safe
        live.move(machine, FINISH if to_the_end else HUMAN, before.header.show, ms)
        while to_the_end and not live.finished:
            live.move(machine, FINISH, before.header.show)
        self._save(replace(before, game=live.game))
        self.moves += live.settings.move_at(live.played) - live.settings.move_at(before.game.played)
        self._live = None if live.finished else live

    def go_to_next_table(self) -> None:
        """Leave a finished table for the next, which enters the file with its first move."""
        self.session = next_table(self.session)

    def reveal(self) -> None:
        """Mark the table in play as one whose true means were seen, or raise an `OSError`."""
        self._size = None  # a header changes, so the file is written again
        self._save(replace(self.session, header=replace(self.session.header, revealed=True)))

    def _save(self, session: Session) -> None:
        size, self._size = self._size, None
        if size is not None and self._path.is_file() and self._path.stat().st_size == size:
            is_a_new_table = len(session.earlier) == self._saved_tables
            header = encode_header(session.header) if is_a_new_table else b""
            _append(self._path, header + encode_rounds(session.game, slice(self.session.game.played, None)), size)
        else:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(self._path, b"".join(encode_session(session)))
        self.session = replace(session, path=self._path)
        self._saved_tables = len(session.earlier) + 1
        with suppress(OSError):
            self._size = self._path.stat().st_size


def _append(path: Path, data: bytes, size: int) -> None:
    """Add data to a file of this size and force it onto the disk, or else leave the file as it was."""
    try:
        with path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def _as_last_shown(session: Session) -> Session:
    """Return a stored game as it stood after its last whole move, so that this move's outcome can be shown again.

    A move that a crash cut short is dropped. Its outcome was never shown, and the page sends it again.
    """
    game = session.game
    if game.finished:
        return session
    whole_rounds = game.settings.rounds_of_move(game.played).start
    if session.earlier and not whole_rounds:
        return replace(session.earlier[-1], earlier=session.earlier[:-1])
    return replace(session, game=game.prefix(whole_rounds), cut_bytes=0)


class Invitation(msgspec.Struct, frozen=True):
    """How students get in."""

    urls: list[str]
    code: str
    reach: str  # a sentence on who can open the addresses
    links_file: Path | None = None  # with a roster, whose links take the place of the code
    notes: tuple[str, ...] = ()  # sentences for the lecturer, such as which class goes on

    @property
    def link(self) -> str:
        """The address that carries the code."""
        return f"{self.urls[0]}#code={quote(self.code, safe='')}"


class Vote(msgspec.Struct):
    """A position that is put to the students' phones."""

    move: Move
    choices: dict[int, int] = {}  # the machine that each seat has chosen
    is_answered: bool = False

    @property
    def counts(self) -> list[int]:
        """The votes for each machine."""
        chosen = list(self.choices.values())
        return [chosen.count(machine) for machine in range(len(self.move.prices))]


class _Sitting:
    """One game of the class, with each seat's version of it. It is replaced whole when the next game begins."""

    def __init__(self, folder: Path, record: RoomRecord) -> None:
        self.games: dict[int, HostedGame] = {}  # by seat
        self._folder = game_folder(folder, record.game_number)
        self._record = record
        self._rivals = RivalsPulls(record.game, record.seeds)
        for seat in record.seats:
            with suppress(BanditError, OSError):  # it is tried again, and reported, when its student comes
                if (self._folder / seat.file).exists():
                    self.game_of(seat)

    def game_of(self, seat: Seat) -> HostedGame:
        if seat.number not in self.games:
            rivals_pulls = partial(self._rivals.at, seat.number - 1)
            self.games[seat.number] = HostedGame(self._folder / seat.file, partial(self._begin, seat), rivals_pulls)
        return self.games[seat.number]

    def _begin(self, seat: Seat) -> Session:
        own = self._record.game.dealt_to(self._record.seeds[seat.number - 1])
        game = LiveGame(own.settings).game
        header = own.header(game, seat.name)
        number = self._record.game_number
        return Session(replace(header, hosted=True, class_game=number, student_id=seat.student_id or UNSET), game)


class Room:
    def __init__(self, folder: Path, request: GameRequest, options: RoomOptions) -> None:
        """Open a room. A folder that was used before goes on with its seats and its game."""
        options.check()
        asked = request.first_game()
        self.folder = folder
        self.most_seats = options.most_seats
        self.vote: Vote | None = None
        self.troubles: dict[str, str] = {}  # why something cannot be saved or read, by whom that concerns
        self.on_trouble: Callable[[str], object] = lambda _sentence: None
        self._request = request
        self._lock = _locked(folder)
        try:
            self._keep(opening_record(folder, request, asked, options))
        except BanditError:
            self.close()
            raise
        self._sitting = _Sitting(folder, self.record)

    def close(self) -> None:
        self._lock.release()

    def _keep(self, record: RoomRecord) -> None:
        write_room(self.folder, record)
        self.record = record
        self._seats_by_hash = {seat.token_hash: seat for seat in record.seats}

    # Seats

    def seat_of(self, token: str) -> Seat | None:
        return self._seats_by_hash.get(hash_of(token))

    @property
    def why_no_one_can_join(self) -> str | None:
        if self.record.has_roster:
            return "This game needs your private link. Open the whole link that you were sent."
        if self.has_ended:
            return "Play has ended, so no one can join now."
        if len(self.record.seats) >= self.most_seats:
            return "The room is full: every seat is taken. Tell whoever invited you."
        return None

    def join(self, typed_name: str, token: str) -> Seat:
        """Give a student a new seat, to which their token then leads."""
        if reason := self.why_no_one_can_join:
            raise BanditError(reason)
        seat = seat_for(self.record, typed_name, token)
        try:
            self._keep(replace(self.record, seats=(*self.record.seats, seat)))
        except FileError as error:
            self.note_trouble("", f"No one can join, since {error}")
            raise BanditError("Your seat cannot be saved, and the host's screen says why. Try again soon.") from None
        self.note_trouble("", None)
        return seat

    def note_trouble(self, concerning: str, sentence: str | None) -> None:
        """Tell the lecturer what has gone wrong for someone or, with None, that it is over."""
        if sentence is None:
            self.troubles.pop(concerning, None)
        elif self.troubles.get(concerning) != sentence:
            self.troubles[concerning] = sentence
            self.on_trouble(sentence)

    # Games

    def game_of(self, seat: Seat) -> HostedGame:
        """Return a seat's game, or raise a `BanditError` or an `OSError` if its file cannot be read."""
        return self._sitting.game_of(seat)

    def moves_of(self, seat: Seat) -> int:
        game = self._sitting.games.get(seat.number)
        return game.moves if game else 0

    @property
    def sessions(self) -> list[Session]:
        """The games that have a move, in the order of their seats."""
        return [game.session for _, game in sorted(self._sitting.games.copy().items()) if game.moves]

    @property
    def unfinished_games(self) -> int:
        return len(self.record.seats) - sum(session.is_over for session in self.sessions)

    # The lecturer's controls

    @property
    def has_ended(self) -> bool:
        return self.record.has_ended_in(self.folder)

    def end_play(self) -> None:
        with writing_to(self.folder):
            end_path(self.folder).touch()

    def reopen_play(self) -> None:
        """Let everyone play on, also after the deadline."""
        if self.record.is_past_the_deadline:
            self._keep(replace(self.record, plays_past_deadline=True))
        with writing_to(self.folder):
            end_path(self.folder).unlink(missing_ok=True)
        self.vote = None

    def begin_next_game(self) -> None:
        """Deal another game like the last to the same seats. Play must have ended, so that no move is under way."""
        number = self.record.game_number + 1
        self._keep(replace(self.record, game=self._request.fresh_game(), game_number=number, seeds=fresh_seeds()))
        self._sitting = _Sitting(self.folder, self.record)
        self.troubles.clear()
        self.reopen_play()


def _locked(folder: Path) -> FileLock:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(folder, f"cannot be made a folder: {os_cause(error)}") from None
    lock = FileLock(record_path(folder))
    if not lock.acquire():
        raise FileError(folder, "another host is using this folder")
    return lock


class Joined(msgspec.Struct, frozen=True):
    name: str
    moves: int


class Lobby(msgspec.Struct, frozen=True):
    record: RoomRecord
    students: tuple[Joined, ...]
    moves: int  # of the whole game
    most_seats: int
    troubles: tuple[str, ...]

    @classmethod
    def of(cls, room: Room, shows_names: bool) -> Self:
        record = room.record
        seats_with_name = Counter(folded(seat.name) for seat in record.seats)

        def label(seat: Seat) -> str:
            if not shows_names:
                return f"Seat {seat.number}"
            has_a_namesake = seats_with_name[folded(seat.name)] > 1
            return f"{seat.name} ({seat.student_id or seat.number})" if has_a_namesake else seat.name

        return cls(
            record=record,
            students=tuple(Joined(label(seat), room.moves_of(seat)) for seat in record.seats),
            moves=record.game.moves,
            most_seats=room.most_seats,
            troubles=tuple(room.troubles.copy().values()),
        )
