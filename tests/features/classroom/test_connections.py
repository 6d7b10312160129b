"""A host holds a full class under any limit on open files, and outlives a connection that fails."""

import asyncio
import socket
import sys
from contextlib import AsyncExitStack, ExitStack

import aiohttp
import pytest
from aiohttp import web

from bandit_tui.features.classroom.host import connections
from benchmarks.host import with_ulimit
from benchmarks.hosting import Host, Student
from tests.features.classroom.hosted import FOLDER, seated, served
from tests.games import stored_games

PATIENCE = 120  # seconds after which a host counts as hung
has_ulimit = pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on open files")


def ask_for_the_icon(connection):
    """Return the head of the answer."""
    connection.sendall(b"HEAD /icon.svg HTTP/1.1\r\nHost: class\r\n\r\n")
    with connection.makefile("rb") as answer:
        return b"".join(iter(lambda: answer.readline().strip(), b""))


def connect(host, stack):
    return stack.enter_context(socket.create_connection(("127.0.0.1", host.port), PATIENCE))


@pytest.mark.slow
def test_500_browsers_keep_three_connections_each_where_a_process_starts_with_256_files():
    if connections.allow_open_files() < 4_096:
        pytest.skip("this system's hard limit is too low")
    with Host(FOLDER, program=with_ulimit("-Sn 256")) as host, ExitStack() as stack:
        held = []
        for _ in range(1_500):
            held.append(connect(host, stack))
            assert b"200 OK" in ask_for_the_icon(held[-1])
        assert all(b"200 OK" in ask_for_the_icon(connection) for connection in held)


@has_ulimit
@pytest.mark.slow
async def test_under_a_hard_limit_silent_connections_give_way_and_moves_are_saved():
    with Host(FOLDER, "--rounds", "2", program=with_ulimit("-n 64")) as host, ExitStack() as stack:
        for _ in range(70):
            connect(host, stack)
        async with asyncio.timeout(PATIENCE), AsyncExitStack() as browsers:
            students = [await browsers.enter_async_context(Student(host.url)) for _ in range(100)]
            await asyncio.gather(*(play_as_the_page_does(student) for student in students))
        assert "Error" not in host.stop()
    assert [session.is_over for session in stored_games(FOLDER)] == [True] * 100


async def play_as_the_page_does(student):
    """The page sends again what was not answered."""
    while True:
        try:
            await student.join("Ann")
            await student.play_to_the_end()
            return
        except aiohttp.ClientConnectionError:
            continue


@has_ulimit
@pytest.mark.slow
def test_a_crowded_host_tells_browsers_not_to_keep_their_connections():
    with Host(FOLDER, program=with_ulimit("-n 64")) as host, ExitStack() as stack:
        heads = [ask_for_the_icon(connect(host, stack)) for _ in range(30)]
    assert b"Connection: close" not in heads[0]
    assert any(b"Connection: close" in head for head in heads)


async def test_a_connection_that_waits_for_its_answer_is_not_shed(monkeypatch):
    monkeypatch.setattr(connections, "allow_open_files", lambda: 3)  # so two connections are a crowd
    is_asked = asyncio.Event()
    may_answer = asyncio.Event()

    async def answer(request):
        is_asked.set()
        await may_answer.wait()
        return web.Response()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        held = connections.Connections(listener)
        server = web.Server(lambda request: held.watch(request, answer))
        async with asyncio.timeout(PATIENCE), held.accepted_for(server):
            waiting, asking = await asyncio.open_connection(*listener.getsockname())
            asking.write(b"GET / HTTP/1.1\r\nHost: class\r\n\r\n")
            await is_asked.wait()
            silent, unused = await asyncio.open_connection(*listener.getsockname())
            assert await silent.read() == b""
            may_answer.set()
            assert b"200 OK" in await waiting.readline()
            asking.close()
            unused.close()


async def test_a_connection_that_fails_to_be_accepted_closes_nothing_else(monkeypatch):
    failures = [OSError(22, "The specified network name is no longer available")] * 3
    accept = socket.socket.accept

    def accept_or_fail(listener):
        if failures:
            raise failures.pop()
        return accept(listener)

    monkeypatch.setattr(socket.socket, "accept", accept_or_fail)
    async with asyncio.timeout(PATIENCE), served(rounds=9) as room, seated(room.url):
        assert failures == []
