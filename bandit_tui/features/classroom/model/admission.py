"""The record with which a room opens, and who gets a seat in it: by the code, or by a roster."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import date, datetime, time
from difflib import get_close_matches
from itertools import chain, count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock, limits
from bandit_tui.core.errors import BanditError, FileError, quoted
from bandit_tui.core.options import Options
from bandit_tui.core.text import folded, printable
from bandit_tui.features.classroom.model.record import (
    CLASS_ROUNDS,
    MOST_SEATS,
    ClassGame,
    GameRequest,
    RoomRecord,
    Seat,
    fresh_seeds,
    read_room,
)
from bandit_tui.features.classroom.model.roster import Enrolled
from bandit_tui.storage.folder import SUFFIX, fit_for_a_file_name

LONGEST_NAME = 40
LONGEST_CODE = 20
_CODE_DIGITS = 6
_KEY_BYTES = 16


class RoomOptions(msgspec.Struct, frozen=True):
    """What `host` is told about its room. A room that is opened again keeps whatever is left out."""

    code: str | None = None
    most_seats: int = MOST_SEATS
    roster: Sequence[Enrolled] = ()
    until: datetime | None = None

    def check(self) -> None:
        limits.check_whole("--seats", self.most_seats, 1, MOST_SEATS)
        code = self.code
        if code is not None and not (0 < len(_plain_code(code)) <= len(code) <= LONGEST_CODE and code.isprintable()):
            raise BanditError(f"--code must have from 1 to {LONGEST_CODE} printable characters")
        if code is not None and self.roster:
            raise BanditError("--code and --roster contradict each other: with a roster, only its links lead in")
        if len(self.roster) > self.most_seats:
            raise BanditError(f"the roster lists {len(self.roster):,} students, but there are {self.most_seats} seats")


def opening_record(folder: Path, request: GameRequest, asked: ClassGame, options: RoomOptions) -> RoomRecord:
    """Return the record of a new room, or else the folder's own, brought up to date with the options."""
    record = read_room(folder)
    if record is None or not record.seats:
        if options.until and options.until <= clock.now():
            raise BanditError(f"--until is in the past: {options.until:%Y-%m-%d %H:%M}")
        code = record.code if record else "".join(secrets.choice("0123456789") for _ in range(_CODE_DIGITS))
        game = asked if asked.shares_seed else request.fresh_game()
        until = record.until if record and record.until and record.until > clock.now() else None
        record = RoomRecord(
            id=secrets.token_hex(3), code=code, asked=asked, game=game, seeds=fresh_seeds(), until=until
        )
    elif not _is_the_same_game(record.asked, asked, request):
        raise FileError(
            folder, "this folder's class plays another game. Give the same options as before, or another --folder"
        )
    elif options.roster and not record.has_roster:
        raise FileError(folder, "this folder's class joined with a code, so give another --folder for a roster")
    if options.until and options.until != record.until:
        record = replace(record, until=options.until, plays_past_deadline=False)
    record = replace(record, code=options.code or record.code, game=replace(record.game, advises=asked.advises))
    return _with_roster(record, options)


def _is_the_same_game(stored: ClassGame, asked: ClassGame, request: GameRequest) -> bool:
    """Tell whether a folder's class was started with these options. Its hints stay as they were."""
    candidates = [asked]
    if request.is_the_default:  # in a room of format 1, that was one game
        candidates.append(GameRequest(Options(rounds=CLASS_ROUNDS)).first_game())
    return any(stored == replace(game, aids=stored.aids, advises=stored.advises) for game in candidates)


