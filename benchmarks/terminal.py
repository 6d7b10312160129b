"""A real command in a pseudo-terminal. The tests use it too. `Terminal` does not work on Windows."""

import os
import select
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Self

import pyte

HAS_PSEUDO_TERMINALS = sys.platform != "win32"
if HAS_PSEUDO_TERMINALS:
    import fcntl
    import termios

BANDIT_TUI = (sys.executable, "-m", "bandit_tui")


class Terminal:
    def __init__(self, command: Sequence[str], size: tuple[int, int] = (120, 40), **environment: str) -> None:
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.slave)
        self.output = bytearray()
        self._screen = pyte.Screen(*size)
        self._fed = 0
        self._stream = pyte.ByteStream(self._screen)
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"} | environment,
            start_new_session=True,
            preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self) -> None:
        with suppress(OSError):
            os.close(self.master)
        self.master = -1

    def send(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def read(self, patience: float) -> bool:
        """Whether anything came in time."""
        ready = select.select([self.master], [], [], patience)[0]
        if ready:
            self.output += os.read(self.master, 1 << 16)
        return bool(ready)

    def settle(self, quiet: float = 0.15) -> None:
        while self.read(quiet):
            pass

    def time_until(self, marker: str, keys: str = "", patience: float = 60) -> float:
        """Seconds from sending `keys` until `marker` is written. The screen is not emulated meanwhile."""
        seen = max(len(self.output) - len(marker.encode()) + 1, 0)  # a read can end inside the marker
        start = time.perf_counter()
        self.send(keys)
        while self.output.find(marker.encode(), seen) < 0:
            self._read_or_give_up(marker, start + patience)
        return time.perf_counter() - start

    def wait_for(self, text: str, patience: float = 60) -> None:
        deadline = time.perf_counter() + patience
        while text not in self.text:
            self._read_or_give_up(text, deadline)

    def _read_or_give_up(self, wanted: str, deadline: float) -> None:
        ended = not self.read(0.05) and self.process.poll() is not None and not self.read(0)
        if ended or time.perf_counter() > deadline:
            raise TimeoutError(f"{wanted!r} never came. The screen shows:\n{self.text}")

    @property
    def text(self) -> str:
        self._stream.feed(bytes(self.output[self._fed :]))
        self._fed = len(self.output)
        return "\n".join(self._screen.display)

    @property
    def cells(self) -> list[tuple[object, ...]]:
        """How every cell looks. A plain space has only its background."""
        rows = range(len(self.text.splitlines()))
        cells = [self._screen.buffer[y][x] for y in rows for x in range(self._screen.columns)]
        return [(cell.bg,) if cell.data == " " and not cell.reverse else tuple(cell) for cell in cells]

    def exit_code(self, patience: float = 30) -> int:
        deadline = time.perf_counter() + patience
        while self.master >= 0 and self.process.poll() is None and time.perf_counter() < deadline:
            self.read(0.02)
        code = self.process.wait(max(deadline - time.perf_counter(), 0.1))
        if self.master >= 0:
            self.settle(0)
        return code
