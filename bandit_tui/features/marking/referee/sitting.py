"""Shares a class out among workers, and runs each student's entries in their own process, within the limits.

The workers are processes, as threads would spend most of their time waiting for each other.
A student who meets a fault of this computer is tried again at the end, alone. A second such fault stops the command.
"""

import errno
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias, TypeVar

import msgspec

from bandit_tui.core.errors import BanditError, os_cause
from bandit_tui.core.limits import MB
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.runs.workers import ctrl_c_held_back, is_orphan, start_method_left_open, worker_context
from bandit_tui.core.user_code.processes import end_process, processor_time, takes_more_memory
from bandit_tui.core.user_code.time_limit import TimeLimit
from bandit_tui.core.user_code.user_policy import Interface
from bandit_tui.features.marking.confinement.launch import launch
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.referee import wire
from bandit_tui.features.marking.referee.games import Contest, Performance, RemotePlayer

MOST_MB = 1_024
MOST_MB_WRITTEN = 100
_PLAYER = "bandit_tui.features.marking.referee.player_main"
_POLL_SECONDS = 0.1
_GRACE = 1  # seconds for a process to say where it is stuck
_TO_START = 30  # seconds for Python itself
_SMALLEST_FILE = 4_096  # bytes that even an empty file takes
_BROKE_OFF = "the policy ended its own process, crashed Python, or wrote to the referee's pipe"
_FULL_DISK = f"[Errno {errno.ENOSPC}]"
_FAULTS_OF_A_NAME = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)
_Result = TypeVar("_Result")


class PolicyToPlay(msgspec.Struct, frozen=True):
    """One policy of one student."""

    files: Mapping[str, Path]  # by their names in the private copy
    file: str  # the one to run
    shown_as: str  # the same file, as the lecturer knows it
    interface: Interface
    class_name: str | None
    doubts: tuple[str, ...]


class ComputerFault(Exception):
    """Something went wrong that may well not be the student's doing."""


class Sitting:
    """Plays entries. While they are in the same file and all goes well, one process plays them all."""

    def __init__(self, timeout: float, confined: bool, is_second_try: bool, is_stopped: Callable[[], bool]) -> None:
        self.timeout = timeout
        self.confined = confined
        self.is_stopped = is_stopped
        self._is_second_try = is_second_try
        self._stack = ExitStack()
        self._running: _WatchedProcess | None = None

    def play(self, entry: PolicyToPlay, contest: Contest) -> Performance:
        """Play the contest's games, for as long as the entry can."""
        played = Performance(doubts=list(entry.doubts))
        try:
            self._process_for(entry).play(entry, contest, played)
        except BanditError as error:
            played.error = error
            self.close()
        said = " ".join([str(played.error), *played.doubts])
        if not self._is_second_try and (_BROKE_OFF in said or _FULL_DISK in said):
            raise ComputerFault  # another student may have used up the memory or the disk
        return played

    def close(self) -> None:
        self._stack.close()
        self._running = None

    def _process_for(self, entry: PolicyToPlay) -> "_WatchedProcess":
        if self._running and self._running.files == (entry.file, entry.files):
            return self._running
        self.close()
        try:
            folder = self._stack.enter_context(_private_copy(entry.files))
            self._running = self._stack.enter_context(closing(_WatchedProcess(entry, folder, self)))
            self._running.wait_for_python()
        except OSError as error:
            if error.errno in _FAULTS_OF_A_NAME:
                raise BanditError(f"its files could not be copied: {os_cause(error)}") from None
            raise ComputerFault(f"{entry.shown_as} could not be started: {os_cause(error)}") from None
        except wire.BrokenWire:
            raise ComputerFault(f"Python did not start for {entry.shown_as}") from None
        return self._running


