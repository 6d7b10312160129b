"""The web server, which sends the page and each seat's scene, takes actions, and limits how often they come.

Every address in the page is relative, and no header of a proxy is needed, so it works under any path of any proxy.
"""

import asyncio
import secrets
import socket
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import PurePath

import msgspec
from aiohttp import web
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.host.connections import Connections
from bandit_tui.features.classroom.host.desk import Desk, JoinClass, SeatAction, join_scene
from bandit_tui.features.classroom.model.admission import is_the_code
from bandit_tui.features.classroom.model.record import MOST_SEATS, Seat
from bandit_tui.features.classroom.model.room import Room
from bandit_tui.game.web.model.scene import Scene

LONGEST_MESSAGE = 1_024  # bytes
WRONG_CODE_SECONDS = 1.0
FREE_WRONG_CODES = 10  # from one address, such as a lecture hall's, before its tries have to wait
MOST_TRIES_WAITING = 2 * MOST_SEATS
REQUESTS_A_SECOND = 50  # of one seat
_MOST_REQUESTS_WAITING = 20
_LONGEST_HEADER = 64 * 1_024  # other sites on the same host may have left large cookies
_COOKIE_SECONDS = 14 * 24 * 3600
_SHORTEST_TOKEN = 32

_KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_decode_action = msgspec.json.Decoder(SeatAction | JoinClass).decode


class TooMany(Exception):
    """So many are waiting already that one more is turned away."""


class Throttle:
    """Gives out turns one at a time. After a burst, each turn that is counted holds the next up for an interval."""

    def __init__(self, interval: float, burst: int, most_waiting: int) -> None:
        self._interval = interval
        self._burst = burst
        self._most_waiting = most_waiting
        self._waiting = 0
        self._paid_off_at = 0.0  # when all the turns counted so far have been waited for
        self._lock = asyncio.Lock()

    @property
    def is_idle(self) -> bool:
        return not self._waiting and self._paid_off_at <= time.monotonic()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= self._most_waiting:
            raise TooMany
        self._waiting += 1
        try:
            async with self._lock:
                too_soon = self._paid_off_at - time.monotonic() - (self._burst - 1) * self._interval
                if too_soon > 0:
                    await asyncio.sleep(too_soon)
                yield
        finally:
            self._waiting -= 1

    def count(self) -> None:
        self._paid_off_at = max(self._paid_off_at, time.monotonic()) + self._interval


