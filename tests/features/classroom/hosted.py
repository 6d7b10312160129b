"""A room that is served from the test's own process."""

from contextlib import asynccontextmanager, closing
from pathlib import Path

from bandit_tui.core.options import Options
from bandit_tui.features.classroom.host import server
from bandit_tui.features.classroom.host.address import invitation_to, listen
from bandit_tui.features.classroom.model.admission import RoomOptions
from bandit_tui.features.classroom.model.record import GameRequest
from bandit_tui.features.classroom.model.room import Room
from benchmarks.hosting import CODE, Student

FOLDER = Path("class")


def room_for(scenario=None, show=None, hints=None, room=None, **options):
    request = GameRequest(Options(**options), scenario, show, hints)
    return closing(Room(FOLDER, request, room or RoomOptions(CODE)))


@asynccontextmanager
async def served(*arguments, port=0, **options):
    """Yields the room, with its address as `url`."""
    with listen("127.0.0.1", port) as listener, room_for(*arguments, **options) as room:
        room.url = invitation_to(listener, "").urls[0]
        async with server.serving(room, listener):
            yield room


@asynccontextmanager
async def seated(url, name="Ann"):
    async with Student(url) as student:
        await student.join(name)
        assert student.can_move, student.words
        yield student


def seat_and_play(room, name, machines):
    """Without a server. Each of `machines` is a move, taken modulo the machines of its table."""
    game = room.game_of(room.join(name, token=name * 32))
    for machine in machines:
        if game.session.game.finished:
            game.go_to_next_table()
        game.move(machine % game.session.game.settings.arms, to_the_end=False, ms=0)
    return game
