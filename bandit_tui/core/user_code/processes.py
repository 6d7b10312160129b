"""Starts a process for someone's code, hears it, measures what it uses, and ends it with all that it started."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import msgspec
import psutil

from bandit_tui.core.limits import MB
from bandit_tui.core.user_code.child_main import ChildWork

_REPEATABLE = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_APART_FROM_CTRL_C = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # outside Windows, a new session does that
_START = "import sys; sys.path[:] = sys.argv[1:]; from bandit_tui.core.user_code.child_main import main; main()"


def start_process(
    command: Sequence[str], environment: Mapping[str, str], folder: Path | None = None, errors: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Start a process with pipes to its input and output, out of reach of the terminal's Ctrl+C."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
        cwd=folder,
        env={**environment, **_REPEATABLE},
        start_new_session=True,
        creationflags=_APART_FROM_CTRL_C,
    )


def end_process(process: subprocess.Popen[bytes]) -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # those whose own parent has gone
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def takes_more_memory(process: subprocess.Popen[bytes], megabytes: float) -> bool:
    """Tell whether a process and its children hold more than this. Memory that they share counts once."""
    family = _family(process)
    if _total(family, lambda member: member.memory_info().rss) <= megabytes * MB:
        return False  # this counts shared memory many times, but is much quicker
    return len(family) == 1 or _total(family, _own_share) > megabytes * MB


def processor_time(process: subprocess.Popen[bytes]) -> float:
    """Return the seconds for which a process and its children have been computing."""
    return _total(_family(process), lambda member: sum(member.cpu_times()[:4]))


def _own_share(member: psutil.Process) -> int:
    memory = member.memory_full_info()
    return int(getattr(memory, "pss", memory.uss))  # only Linux divides shared memory among its holders


def _total(family: list[psutil.Process], measure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for member in family:
        with suppress(psutil.Error):
            total += measure(member)
    return total


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


class Ended(msgspec.Struct, frozen=True):
    """The last message of every child."""


class Child:
    """Runs a job in a child process, and hears its messages without waiting. Only for one's own, trusted code."""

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
