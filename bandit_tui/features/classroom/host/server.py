"""The web server: the page, the way in, and a socket for each seat."""

import asyncio
import os
import socket
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files

import msgspec
from aiohttp import web

from bandit_tui.core.errors import BanditError
from bandit_tui.core.runs.runner import available_cores
from bandit_tui.features.classroom.host import connection
from bandit_tui.features.classroom.model.record import Seat
from bandit_tui.features.classroom.model.room import Room, SeatOrder
from bandit_tui.storage.files import FileError

WRONG_CODE_SECONDS = 1.0
_MOST_WAITING = 200  # tries at the code, from one address
_COOKIE_SECONDS = 14 * 24 * 3600
_HEARTBEAT_SECONDS = 20
_LONGEST_START = 10  # seconds for which a seat that is starting holds up the next

_OURS = files("bandit_tui.features.classroom.host") / "page"
_THEIRS = files("textual_serve") / "static"
_FILES = {
    "/": (_OURS / "index.html", "text/html"),
    "/page.css": (_OURS / "page.css", "text/css"),
    "/page.js": (_OURS / "page.js", "text/javascript"),
    "/xterm.css": (_THEIRS / "css" / "xterm.css", "text/css"),
    "/textual.js": (_THEIRS / "js" / "textual.js", "text/javascript"),
    "/font.ttf": (_THEIRS / "fonts" / "RobotoMono-VariableFont_wght.ttf", "font/ttf"),
}
_ONLY_FROM_HERE = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _ONLY_FROM_HERE,
    "X-Content-Type-Options": "nosniff",
}


class _Joining(msgspec.Struct):
    code: str
    name: str


@asynccontextmanager
async def serving(room: Room, listener: socket.socket) -> AsyncIterator[None]:
    """Serve the room while the block runs, and end every seat's process after it."""
    server = _Server(room)
    app = web.Application(client_max_size=connection.LONGEST_MESSAGE)
    for path, (file, kind) in _FILES.items():
        app.router.add_get(path, partial(_send_file, file.read_bytes(), kind))
    app.add_routes([web.post("/join", server.join), web.get("/seat", server.seat), web.get("/play", server.play)])
    app.on_shutdown.append(server.close_all)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=socket.SOMAXCONN).start()
        yield
    finally:
        await runner.cleanup()


async def _send_file(content: bytes, kind: str, _request: web.Request) -> web.Response:
    return web.Response(body=content, content_type=kind, headers=_HEADERS)


class _Server:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._cookie = f"seat-{room.record.id}"
        self._turns: dict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)  # by address
        self._waiting: Counter[str | None] = Counter()
        self._sockets: dict[int, web.WebSocketResponse] = {}  # the latest of each seat
        self._in_use: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._starting = asyncio.Semaphore(available_cores() + 1)  # so that those who play keep their share

    def _seat_of(self, request: web.Request) -> Seat | None:
        return self._room.seat_of(request.cookies.get(self._cookie, ""))

    # The way in

    async def seat(self, request: web.Request) -> web.Response:
        machines = self._room.record.game.settings.arms if self._seat_of(request) else None
        return web.json_response({"machines": machines}, headers={"Cache-Control": "no-store"})

    async def join(self, request: web.Request) -> web.Response:
        _require_our_own_page(request)
        if self._seat_of(request):
            return web.Response()
        try:
            joining = msgspec.json.decode(await request.read(), type=_Joining)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise web.HTTPBadRequest(text="Give a code and a name.") from None
        await self._check_code(joining.code, request.remote)
        try:
            token = self._room.join(joining.name)
        except FileError:
            raise web.HTTPServiceUnavailable(text="The host cannot save games. Tell your lecturer.") from None
        except BanditError as error:
            raise web.HTTPConflict(text=str(error)) from None
        response = web.Response()
        response.set_cookie(self._cookie, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict")
        return response

    async def _check_code(self, code: str, address: str | None) -> None:
        """Refuse a wrong code, slowly. Tries from one address take turns, since a whole class may share one."""
        if self._waiting[address] >= _MOST_WAITING:
            raise web.HTTPTooManyRequests(text="Too many tries at the code. Wait a minute.")
        self._waiting[address] += 1
        try:
            async with self._turns[address]:
                if not self._room.is_the_code(code):
                    await asyncio.sleep(WRONG_CODE_SECONDS)
                    raise web.HTTPForbidden(text="That is not the code. It is on the lecturer's screen.")
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address], self._turns[address]

    # Playing

    async def play(self, request: web.Request) -> web.WebSocketResponse:
        _require_our_own_page(request)
        seat = self._seat_of(request)
        if seat is None:
            raise web.HTTPForbidden(text="Join with the code first.")
        socket = web.WebSocketResponse(heartbeat=_HEARTBEAT_SECONDS, max_msg_size=connection.LONGEST_MESSAGE, timeout=1)
        await socket.prepare(request)
        try:
            await self._take_over(seat, socket, connection.checked_size(dict(request.query)))
        except connection.Refused as refused:
            await refused.close(socket)
        return socket

    async def _take_over(self, seat: Seat, socket: web.WebSocketResponse, size: connection.TerminalSize) -> None:
        """Run a seat's one process for this browser, and disconnect any browser that had the seat before."""
        earlier = self._sockets.get(seat.number)
        self._sockets[seat.number] = socket
        if earlier is not None:
            await connection.Refused("Your game is open in another tab.", connection.Closed.OPENED_ELSEWHERE).close(
                earlier
            )
        order = SeatOrder(str(self._room.folder.absolute()), self._room.record.game, seat, os.getpid())
        process = connection.SeatProcess(order, socket)
        async with self._in_use[seat.number]:
            try:
                async with self._starting:
                    if socket.closed:
                        return
                    await process.start(size.width, size.height)
                    await asyncio.wait([asyncio.create_task(process.has_drawn.wait())], timeout=_LONGEST_START)
                await connection.relay(socket, process)
            finally:
                await process.stop()

    async def close_all(self, _app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets.values()))


def _require_our_own_page(request: web.Request) -> None:
    """Refuse a request that the browser says came from another site's page."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        raise web.HTTPForbidden(text="Open the game's own page.")
