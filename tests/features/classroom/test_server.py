import asyncio
import json
import socket
import sys
from contextlib import asynccontextmanager, closing
from pathlib import Path

import aiohttp
import psutil
import pytest

from bandit_tui.features.classroom.host import connection, server
from bandit_tui.features.classroom.host.address import invitation_to, listen
from bandit_tui.features.classroom.model.record import ClassGame
from bandit_tui.features.classroom.model.room import Room
from bandit_tui.storage.session import Aids
from benchmarks.hosting import CODE, Host, Student
from benchmarks.terminal import BANDIT_TUI, HAS_PSEUDO_TERMINALS, Terminal
from tests.games import settings_of, stored_games, write

FOLDER = Path("class")


@asynccontextmanager
async def seated(url, name="Ann"):
    async with Student(url) as student:
        assert await student.join(name) == (200, "")
        await student.connect()
        await student.until("round 1/")
        yield student


@asynccontextmanager
async def served_here():
    game = ClassGame(settings_of(seed=0, rounds=40), False, "blind", Aids())
    with listen("127.0.0.1", 0) as listener, closing(Room(FOLDER, game, CODE, 5)) as room:
        url = invitation_to(listener, "").urls[0]
        async with server.serving(room, listener):
            yield url


async def closing_words(student):
    with pytest.raises(ConnectionError) as error:
        while True:
            await student.receive()
    return str(error.value)


@pytest.mark.parametrize("show", ["blind", "open"])
async def test_a_seat_plays_and_reviews_and_nothing_else(show, cli):
    with Host(FOLDER, "--show", show) as host:
        async with seated(host.url) as ann, seated(host.url) as namesake:
            await ann.until("round 2/40", "1")
            await ann.until("round 3/40", "vopunisteracq\x03" + "2")
            await ann.until("Keys on this screen", "?")
            await ann.until("round 3/40", "?")
            before_the_end = bytes(ann.screen.output).decode()
            assert "Cumulative regret" not in before_the_end
            await ann.until("Your accuracy was", "f")
            await ann.until("Every move", "agowe")
            await ann.until("Your accuracy was", "br\t")
            await namesake.until("Your accuracy was", "f")
    first, second = stored_games(FOLDER)
    assert first.marks == ()
    assert first.game.pulls["you"].tolist() == [0] + [1] * 39
    assert 10**15 <= first.game.settings.seed != second.game.settings.seed
    assert str(first.game.settings.seed) not in before_the_end
    (table,) = cli("standings class --pool --json").json["games"]
    assert [(player["player"], player["marks"]) for player in table["players"]] == [("Ann", [])] * 2
    assert cli("verify class").code == 0


@pytest.mark.parametrize("options", ["--means 0.17,0.83", "--seed 0", "--seed 987654"])
async def test_shared_means_wait_until_play_ends(options):
    with Host(FOLDER, *options.split()) as host:
        async with seated(host.url) as done, seated(host.url) as slow, Student(host.url) as late:
            await done.until("when your lecturer ends play", "1fer")
            await done.connect()
            await done.until("when your lecturer ends play")
            await done.until("Keys on this screen", "er?")
            assert not any(secret in done.screen.output for secret in (b"83%", b"987654", b"Every move"))
            await slow.until("round 2/40", "1")
            write(FOLDER / ".ended", "")
            await done.until("True chance it is free")
            await done.until("Every move", "e")
            await slow.until("You had played 1 round")
            assert await late.join("Cy") == (409, "Play has ended in this room.")
    settings = [session.game.settings for session in stored_games(FOLDER)]
    is_listed = "means" in options
    assert (settings[0].shuffle, settings[0].seed != settings[1].seed) == (is_listed, is_listed)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
async def test_stopping_the_host_leaves_no_process_and_loses_no_round(ending):
    with Host(FOLDER) as host:
        async with seated(host.url) as student:
            await student.until("round 4/40", "123")
            seats = host.seats
            getattr(host.process, ending)()
            _, alive = await asyncio.to_thread(psutil.wait_procs, seats, 5)
            assert len(seats) == 1
            assert [seat for seat in alive if seat.status() != psutil.STATUS_ZOMBIE] == []
            with Host(FOLDER) as again:
                student.url = again.url
                await student.connect()
                await student.until("round 5/40", "4")


