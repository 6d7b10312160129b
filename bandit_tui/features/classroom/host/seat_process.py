"""The process that runs the app for one browser."""

import asyncio
import os
import subprocess
import sys
from asyncio.subprocess import Process
from contextlib import suppress

import msgspec
from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from bandit_tui.features.classroom.model.room import ORDER_VARIABLE, SeatOrder

_SMALLEST_FRAME = 200  # bytes; the codes that set a terminal up are shorter
_TO_QUIT = 3  # seconds
_NOT_INHERITED = ("NO_COLOR", "TEXTUAL_THEME", "LINES")


class SeatProcess(AppService):
    """textual-serve would start it through a shell, and wait for ever for it to end."""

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
        """Every round is saved before it is shown, so a kill loses none."""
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
        """`run` closes it, once all output has gone."""
