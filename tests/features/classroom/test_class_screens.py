"""The lobby and a seat, without a server."""

import os
import random
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from bandit_tui.features.classroom.host.seat_app import SeatApp
from bandit_tui.features.classroom.model.debrief import make_debrief
from bandit_tui.features.classroom.model.record import ClassGame
from bandit_tui.features.classroom.model.room import Invitation, Room, SeatOrder
from bandit_tui.features.classroom.screens import DebriefApp, HostApp
from bandit_tui.storage.session import Aids
from tests.app.test_monkey import KEYS, RUNS, rampage
from tests.app.test_snapshots import SIZES, TextFile, picture
from tests.driver import running
from tests.games import settings_of, store, store_class, stored_games

FOLDER = Path("class")
INVITATION = Invitation(["http://192.0.2.1:8000"], "314159", "Anyone on this network can reach it.")


@pytest.fixture
def room():
    with closing(Room(FOLDER, ClassGame(settings_of(rounds=40), True, "blind", Aids()), "314159", 60)) as room:
        yield room


def seat_in(room, **changes):
    room.join("Ann")
    return SeatApp(SeatOrder(str(FOLDER), replace(room.record.game, **changes), room.record.seats[0], os.getppid()))


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
async def test_the_lobby_holds_sixty(size, room, snapshot):
    for number in range(60):
        room.join(f"Student {number}")
        store(FOLDER / room.record.seats[-1].file, [0] * min(number, 40), rounds=40)
    async with running(HostApp(room, INVITATION), size) as ui:
        await ui.until("60 joined")
        assert ui.text.count("Student") == 60
        assert picture(ui) == snapshot(extension_class=TextFile)
        await ui.press("w")
        assert "Student" not in ui.text


async def test_a_seat_that_waits(room, snapshot):
    async with running(seat_in(room)) as ui:
        await ui.press("3", "f")
        assert picture(ui) == snapshot(extension_class=TextFile)


@pytest.mark.parametrize("seed", range(max(RUNS // 4, 2)))
async def test_no_key_or_click_leads_out_of_a_seat(seed, room, monkeypatch):
    is_shared = seed % 2 == 0
    allowed = (
        {"Game", "Help", "Menu", "Waiting"}
        if is_shared
        else {"Game", "Help", "Menu", "Result", "Review", "RoundDialog"}
    )
    app = seat_in(room, shares_seed=is_shared)
    opened = set()
    push_screen = app.push_screen

    def note_and_push(screen):
        opened.add(type(screen).__name__.removesuffix("Screen"))
        return push_screen(screen)

    monkeypatch.setattr(app, "push_screen", note_and_push)
    async with running(app) as ui:
        await ui.press("1")
        await rampage(ui, random.Random(seed), KEYS, monkeypatch)
    assert {"Game"} <= opened <= allowed
    (session,) = stored_games(FOLDER)
    assert set(session.marks) <= {"unfinished"}


@pytest.mark.parametrize("seed", range(max(RUNS // 4, 2)))
async def test_nothing_crashes_the_lecturers_screens(seed, room, monkeypatch):
    store_class(FOLDER, 7, family=["bernoulli", "gaussian", "uniform"][seed % 3])
    app = HostApp(room, INVITATION) if seed % 2 else DebriefApp(make_debrief([FOLDER]))
    async with running(app) as ui:
        await rampage(ui, random.Random(seed), KEYS, monkeypatch)