async def test_a_second_tab_takes_the_seat_over():
    async with served_here() as url, seated(url) as student:
        await student.until("round 2/40", "1")
        first_tab = student.socket
        await student.connect()
        await student.until("round 2/40")
        student.socket = first_tab
        assert "open in another tab" in await closing_words(student)


async def test_no_way_in_but_the_code(monkeypatch):
    monkeypatch.setattr(server, "WRONG_CODE_SECONDS", 1_000)
    monkeypatch.setattr(server, "_MOST_WAITING", 2)
    async with served_here() as url, Student(url) as student:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await student.connect()
        for path, status in (("/static/", 404), ("/.room.json", 404), ("/", 200)):
            assert (await student.browser.get(url + path)).status == status
        for body, origin, status in ((b"{", url, 400), (b"x" * 2_000, url, 413), (b"{}", "http://elsewhere", 403)):
            assert (await student.browser.post(f"{url}/join", data=body, headers={"Origin": origin})).status == status
        for name in (" ", "x" * 41):
            assert await student.join(name) == (409, "Give a name of 1 to 40 characters.")
        guesses = [asyncio.create_task(student.join("Eve", str(guess))) for guess in range(3)]
        answered, waiting = await asyncio.wait(guesses, return_when=asyncio.FIRST_COMPLETED)
        assert ([task.result()[0] for task in answered], len(waiting)) == ([429], 2)
        for task in waiting:
            task.cancel()


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (json.dumps(["resize", {"width": 9_999, "height": 20}]), "at most 200 columns"),
        (json.dumps(["resize", "wide"]), "two whole numbers"),
        ("[", "not JSON"),
        ("x" * 2_000, "1009"),
    ],
    ids=["large", "no size", "no JSON", "long"],
)
async def test_what_a_page_may_not_send_closes_only_its_socket(message, reason):
    async with served_here() as url, seated(url) as student:
        await student.socket.send_str(message)
        assert reason in await closing_words(student)
        await student.connect()
        await student.until("round 2/40", "1")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
async def test_a_seat_that_does_not_answer_is_ended_with_the_host():
    with Host(FOLDER) as host:
        async with seated(host.url) as student:
            await student.send("")
            await student.until("round 2/40", "1")
            (seat,) = host.seats
            seat.suspend()
            assert "Traceback" not in await asyncio.to_thread(host.stop)
            assert not seat.is_running()


async def test_an_idle_seat_is_closed_and_kept(monkeypatch):
    async with served_here() as url, seated(url) as student:
        monkeypatch.setattr(connection, "IDLE_SECONDS", 0.5)
        await student.send("1")
        assert "Your game is kept" in await closing_words(student)
    assert stored_games(FOLDER)[0].game.played == 1


def test_what_cannot_be_hosted_is_refused(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("host --port", taken.getsockname()[1]).refusal
    for options, cause in {"--show all": "means in view", "--seats 0": "--seats", "--bind x": "IP address"}.items():
        assert cause in cli(f"host --port 0 {options}").refusal
    assert list(Path().iterdir()) == []
    with closing(Room(FOLDER, ClassGame(settings_of(seed=0, rounds=40), False, "blind", Aids()), CODE, 5)) as room:
        room.join("Ann")
        assert "another host" in cli("host --port 0 --folder class").refusal
    assert "plays another game" in cli("host --port 0 --folder class --rounds 9").refusal
    write(FOLDER / ".room.json", "{")
    assert "damaged" in cli("host --port 0 --folder class").refusal
    monkeypatch.setitem(sys.modules, "textual_serve", None)
    assert 'pip install ".[web]"' in cli("host").refusal


@pytest.mark.skipif(not HAS_PSEUDO_TERMINALS, reason="needs a pseudo-terminal")
async def test_the_lecturer_sees_the_room_and_then_the_debrief():
    with Terminal((*BANDIT_TUI, "host", "--port", "0", "--code", CODE, "--plot", "a.svg"), (80, 24)) as terminal:
        terminal.wait_for("Only this computer")
        url = next(word for word in terminal.text.split() if word.startswith("http"))
        async with seated(url, "[/]Ann") as student:
            await student.until("accuracy was", "12f")
            terminal.wait_for("40 [/]Ann")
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
