"""What differs between systems in starting a worker process.

A forked worker is a copy of this process. A spawned one is a new Python, which first imports the main script.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.context import BaseContext, SpawnContext, SpawnProcess
from pathlib import Path


class _SpawnedWorker(SpawnProcess):
    """A spawned worker. It is named after this class, and knows its name before it imports the main script."""


class _Spawning(SpawnContext):
    Process = _SpawnedWorker


def worker_context() -> BaseContext:
    """Choose to fork or to spawn. A fork server would stay, and block Ctrl+C in the caller's own processes."""
    if _forks():
        return multiprocessing.get_context("fork")
    return _Spawning()


def _forks() -> bool:
    # Without allow_none, asking would fix the method, and the caller could no longer set it.
    chosen = multiprocessing.get_start_method(allow_none=True)
    default = multiprocessing.get_all_start_methods()[0]
    return (chosen or default) == "fork"


@contextmanager
def start_method_left_open() -> Iterator[None]:
    """Let the caller still choose a start method afterwards. Spawning a process fixes it as a side effect."""
    was_open = multiprocessing.get_start_method(allow_none=True) is None
    try:
        yield
    finally:
        if was_open:
            multiprocessing.set_start_method(None, force=True)


def can_start_workers() -> bool:
    if multiprocessing.current_process().daemon:  # such as a worker of the caller's own pool
        return False
    return _forks() or not _main_script_is_missing()


def _main_script_is_missing() -> bool:
    """Tell whether the main script has no file, as when Python has read it from standard input."""
    main = sys.modules["__main__"]
    if getattr(main, "__spec__", None) is not None:  # it is imported by name
        return False
    file = getattr(main, "__file__", None)
    return file is not None and not Path(file).is_file()


def exit_if_rerunning_the_script() -> None:
    """End a spawned worker that is running a script without a `__main__` guard again. The parent reports it."""
    is_worker = multiprocessing.current_process().name.startswith(_SpawnedWorker.__name__)
    is_starting = multiprocessing.parent_process() is None
    if is_worker and is_starting:
        os._exit(1)


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Put off Ctrl+C until the block ends. A worker that starts inside never hears it, nor is left half started."""
    with _ctrl_c_put_off(), _children_ignore_ctrl_c():
        yield


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # nothing can be raised here
        return
    presses = []
    signal.signal(signal.SIGINT, lambda number, frame: presses.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _children_ignore_ctrl_c() -> Iterator[None]:
    """Make processes that start inside the block ignore Ctrl+C. A handler would not pass to a new Python."""
    if sys.platform == "win32":
        # Windows cannot keep a press for later, so one in this moment is lost.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        blocked_before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked_before)
