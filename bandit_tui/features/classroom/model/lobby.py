"""What the lobby shows of a room: how far everyone is, but no score."""

from collections import Counter
from typing import Self

import msgspec

from bandit_tui.core.text import folded
from bandit_tui.features.classroom.model.record import RoomRecord, Seat
from bandit_tui.features.classroom.model.room import Room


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
