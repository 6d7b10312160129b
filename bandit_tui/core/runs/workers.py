"""Plays batches in worker processes, and gives the results back in order.

A batch whose policy cannot reach a worker, such as a lambda, is played in this process when its turn comes.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import closing
from typing import Any, TypeAlias

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress
from bandit_tui.core.runs import processes
from bandit_tui.core.runs.batch import Batch, BatchResult, play_batch, play_here, pulls_in

_POLL_SECONDS = 0.05
_PENDING_PER_WORKER = 2  # so that results never pile up

_ENDED = "a worker process was ended from outside, or by the policy it ran"
_NEVER_STARTED = (
    "the worker processes could not start. Each one imports the main script, so a script must call simulate under "
    '`if __name__ == "__main__":`. With jobs=1, no worker is needed'
)

_Answer: TypeAlias = Future[BatchResult | None]  # None if the worker could not find the policy as the caller has it


class _Shared(msgspec.Struct, frozen=True):
    """Values in memory that the parent and all its workers see."""

    pulls_made: Any
    started: Any  # whether any worker has got as far as our code
    cancelled: Any


def play_in_workers(batches: Sequence[Batch], progress: Progress, workers: int) -> Generator[BatchResult, None, None]:
    """Yield the batches' results in order. Closing the generator early ends the workers."""
    processes.exit_if_rerunning_the_script()
    if not processes.can_start_workers():
        yield from play_here(batches, progress)
        return

    with closing(_Pool(workers, pulls_in(batches), progress)) as pool:
        try:
            for batch in batches:
                pool.submit(batch)
                if len(pool.pending) > _PENDING_PER_WORKER * workers:
                    yield pool.next_result()
            while pool.pending:
                yield pool.next_result()
        except BrokenExecutor:
            raise BanditError(pool.cause_of_failure()) from None


class _Pool:
    def __init__(self, workers: int, total_pulls: int, progress: Progress) -> None:
        context = processes.worker_context()
        self._shared = _Shared(
            pulls_made=context.Value("q", 0),
            started=context.RawValue("b", False),
            cancelled=context.RawValue("b", False),
        )
        self._executor = ProcessPoolExecutor(workers, context, _start_worker, (self._shared,))
        self._total_pulls = total_pulls
        self._pulls_made_here = 0
        self._progress = progress
        self.pending: deque[tuple[Batch, _Answer | None]] = deque()

    def submit(self, batch: Batch) -> None:
        try:
            pickled = pickle.dumps(batch)
        except Exception:  # someone's object may refuse with any error
            self.pending.append((batch, None))
            return
        with processes.ctrl_c_held_back(), processes.start_method_left_open():  # this is where workers start
            answer = self._executor.submit(_play_in_worker, pickled)
            self.pending.append((batch, answer))

    def next_result(self) -> BatchResult:
        batch, answer = self.pending[0]
        result = None
        if answer is not None:
            result = self._wait_for(answer)
        if result is None:
            result = play_batch(batch, self._count_pulls_here)
        self.pending.popleft()
        return result

    def cause_of_failure(self) -> str:
        if self._shared.started.value:
            return _ENDED
        return _NEVER_STARTED

    def close(self) -> None:
        if self.pending:
            self._shared.cancelled.value = True
        self._executor.shutdown()

    def _wait_for(self, answer: _Answer) -> BatchResult | None:
        while not wait([answer], _POLL_SECONDS).done:
            self._report_progress()
        self._report_progress()
        return answer.result()

    def _count_pulls_here(self, pulls: int) -> None:
        self._pulls_made_here += pulls
        self._report_progress()

    def _report_progress(self) -> None:
        # Read without the lock, which a worker may have held when it was ended.
        pulls_in_workers = self._shared.pulls_made.get_obj().value
        self._progress((pulls_in_workers + self._pulls_made_here) / self._total_pulls)


# The rest runs in the workers.

_shared: _Shared
_playing = threading.Event()


def _start_worker(shared: _Shared) -> None:
    global _shared
    _shared = shared
    shared.started.value = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    watcher = threading.Thread(target=_exit_when_cancelled_or_orphaned, args=(os.getppid(),), daemon=True)
    watcher.start()


def _exit_when_cancelled_or_orphaned(first_parent_id: int) -> None:
    """End the worker when its work is cancelled or its parent has gone, even inside a policy that never returns."""
    while not _is_orphan(first_parent_id):
        # Never while it sends a result: the parent would wait for the rest of it for ever.
        if _shared.cancelled.value and _playing.is_set():
            break
        time.sleep(_POLL_SECONDS)
    os._exit(1)


def _is_orphan(first_parent_id: int) -> bool:
    """Tell whether the parent has gone, by two signs, since neither is enough alone.

    The id never changes on Windows, or if the parent died before the worker began.
    And the parent seems alive for as long as any process that it forked later.
    """
    parent = multiprocessing.parent_process()
    assert parent is not None
    return os.getppid() != first_parent_id or not parent.is_alive()


def _play_in_worker(pickled: bytes) -> BatchResult | None:
    try:
        batch = pickle.loads(pickled)
    except Exception:  # a function travels as its name, and a spawned worker has not run the notebook that defines it
        return None
    _playing.set()
    try:
        return play_batch(batch, _count_pulls)
    finally:
        _playing.clear()


def _count_pulls(pulls: int) -> None:
    with _shared.pulls_made.get_lock():
        _shared.pulls_made.value += pulls
