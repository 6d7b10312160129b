"""Starts a job in a child process, hears its messages without waiting, and ends it with all that it started."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

import msgspec
import psutil

from bandit_tui.core.limits import MB
from bandit_tui.core.user_code.child_main import Job

_START = "import sys; sys.path[:] = sys.argv[1:]; from bandit_tui.core.user_code.child_main import main; main()"
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
if sys.platform == "win32":
    _APART_FROM_CTRL_C = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _APART_FROM_CTRL_C = 0  # a new session does that


class Ended(msgspec.Struct, frozen=True):
    """The last message of every child."""


class Child:
    def __init__(self, job: Job) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=_APART_FROM_CTRL_C,
        )
        self._messages: SimpleQueue[object] = SimpleQueue()
        threading.Thread(target=self._converse, args=(pickle.dumps(job),), daemon=True).start()

    def next_message(self) -> object | None:
        try:
            return self._messages.get_nowait()
        except Empty:
            return None

    @property
    def megabytes(self) -> float:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / MB

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):  # those whose own parent has gone
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _family(self) -> list[psutil.Process]:
        try:
            child = psutil.Process(self._process.pid)
            return [child, *child.children(recursive=True)]
        except psutil.Error:
            return []

    def _converse(self, job: bytes) -> None:
        to_child = self._process.stdin
        from_child = self._process.stdout
        assert to_child and from_child
        with suppress(OSError, EOFError, pickle.UnpicklingError), to_child, from_child:
            to_child.write(job)
            to_child.flush()
            while True:
                self._messages.put(pickle.load(from_child))
        self._messages.put(Ended())