class _WatchedProcess:
    """A process that is ended when it passes a limit. The referee, which may be waiting, then finds the pipe closed."""

    def __init__(self, entry: PolicyToPlay, folder: Path, sitting: Sitting) -> None:
        self.files = (entry.file, entry.files)
        self._sitting = sitting
        self._folder = folder
        self._most_bytes = _bytes_in(folder) + MOST_MB_WRITTEN * MB
        self._process = launch(_PLAYER, folder, sitting.confined)
        self._restart_the_time(_TO_START)
        self._broken_limit: str | None = None
        self._is_over = threading.Event()
        self._watcher = threading.Thread(target=self._watch)
        self._watcher.start()

    def wait_for_python(self) -> None:
        assert self._process.stdout
        wire.read_message(self._process.stdout)

    def play(self, entry: PolicyToPlay, contest: Contest, played: Performance) -> None:
        assert self._process.stdin and self._process.stdout
        timeout = self._sitting.timeout
        player = RemotePlayer(self._process.stdin, self._process.stdout, contest.settings.arms, played)
        rules = contest.settings.rules
        job = wire.Job(entry.file, entry.class_name, entry.interface, rules, contest.practice, contest.runs, timeout)
        try:
            player.send(wire.job_bytes(job))
            contest.referee(player, played, partial(self._restart_the_time, timeout + _GRACE))
        except (wire.BrokenWire, OSError):
            raise BanditError(self._broken_limit or _BROKE_OFF) from None

    def close(self) -> None:
        self._is_over.set()
        self._watcher.join()
        with suppress(OSError), self._process:  # closes the pipes
            pass

    def _restart_the_time(self, seconds: float) -> None:
        self._time = TimeLimit(seconds, partial(processor_time, self._process))

    def _watch(self) -> None:
        try:
            while not (self._broken_limit or self._is_over.wait(_POLL_SECONDS) or self._sitting.is_stopped()):
                self._broken_limit = self._limit_passed()
        finally:
            end_process(self._process)

    def _limit_passed(self) -> str | None:
        if takes_more_memory(self._process, MOST_MB):
            return f"the policy took more than {MOST_MB:,} MB of memory. Look for a growing list"
        if _bytes_in(self._folder) + _bytes_in_deleted_files(self._process.pid) > self._most_bytes:
            return f"the policy wrote more than {MOST_MB_WRITTEN:,} MB of files. Look for a log"
        return wire.too_slow(self._sitting.timeout) if self._time.is_up() else None


@contextmanager
def _private_copy(files: Mapping[str, Path]) -> Iterator[Path]:
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    try:
        for name, original in files.items():
            copy = Path(folder.name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
        yield Path(folder.name).resolve()
    finally:
        with suppress(RecursionError):  # from folders that the code has nested too deeply to remove
            folder.cleanup()


def _bytes_in(folder: Path) -> int:
    total = 0
    waiting = [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:  # the process may remove them at any time
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, _SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total


def _bytes_in_deleted_files(pid: int) -> int:
    """Add up the files that a process holds open though they have no name, as temporary ones. Only Linux lists them."""
    total = 0
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            status = descriptor.stat()
            total += status.st_size if status.st_nlink == 0 else 0
    return total


_Work: TypeAlias = Callable[[Submission, Sitting], _Result]


class Supervisor(msgspec.Struct, frozen=True):
    timeout: float
    confined: bool
    at_once: int

    def for_each(self, work: _Work[_Result], submissions: Sequence[Submission], progress: Progress) -> list[_Result]:
        """Do the work for each student, several at a time. If it is interrupted, every process is ended."""
        results = []
        for submission, result in zip(submissions, self._try(work, submissions, progress), strict=True):
            if isinstance(result, ComputerFault):
                (result,) = self._try(work, [submission], silent, is_second_try=True)
            if isinstance(result, ComputerFault):
                raise BanditError(f"{result}. That is a fault of this computer, so nobody was marked")
            results.append(result)
        return results

    def _try(
        self, work: _Work[_Result], submissions: Sequence[Submission], progress: Progress, is_second_try: bool = False
    ) -> list[_Result | ComputerFault]:
        context = worker_context()
        stopped = context.RawValue("b", False)
        workers = min(self.at_once, len(submissions))
        pool = ProcessPoolExecutor(workers, context, _start_worker, (work, self, is_second_try, stopped))
        try:
            with ctrl_c_held_back(), start_method_left_open():
                futures = [pool.submit(_work_on, submission) for submission in submissions]
            results = []
            for done, future in enumerate(futures):
                while not wait([future], _POLL_SECONDS).done:  # on Windows, a wait with no end is deaf to Ctrl+C
                    progress(done / len(futures))
                results.append(future.result())
            return results
        except BrokenExecutor:
            raise BanditError("a worker process was ended from outside, so nobody was marked") from None
        finally:
            stopped.value = True
            pool.shutdown(cancel_futures=True)


# The rest runs in the workers.

_work: _Work[Any]
_sitting: Sitting


def _start_worker(work: _Work[Any], supervisor: Supervisor, is_second_try: bool, stopped: Any) -> None:
    global _work, _sitting
    _work = work
    _sitting = Sitting(supervisor.timeout, supervisor.confined, is_second_try, lambda: bool(stopped.value))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_end_with_the_parent, args=(os.getppid(),), daemon=True).start()


def _end_with_the_parent(parent_id: int) -> None:
    while not is_orphan(parent_id):
        time.sleep(_POLL_SECONDS)
    os._exit(1)


def _work_on(submission: Submission) -> Any:
    try:
        with closing(_sitting):
            return _work(submission, _sitting)
    except ComputerFault as fault:
        return fault
