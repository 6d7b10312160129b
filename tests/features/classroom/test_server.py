"""The way in, the limits, and what a full disk or a killed host does."""

import asyncio
import json
import socket
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import psutil
import pytest

from bandit_tui.features.classroom.host import server
from bandit_tui.features.classroom.model.admission import RoomOptions
from benchmarks.hosting import CODE, Host, Student
from benchmarks.terminal import BANDIT_TUI, HAS_PSEUDO_TERMINALS, Terminal
from tests.features.classroom.hosted import FOLDER, room_for, seat_and_play, seated, served
from tests.games import stored_games, write

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the throttles wait, on a clock that only their waiting moves."""
    waited = []

    async def sleep(seconds):
        waited.append(seconds)

    monkeypatch.setattr(server, "time", SimpleNamespace(monotonic=lambda: 1_000 + sum(waited)))
    monkeypatch.setattr(server, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    return waited


async def test_no_way_in_but_the_code():
    async with (
        served(rounds=9, room=RoomOptions(CODE, most_seats=2)) as room,
        seated(room.url) as ann,
        Student(room.url, seat_key=room.record.seats[0].token_hash) as stranger,
    ):
        await stranger.act(ann.move_on(0))
        await stranger.join("Eve", code="nope")
        assert "not the code" in stranger.words
        for name in (" ", "x" * 41):
            await stranger.join(name)
            assert "Give a name of 1 to 40 characters." in stranger.words
        for path in (".room.json", "static/x", "%2e%2e/server.py", "desk.py", "links.csv"):
            assert (await stranger.browser.get(room.url + path)).status == 404
        for body, headers, status in ((b"{", JSON, 400), (b"x" * 2_000, JSON, 413), (b"[" * 999, JSON, 400)):
            assert (await ann.browser.post(f"{room.url}act", data=body, headers=headers)).status == status
        as_another_site_could = {"data": json.dumps(ann.move_on(0)), "headers": {"Content-Type": "text/plain"}}
        assert (await ann.browser.post(f"{room.url}act", **as_another_site_could)).status == 403
        assert (len(room.record.seats), room.sessions) == (1, [])
        async with seated(room.url, "Bo"):
            assert "room is full" in await stranger.look()


async def test_a_form_that_is_sent_twice_takes_one_seat_and_one_without_a_cookie_none():
    joining = {"do": "JoinClass", "code": CODE, "name": "Ann"}
    async with served(rounds=9) as room, Student(room.url) as student, Student(room.url) as without_a_cookie:
        await student.look()
        await asyncio.gather(student.act(joining), student.act(joining))
        await without_a_cookie.act(joining)
        assert "Allow cookies" in without_a_cookie.words
        assert len(room.record.seats) == 1


@pytest.mark.parametrize(
    "foreign",
    ['prefs={"a": 1, "b": [2]}', "a b=c", "novalue", 'q="open', "path=/; expires=x", "big=" + "x" * 20_000],
    ids=lambda cookie: cookie[:9],
)
async def test_another_sites_cookie_does_no_harm(foreign):
    async with served(rounds=9) as room, seated(room.url) as student, aiohttp.ClientSession() as browser:
        (ours,) = student.browser.cookie_jar
        for cookies in (f"{foreign}; {ours.key}={ours.value}; {foreign}", f"{ours.key}={ours.value}; {foreign}"):
            answer = await browser.get(f"{room.url}scene", headers={"Cookie": cookies})
            assert (await answer.json())["player"] == "Ann"


async def test_a_few_wrong_codes_hold_no_one_up_and_a_guesser_gets_one_try_a_second(waits):
    async with served(rounds=9) as room, Student(room.url) as guesser:
        for _ in range(server.FREE_WRONG_CODES - 1):
            await guesser.join("Eve", code="0")
        async with seated(room.url):
            assert waits == []
        for _ in range(31):
            await guesser.join("Eve", code="0")
        assert sum(waits) == pytest.approx(30)


@pytest.mark.slow
async def test_a_whole_hall_behind_one_address_gets_in_after_a_wrong_code():
    async with served(rounds=9) as room, AsyncExitStack() as stack:
        students = [await stack.enter_async_context(Student(room.url)) for _ in range(250)]
        await asyncio.gather(*(each.join("Ann", CODE if place else "0") for place, each in enumerate(students)))
        assert len({seat.name for seat in room.record.seats}) == 249


async def test_a_flood_slows_its_own_seat(waits):
    async with served(rounds=400) as room, seated(room.url) as student:
        for _ in range(3 * server.REQUESTS_A_SECOND):
            await student.act(student.move_on(0))
    assert sum(waits) == pytest.approx(2, abs=0.05)


async def test_too_many_who_wait_are_turned_away():
    turns = server.Throttle(interval=1, burst=1, most_waiting=1)
    async with turns.turn():
        with pytest.raises(server.TooMany):
            await turns.turn().__aenter__()


@pytest.mark.skipif(sys.platform == "win32", reason="a terminated process says nothing more")
@pytest.mark.slow
async def test_a_host_that_stops_names_only_a_debrief_that_opens(cli):
    with room_for(rounds=2) as room:
        seat_and_play(room, "a", [0])
    with Host(FOLDER, "--rounds", "2") as host:
        assert "debrief" not in host.stop()
    with room_for(rounds=2) as room:
        seat_and_play(room, "b", [0, 1])
        room.end_play()
        room.begin_next_game()
        seat_and_play(room, "c", [0])
    with Host(FOLDER, "--rounds", "2") as host:
        command = host.stop().splitlines()[-1].strip()
    assert "of 1 beat UCB" in cli(command).words


@pytest.mark.slow
async def test_a_killed_host_loses_no_move_and_has_no_other_process():
    with Host(FOLDER) as host:
        async with seated(host.url) as student:
            while student.scene["title"] != "Table 2 of 4":
                await student.act(student.move_on(0) if student.can_move else student.onward)
            await student.act(student.move_on(1))
            before = student.scene | {"version": "", "lead_up": []}  # a stake is counted up only once
            assert host.process.children() == []
            host.process.kill()
            host.process.wait()
            with Host(FOLDER) as again:
                student.url = again.url
                await student.look()
                assert student.scene | {"version": ""} == before
                await student.play_to_the_end()
    assert stored_games(FOLDER)[0].is_over


@pytest.mark.parametrize("lost_bytes", [1, 40, 400])
def test_a_move_that_a_crash_cut_short_was_not_played(lost_bytes, cli):
    with room_for(stakes=(2, 30, 5)) as room:
        path = seat_and_play(room, "a", [0, 1]).session.path
    path.write_bytes(path.read_bytes()[: -lost_bytes - 1])
    with room_for(stakes=(2, 30, 5)) as room:
        room.game_of(room.record.seats[0]).move(2, to_the_end=False, ms=0)
    assert stored_games(FOLDER)[0].game.pulls["you"].tolist() == [0] * 2 + [2] * 30
    assert cli("verify class").code == 0


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs a limit on a running process's files")
@pytest.mark.parametrize("moves_before", [0, 1])
@pytest.mark.slow
async def test_a_move_that_cannot_be_saved_is_not_played(moves_before, cli):
    with Host(FOLDER, "--stakes", "20,200") as host:
        async with seated(host.url) as student, Student(host.url) as newcomer:
            for _ in range(moves_before):
                await student.act(student.move_on(0))
            files = {path: path.read_bytes() for path in FOLDER.iterdir()}
            before = student.scene["parts"]
            room_left = sum(len(content) for path, content in files.items() if path.suffix == ".jsonl") + 300
            host.process.rlimit(psutil.RLIMIT_FSIZE, (room_left, psutil.RLIM_INFINITY))
            for _ in range(2):
                await student.act(student.move_on(1))
                assert "it was not played" in student.scene["alert"]
                assert student.scene["parts"] == before
            await newcomer.join("Bo")
            assert "Your seat cannot be saved" in newcomer.words
            assert {path: path.read_bytes() for path in FOLDER.iterdir()} == files
            host.process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
            await student.play_to_the_end(machine=2)
        assert host.stop().count("Ann's move could not be saved, and was not played: file too large") == 1
    assert set(stored_games(FOLDER)[0].game.pulls["you"][20 * moves_before :]) == {2}
    assert cli("verify class").code == 0


async def test_a_file_that_is_deleted_is_written_again_and_a_damaged_one_is_left():
    async with Student("") as student:
        async with served(rounds=9) as room:
            student.url = room.url
            await student.join("Ann")
            await student.act(student.move_on(0))
            path = room.sessions[0].path
            path.unlink()
            await student.act(student.move_on(1))
            move = student.move_on(0)
            assert stored_games(FOLDER)[0].game.played == 2
        write(path, "damaged\n")
        async with served(rounds=9) as room:
            student.url = room.url
            await student.act(move)
            assert "cannot be opened" in student.words
            assert "class" not in student.words
            assert "Ann's game cannot be opened" in "".join(room.troubles.values())
    assert path.read_bytes() == b"damaged\n"


def test_what_cannot_be_hosted_is_refused(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("host --port", taken.getsockname()[1]).refusal
    causes = {
        "--show all": "means in view",
        "--seats 0": "--seats",
        "--rounds 0": "rounds",
        "--bind x": "IP address",
        "--until friday": "--until takes a time",
        "--until 2030-02-30": "--until takes a time",
        "--url example.org": "--url takes an address",
        "--roster nowhere.csv": "no such file",
    }
    for options, cause in causes.items():
        assert cause in cli(f"host --port 0 {options}").refusal
    assert list(Path().iterdir()) == []
    assert "in the past" in cli("host --port 0 --folder class --until 2001-01-01").refusal
    with room_for() as room:
        room.join("Ann", "token")
        assert "another host" in cli("host --port 0 --folder class").refusal
    assert "plays another game" in cli("host --port 0 --folder class --rounds 9").refusal
    write(FOLDER / ".room.json", "{")
    assert "damaged" in cli("host --port 0 --folder class").refusal
    write(FOLDER / ".room.json", '{"format": 3}')
    assert "newer" in cli("host --port 0 --folder class").refusal
    monkeypatch.setitem(sys.modules, "segno", None)
    assert "-m pip install aiohttp segno" in cli("host").refusal


@pytest.mark.skipif(not HAS_PSEUDO_TERMINALS, reason="needs a pseudo-terminal")
@pytest.mark.slow
async def test_the_lecturer_sees_the_room_and_then_the_debrief():
    with Terminal((*BANDIT_TUI, "host", "--port", "0", "--code", CODE, "--plot", "a.svg"), (80, 24)) as terminal:
        terminal.wait_for("Only this computer")
        url = next(word for word in terminal.text.split() if word.startswith("http")) + "/"
        async with seated(url, "[/]Ann") as student:
            await student.play_to_the_end()
            terminal.wait_for("15 [/]Ann")
            terminal.send("x")
            terminal.wait_for("End play?")
            terminal.send("y")
            terminal.wait_for("of 1 beat UCB")
            assert "Ann" not in terminal.text
            terminal.send("w")
            terminal.wait_for("[/]Ann")
        terminal.send("q")
        assert terminal.exit_code() == 0
    assert Path("a.svg").exists()