def _with_roster(record: RoomRecord, options: RoomOptions) -> RoomRecord:
    """Seat a roster's new students, and correct the others. Those who have left it keep their seats and games."""
    if record.seats and options.roster and (mismatch := _mismatch(record.seats, options.roster)):
        raise BanditError(
            f"this roster's students are not those of the folder's class: {mismatch}. "
            "Keep each one's id, in a column 'id', and give a new student a new one. Or give another --folder"
        )
    enrolled = {student.id: student for student in options.roster}
    seats = [_corrected(seat, enrolled.get(seat.student_id)) for seat in record.seats]
    seated_ids = record.student_ids
    newcomers = [student for student in options.roster if student.id not in seated_ids]
    for student in newcomers:
        key = secrets.token_urlsafe(_KEY_BYTES)
        seat = _new_seat(len(seats) + 1, student.name, key, record.id)
        seats.append(replace(seat, student_id=student.id, email=student.email, link_key=key))
    if newcomers and len(seats) > options.most_seats:
        raise BanditError(f"with those who have a seat already, the roster needs more than {options.most_seats} seats")
    return replace(record, seats=tuple(seats))


def _mismatch(seats: Sequence[Seat], roster: Sequence[Enrolled]) -> str | None:
    """Say how a roster would give a student a second seat, or give a seat to someone else."""
    listed = {student.id: student for student in roster}
    if not any(seat.student_id in listed for seat in seats):
        return "none of its ids has a seat"
    people = {seat.student_id: (seat.name, seat.email) for seat in seats}
    changed = [student for student in roster if people.get(student.id) != (student.name, student.email)]
    for seat in seats:
        holder = listed.get(seat.student_id)
        if holder and not _may_be_the_same_person(seat, holder):
            return f"the id {quoted(holder.id)} is {seat.name}'s, and not {holder.name}'s"
        keeps_the_name = holder is not None and holder.name == seat.name
        for student in changed:
            has_the_name = student.name == seat.name and not keeps_the_name
            has_the_email = bool(seat.email) and student.email == seat.email
            if student is not holder and (has_the_name or has_the_email):
                return f"{seat.name} has the id {quoted(seat.student_id)}, and not {quoted(student.id)}"
    return None


def _may_be_the_same_person(seat: Seat, student: Enrolled) -> bool:
    """Tell whether a student has a seat's email, or a name that could be a correction of the seat's."""
    if seat.name == seat.student_id or (seat.email and seat.email == student.email):
        return True  # an earlier release gave a seat its id for a name, where it found no names
    old, new = (re.findall(r"\w+", name.casefold()) for name in (seat.name, student.name))
    return old == new or any(get_close_matches(word, new) for word in old)


def _corrected(seat: Seat, student: Enrolled | None) -> Seat:
    return replace(seat, name=student.name, email=student.email or seat.email) if student else seat


def seat_for(record: RoomRecord, typed_name: str, token: str) -> Seat:
    """Return the next seat for someone who gave the code. A name that is taken gets a number: Ann, Ann (2)."""
    name = printable(" ".join(typed_name.split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise BanditError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    taken = {folded(seat.name) for seat in record.seats}
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    free_name = next(each for each in names if folded(each) not in taken)
    return _new_seat(len(record.seats) + 1, free_name, token, record.id)


def _new_seat(number: int, name: str, token: str, room_id: str) -> Seat:
    file = "-".join(filter(None, (f"{number:03}", fit_for_a_file_name(name), room_id))) + SUFFIX
    return Seat(number, name, file, hash_of(token))


def is_the_code(record: RoomRecord, typed: str) -> bool:
    return secrets.compare_digest(hash_of(_plain_code(typed)), hash_of(_plain_code(record.code)))


def _plain_code(code: str) -> str:
    """Return a code without spaces, case or closing punctuation, which the page takes off a link."""
    return re.sub(r"(?<=\w)\W+$", "", "".join(code.split()).casefold())


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def parse_deadline(text: str) -> datetime:
    """Read a date, which stands for the end of that day, or a date and a time. Without an offset it is local."""
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text.strip()):
            return datetime.combine(date.fromisoformat(text.strip()), time(23, 59, 59)).astimezone()
        moment = datetime.fromisoformat(text.strip())
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError, OSError):
        raise BanditError(f'--until takes a time such as "2030-01-15 18:00", or a date, not {quoted(text)}') from None
