"""The process's streams and signals. It imports little, since it runs before everything else."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

SIGNALLED = 128  # plus the signal's number is the exit code


def collect_garbage_seldom() -> None:
    """Make garbage collection rare. Start-up makes no garbage, yet collecting would take a tenth of its time."""
    gc.set_threshold(100_000)


def prepare_streams() -> None:
    """Make the streams UTF-8, and stand in for closed ones so that no session file gets their descriptors."""
    if sys.stdin is None:
        sys.stdin = _null_stream(os.O_RDONLY, "r")
    if sys.stdout is None:
        sys.stdout = _null_stream(os.O_RDONLY, "w")  # writing to it fails, as it should
    if sys.stderr is None:
        sys.stderr = _null_stream(os.O_WRONLY, "w")
    # Results are UTF-8 whatever the locale, and so are messages that go into a file.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")


def _null_stream(flags: int, mode: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.FileIO(os.open(os.devnull, flags), mode), encoding="utf-8")


def exit_at_once_on_ctrl_c() -> AbstractContextManager[None]:
    """Exit on Ctrl+C inside the block. An import would turn a KeyboardInterrupt into all kinds of error."""
    return handling(["SIGINT"], lambda number, _: os._exit(SIGNALLED + number))


def tidy_up_when_terminated() -> AbstractContextManager[None]:
    """Let `finally` clauses run if the process is terminated inside the block."""
    return handling(["SIGTERM", "SIGHUP"], lambda number, _: sys.exit(SIGNALLED + number))


@contextmanager
def handling(names: list[str], handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Handle the named signals inside the block, except any that the system lacks or ignores, as under nohup."""
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    wanted = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in wanted}
    try:
        yield
    finally:
        for number, old_handler in before.items():
            signal.signal(number, old_handler)