@asynccontextmanager
async def serving(room: Room, listener: socket.socket) -> AsyncIterator[None]:
    """Serve the room while the block runs."""
    sys.setswitchinterval(0.0005)  # so that a move waits little for a thread that is judging
    # Moves wait for the disk, verdicts for the engine and long runs for their games. None may hold up another.
    with ThreadPoolExecutor(2) as moving, ThreadPoolExecutor(1) as judging, ThreadPoolExecutor(1) as simulating:
        server = _Server(room, moving, judging, simulating)
        connections = Connections(listener)
        app = web.Application(client_max_size=LONGEST_MESSAGE, middlewares=[connections.watch])
        app.add_routes([web.get("/{path:.*}", server.get), web.post("/{path:(.*/)?act}", server.act)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2, max_field_size=_LONGEST_HEADER)
        await runner.setup()
        assert runner.server
        try:
            async with connections.accepted_for(runner.server):
                yield
        finally:
            await runner.cleanup()


def _page_files() -> dict[str, tuple[bytes, str]]:
    """Return the content and the kind of each file of the page, by its name."""
    page = [*(files("bandit_tui.game.web") / "page").iterdir(), files(__package__) / "connection.js"]
    kinds = {file: _KINDS.get(PurePath(file.name).suffix) for file in page}
    return {file.name: (file.read_bytes(), kind) for file, kind in kinds.items() if kind}


class _Server:
    def __init__(self, room: Room, moving: Executor, judging: Executor, simulating: Executor) -> None:
        self._room = room
        self._moving = moving
        self._judging = judging
        self._simulating = simulating
        self._files = _page_files()
        self._cookie = f"seat-{room.record.id}"
        self._run = secrets.token_hex(4)  # in every version, so that a page notices a restart
        self._desks: dict[int, tuple[Desk, Throttle]] = {}  # by seat
        self._tries: dict[str | None, Throttle] = {}  # at the code, by address

    async def get(self, request: web.Request) -> web.Response:
        name = request.match_info["path"].rpartition("/")[2]
        if not name or name.startswith("#"):  # a mail program has written a link's # as %23
            name = "index.html"
        if name in self._files:
            content, kind = self._files[name]
            return web.Response(body=content, content_type=kind, charset="utf-8", headers=_HEADERS)
        if name != "scene":
            raise web.HTTPNotFound(text="There is no such page. Does the address end in a slash?")
        seat = self._seat_of(request)
        if request.query.get("after") == self._version(seat):
            return web.Response(status=204, headers=_HEADERS)
        return await self._answer(seat) if seat else self._way_in(request)

    async def act(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":  # which a browser lets no other site's page send
            raise web.HTTPForbidden(text="Open the game's own page.")
        try:
            action = _decode_action(await request.read())
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise web.HTTPBadRequest(text="The host did not understand that. Reload the page.") from None
        seat = self._seat_of(request)
        if isinstance(action, JoinClass):
            return await self._answer(seat) if seat else await self._join(request, action)
        return await self._answer(seat, action) if seat else self._way_in(request)

    def _seat_of(self, request: web.Request) -> Seat | None:
        if self._room.record.has_roster:
            return self._room.seat_of(request.headers.get("X-Seat", ""))
        return self._room.seat_of(request.cookies.get(self._cookie, ""))

    def _version(self, seat: Seat | None) -> str:
        state = self._desk_of(seat)[0].version if seat else self._room.why_no_one_can_join
        return f"{self._run} {seat and seat.number} {state}"

    # The way in

    def _way_in(self, request: web.Request, alert: str = "") -> web.Response:
        """Send the form. The cookie comes with it, so that a form that is sent twice takes only one seat."""
        scene = join_scene(self._room, has_a_key=bool(request.headers.get("X-Seat")))
        response = _sent(replace(scene, alert=alert, version=self._version(None)))
        if not self._token_in(request) and not self._room.record.has_roster:
            token = secrets.token_urlsafe(_SHORTEST_TOKEN)
            # Without a path of its own, a cookie keeps to the one under which a proxy serves the page.
            response.set_cookie(self._cookie, token, max_age=_COOKIE_SECONDS, path="", httponly=True, samesite="Strict")
        return response

    def _token_in(self, request: web.Request) -> str | None:
        token = request.cookies.get(self._cookie, "")
        return token if len(token) >= _SHORTEST_TOKEN else None

    async def _join(self, request: web.Request, joining: JoinClass) -> web.Response:
        token = self._token_in(request)
        if self._room.why_no_one_can_join:
            return self._way_in(request)
        if token is None:
            return self._way_in(request, "This page needs a cookie to keep your seat. Allow cookies, and try again.")
        try:
            await self._check_code(joining.code, request.remote)
            seat = self._room.seat_of(token) or self._room.join(joining.name, token)
        except BanditError as error:
            return self._way_in(request, str(error))
        return await self._answer(seat)

    async def _check_code(self, code: str, address: str | None) -> None:
        """Refuse a wrong code. Right ones wait their turn too, or the time of an answer would tell a guesser."""
        self._tries = {each: throttle for each, throttle in self._tries.items() if not throttle.is_idle}
        throttle = self._tries.setdefault(address, Throttle(WRONG_CODE_SECONDS, FREE_WRONG_CODES, MOST_TRIES_WAITING))
        try:
            async with throttle.turn():
                if not is_the_code(self._room.record, code):
                    throttle.count()
                    raise BanditError("That is not the code. Check it, and try again.")
        except TooMany:
            raise BanditError("There have been too many tries at the code. Wait a minute.") from None

    # Playing

    def _desk_of(self, seat: Seat) -> tuple[Desk, Throttle]:
        if seat.number not in self._desks:
            throttle = Throttle(1 / REQUESTS_A_SECOND, REQUESTS_A_SECOND, _MOST_REQUESTS_WAITING)
            self._desks[seat.number] = (Desk(self._room, seat), throttle)
        return self._desks[seat.number]

    async def _answer(self, seat: Seat, action: SeatAction | None = None) -> web.Response:
        """Do what a seat asks, if anything, and send its scene. One seat's requests take turns."""
        desk, throttle = self._desk_of(seat)
        loop = asyncio.get_running_loop()
        try:
            async with throttle.turn():
                throttle.count()
                alert = await loop.run_in_executor(self._moving, desk.act, action) if action else ""
                version = self._version(seat)  # first, so that a change during the verdict is not missed
                scene = desk.prepare_scene()
                if not isinstance(scene, Scene):
                    worker = self._simulating if desk.wants_many_games else self._judging
                    scene = await loop.run_in_executor(worker, scene)
        except TooMany:
            raise web.HTTPTooManyRequests(text="This seat is asking too often.") from None
        return _sent(replace(scene, player=seat.name, alert=alert, version=version))


def _sent(scene: Scene) -> web.Response:
    return web.Response(body=msgspec.json.encode(scene), content_type="application/json", headers=_HEADERS)
