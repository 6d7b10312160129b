"""Runs a job in a child process, and hears its messages without waiting. It is only for one's own, trusted code."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

import msgspec

from bandit_tui.core.user_code.child_main import ChildWork
from bandit_tui.core.user_code.processes import end_process, start_process

_START = "import sys; sys.path[:] = sys.argv[1:]; from bandit_tui.core.user_code.child_main import main; main()"


class Ended(msgspec.Struct, frozen=True):
    """The last message of every child."""


class Child:
    def __init__(self, job: ChildWork) -> None:
        self._process = start_process([sys.executable, "-c", _START, *map(os.path.abspath, sys.path)], os.environ)
        self._messages: SimpleQueue[object] = SimpleQueue()
        threading.Thread(target=self._converse, args=(pickle.dumps(job),), daemon=True).start()

    def next_message(self) -> object | None:
        return None if self._messages.empty() else self._messages.get()

    def close(self) -> None:
        end_process(self._process)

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
