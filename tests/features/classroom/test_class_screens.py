"""The lecturer's screens around a hosted class, without a server."""

import random

import pytest
import segno
from msgspec.structs import replace

from bandit_tui.features.classroom.model import record
from bandit_tui.features.classroom.model.admission import RoomOptions
from bandit_tui.features.classroom.model.debrief import make_debrief
from bandit_tui.features.classroom.model.room import Invitation
from bandit_tui.features.classroom.model.roster import Enrolled
from bandit_tui.features.classroom.screens.debrief import DebriefApp
from bandit_tui.features.classroom.screens.lobby import HostApp
from tests.app.test_monkey import KEYS, RUNS, rampage
from tests.app.test_snapshots import SIZES, TextFile, picture
from tests.driver import running
from tests.features.classroom.hosted import FOLDER, room_for, seat_and_play
from tests.games import store_class

INVITATION = Invitation(["http://192.0.2.1:8000/"], "314159", "Anyone on this network can reach it.")
each_size = pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")


@pytest.fixture
def room(monkeypatch):
    """With the default set, on seeds that are the same in every run."""
    seeds = iter(range(1, 1_000_000))
    monkeypatch.setattr(record, "secret_seed", lambda: next(seeds))
    with room_for() as room:
        yield room


def play_a_class(room, students):
    chance = random.Random(1)
    for number in range(students):
        seat_and_play(room, f"Student {number}", [chance.choice((0, 0, 1, 2))] * 3 + chance.choices(range(3), k=12))


@each_size
async def test_the_lobby(size, room, snapshot):
    for number in range(60):
        seat_and_play(room, "Annabelle Lee-Smith" if number < 2 else f"Student {number}", [0] * (number % 3))
    async with running(HostApp(room, INVITATION), size) as ui:
        await ui.until("60 joined")
        assert "(2)" in ui.text
        assert picture(ui) == snapshot(extension_class=TextFile)
        await ui.press("w")
        assert "Student" not in ui.text


async def test_the_qr_code_on_screen_is_that_of_the_link(room):
    wanted = [list(row) for row in segno.make_qr("http://192.0.2.1:8000/#code=314159", error="L").matrix_iter(border=4)]
    async with running(HostApp(room, INVITATION)) as ui:
        await ui.until("No one has joined")
        pieces = [
            piece for row in ui.segments for piece in row if piece.style and piece.style.bgcolor.name == "#ffffff"
        ]
    assert {piece.style.color.name for piece in pieces} == {"#000000"}
    modules = [[int(cell in dark) for cell in piece.text] for piece in pieces for dark in ("█▀", "█▄")]
    assert modules[: len(wanted)] == wanted


async def test_a_link_that_would_be_cut_in_two_is_left_to_the_qr_code(room):
    async with running(HostApp(room, replace(INVITATION, urls=["http://198.151.100.123:8000/"]))) as ui:
        await ui.until("type the code 314159")
        assert "#code" not in ui.text


async def test_the_lecturer_is_told_what_cannot_be_saved(room):
    async with running(HostApp(room, INVITATION)) as ui:
        room.note_trouble("a", "Ann's move could not be saved")
        await ui.until("Ann's move could not be saved")


@each_size
@pytest.mark.slow
async def test_a_vote_shows_its_bars_before_its_answer(size, room, snapshot):
    play_a_class(room, 8)
    async with running(HostApp(room, INVITATION), size) as ui:
        await ui.press("x", "y")
        await ui.until("beat UCB")
        assert room.vote is None
        await ui.press("a")
        room.vote.choices.update({1: 0, 2: 1, 3: 1})
        await ui.until("2 votes")
        assert "best" not in ui.text
        assert not room.vote.is_answered
        asked = picture(ui)
        await ui.press("enter")
        assert room.vote.is_answered
        assert f"{asked}\n{picture(ui)}" == snapshot(extension_class=TextFile)
        for key in ("enter", "a"):  # each hides the answer again
            await ui.press(key)
            assert room.vote.is_answered
        await ui.press("tab")
        assert room.vote is None


@pytest.mark.slow
async def test_the_debrief_of_a_set(room, snapshot):
    play_a_class(room, 12)
    pictures = []
    async with running(DebriefApp(make_debrief([FOLDER]))) as ui:
        for key in ("tab", "tab", "tab", "tab", "enter", "tab"):
            pictures.append(picture(ui))
            await ui.press(key)
    assert "\n".join(pictures) == snapshot(extension_class=TextFile)


@pytest.mark.slow
async def test_play_is_reopened_and_the_next_game_begun_after_a_question(room):
    async with running(HostApp(room, INVITATION)) as ui:
        await ui.press("x", "y")
        await ui.until("no one has finished")
        await ui.press("z")
        assert (ui.screen, room.has_ended) == ("Lobby", False)
        play_a_class(room, 2)
        (FOLDER / ".ended").touch()
        await ui.until("beat UCB")
        await ui.press("n")
        assert (ui.screen, room.record.game_number) == ("YesOrNoDialog", 1)
        ui.burst("y", "n", "y")
        await ui.until("Game 2: 2 joined, 0 finished")
        assert (room.record.game_number, room.has_ended) == (2, False)


async def test_reopening_a_game_with_shared_means_asks_first():
    with room_for(seed=1) as room:
        room.end_play()
        async with running(HostApp(room, INVITATION)) as ui:
            await ui.until("no one has finished")
            await ui.press("z")
            assert "Reopen play?" in ui.text
            assert room.has_ended
            await ui.press("y")
            assert not room.has_ended


@pytest.mark.parametrize("seed", range(max(RUNS // 4, 2)))
@pytest.mark.slow
async def test_nothing_crashes_the_lecturers_screens(seed, room, monkeypatch):
    if seed % 2:
        play_a_class(room, 3)
        room.end_play()
        app = HostApp(room, INVITATION)
    else:
        app = DebriefApp(make_debrief([store_class("files", 7, family=["bernoulli", "gaussian", "uniform"][seed % 3])]))
    async with running(app) as ui:
        await ui.until("beat UCB")
        await rampage(ui, random.Random(seed), [*KEYS, "a", "x", "y", "z"], monkeypatch)


@pytest.mark.slow
async def test_homework_tells_namesakes_apart_and_asks_before_a_new_game():
    with room_for(room=RoomOptions(roster=[Enrolled("17", "Ann", ""), Enrolled("18", "Ann", "")])) as room:
        async with running(HostApp(room, replace(INVITATION, links_file=FOLDER / "links.csv"))) as ui:
            await ui.until("Ann (17)")
            assert "314159" not in ui.text
            await ui.press("x", "y")
            await ui.until("no one has finished")
            await ui.press("n")
            assert (ui.screen, room.record.game_number) == ("YesOrNoDialog", 1)


async def test_a_study_has_no_debrief_and_reopens_without_a_warning():
    with room_for("horizon") as room:
        seat_and_play(room, "P1", [0])
        room.end_play()
        async with running(HostApp(room, INVITATION)) as ui:
            await ui.until("bandit-tui export")
            await ui.press("z")
            await ui.until("1 joined")
