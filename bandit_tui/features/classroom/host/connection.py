"""One browser's connection to its seat: the process that runs its app, and what the browser may send."""

import asyncio
import os
import subprocess
import sys
from asyncio.subprocess import Process
from contextlib import suppress
from enum import IntEnum

import msgspec
from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from bandit_tui.features.classroom.model.room import ORDER_VARIABLE, SeatOrder

_SMALLEST_FRAME = 200  # bytes; the codes that set a terminal up are shorter
_TO_QUIT = 3  # seconds
_NOT_INHERITED = ("NO_COLOR", "TEXTUAL_THEME", "LINES")
LONGEST_MESSAGE = 1_024  # bytes
MOST_COLUMNS = 200
MOST_ROWS = 80
IDLE_SECONDS = 15 * 60
_BYTES_A_SECOND = 5_000  # more is read later, so that a flood of keys slows only its own seat


class SeatProcess(AppService):
    """The app of one seat. Unlike its base class, it starts with no shell and is killed if it does not quit."""

    def __init__(self, order: SeatOrder, socket: web.WebSocketResponse) -> None:
        super().__init__(
            command="",
            write_bytes=self._pass_on,
            write_str=socket.send_str,
            close=self._leave_the_socket_open,
            download_manager=DownloadManager(),
        )
        self.has_drawn = asyncio.Event()  # or has ended without drawing
        self._order = order
        self._socket = socket

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        inherited = self._build_environment(width, height)
        environment = {name: value for name, value in inherited.items() if name not in _NOT_INHERITED} | {
            ORDER_VARIABLE: msgspec.json.encode(self._order).decode(),
            "BANDIT_TUI_HOME": self._order.folder,
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "TEXTUAL_ANIMATIONS": "none",  # spinning reels would send three times as much
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bandit_tui.features.classroom.host.seat"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        self._stdin = self._process.stdin
        return self._process

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            self.has_drawn.set()
        await self._socket.close()

    async def stop(self) -> None:
        """Ask the process to quit, and kill it if it does not. Every round is saved before it is shown."""
        if self._process is None:
            return
        try:
            async with asyncio.timeout(_TO_QUIT):
                await self.send_meta({"type": "quit"})
                await self._process.wait()
        except TimeoutError:
            pass
        finally:
            with suppress(ProcessLookupError):
                self._process.kill()
            if self._task:
                self._task.cancel()
        if self._task:
            await asyncio.wait([self._task])
        await self._process.communicate()

    async def _pass_on(self, output: bytes) -> None:
        if len(output) > _SMALLEST_FRAME:
            self.has_drawn.set()
        with suppress(ConnectionError):
            await self._socket.send_bytes(output)

    async def _leave_the_socket_open(self) -> None:
        """Do nothing, since `run` closes the socket once all output has gone."""


class Closed(IntEnum):
    """Why a socket was closed for good. After any other code, the page connects again by itself."""

    REFUSED = 4000
    IDLE = 4001
    OPENED_ELSEWHERE = 4002


class Refused(Exception):
    def __init__(self, reason: str, code: Closed = Closed.REFUSED) -> None:
        self.reason = reason
        self.code = code

    async def close(self, socket: web.WebSocketResponse) -> None:
        await socket.close(code=self.code, message=self.reason.encode())


class TerminalSize(msgspec.Struct, frozen=True):
    width: int
    height: int


def checked_size(given: object) -> TerminalSize:
    try:
        size = msgspec.convert(given, TerminalSize, strict=False)
    except msgspec.ValidationError:
        raise Refused("The terminal's size must be two whole numbers.") from None
    if not (0 < size.width <= MOST_COLUMNS and 0 < size.height <= MOST_ROWS):
        raise Refused(f"A terminal may have at most {MOST_COLUMNS} columns and {MOST_ROWS} rows.")
    return size


async def relay(socket: web.WebSocketResponse, process: SeatProcess) -> None:
    """Pass the browser's keys on to its seat's process, until the socket closes."""
    try:
        async with asyncio.timeout(IDLE_SECONDS) as idle:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    if await _pass_on(message.data, process):
                        idle.reschedule(asyncio.get_running_loop().time() + IDLE_SECONDS)
                    await asyncio.sleep(len(message.data) / _BYTES_A_SECOND)
    except TimeoutError:
        await Refused(f"Paused after {IDLE_SECONDS // 60} idle minutes. Your game is kept.", Closed.IDLE).close(socket)
    except Refused as refused:
        await refused.close(socket)


async def _pass_on(text: str, process: SeatProcess) -> bool:
    """Pass one message on to the process, and tell whether the message was a key or a tap."""
    try:
        message = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise Refused("The page sent something that is not JSON.") from None
    match message:
        case ["stdin", str(keys)] if keys:  # an empty packet would stall Textual's reader
            await process.send_bytes(keys.encode())
            return True
        case ["resize", given]:
            size = checked_size(given)
            await process.set_terminal_size(size.width, size.height)
    return False
