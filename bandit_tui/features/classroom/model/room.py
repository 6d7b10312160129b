"""A class in progress: its seats and their games, whether play is open, and the vote."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError, FileError, os_cause
from bandit_tui.features.classroom.model.admission import RoomOptions, hash_of, opening_record, seat_for
from bandit_tui.features.classroom.model.class_game import GameRequest, RivalsPulls
from bandit_tui.features.classroom.model.hosted_game import HostedGame
from bandit_tui.features.classroom.model.record import (
    RoomRecord,
    Seat,
    end_path,
    fresh_seeds,
    game_folder,
    record_path,
    write_room,
)
from bandit_tui.game.review.model.move import Move
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.storage.files import FileLock, writing_to
from bandit_tui.storage.session import Session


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
