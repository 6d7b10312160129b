"""What the lobby shows of a room: how far everyone is, but no score."""

from datetime import datetime
from typing import Self

import msgspec

from bandit_tui.features.classroom.model.room import Room


class Joined(msgspec.Struct, frozen=True):
    name: str
    moves: int


class Lobby(msgspec.Struct, frozen=True):
    students: tuple[Joined, ...]
    moves: int  # of the whole game
    game_number: int
    most_seats: int
    has_roster: bool
    deadline: datetime | None
    troubles: tuple[str, ...]

    @classmethod
    def of(cls, room: Room, shows_names: bool) -> Self:
        record = room.record
        return cls(
            students=tuple(
                Joined(seat.name if shows_names else f"Seat {seat.number}", room.moves_of(seat))
                for seat in record.seats
            ),
            moves=record.game.moves,
            game_number=record.game_number,
            most_seats=room.most_seats,
            has_roster=record.has_roster,
            deadline=room.deadline,
            troubles=tuple(room.troubles.copy().values()),
        )
