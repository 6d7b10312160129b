"""One browser's connection to its seat: what it may send, and why it is closed."""

import asyncio
from enum import IntEnum

import msgspec
from aiohttp import WSMsgType, web

from bandit_tui.features.classroom.host.seat_process import SeatProcess

LONGEST_MESSAGE = 1_024  # bytes
MOST_COLUMNS = 200
MOST_ROWS = 80
IDLE_SECONDS = 15 * 60
_BYTES_A_SECOND = 5_000  # more is read later, so that a flood of keys slows only its own seat


class Closed(IntEnum):
    """The page tries again by itself after any code but these."""

    REFUSED = 4000
    IDLE = 4001
    OPENED_ELSEWHERE = 4002


class Refused(Exception):
    def __init__(self, reason: str, code: Closed = Closed.REFUSED) -> None:
        self.reason = reason
        self.code = code

    async def close(self, socket: web.WebSocketResponse) -> None:
        await socket.close(code=self.code, message=self.reason.encode())


class Size(msgspec.Struct, frozen=True):
    width: int
    height: int


def checked_size(given: object) -> Size:
    try:
        size = msgspec.convert(given, Size, strict=False)
    except msgspec.ValidationError:
        raise Refused("The terminal's size must be two whole numbers.") from None
    if not (0 < size.width <= MOST_COLUMNS and 0 < size.height <= MOST_ROWS):
        raise Refused(f"A terminal may have at most {MOST_COLUMNS} columns and {MOST_ROWS} rows.")
    return size


async def relay(socket: web.WebSocketResponse, process: SeatProcess) -> None:
    """Passes the browser's keys on, until the socket closes."""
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
    """Whether it was a key or a tap."""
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
