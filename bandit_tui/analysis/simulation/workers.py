"""Plays batches in worker processes, and gives the results back in order."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from typing import Any

from bandit_tui.analysis.progress import Progress
from bandit_tui.analysis.simulation.batch import Batch, BatchResult, play_batch, pulls_in
from bandit_tui.core.errors import BanditError

_POLL_SECONDS = 0.05
_PENDING_PER_WORKER = 4  # so that results never pile up

_pulls_made: Any = None  # in a worker: the counter that it shares with the others


def play_in_workers(batches: Sequence[Batch], progress: Progress, workers: int) -> Generator[BatchResult, None, None]:
    """Closing the generator early ends the workers."""
    pulls_made = multiprocessing.Value("q", 0)
    cancelled = multiprocessing.RawValue("b", False)
    total = pulls_in(batches)
    pending: deque[Future[BatchResult]] = deque()

    def report_progress() -> None:
        # Read without the lock, which a worker may have held when it was ended.
        progress(pulls_made.get_obj().value / total)

    def next_result() -> BatchResult:
        while not wait([pending[0]], _POLL_SECONDS).done:
            report_progress()
        report_progress()
        return pending.popleft().result()

    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(pulls_made, cancelled)) as pool:
        try:
            for batch in batches:
                pending.append(pool.submit(_play_in_worker, batch))
                if len(pending) > _PENDING_PER_WORKER * workers:
                    yield next_result()
            while pending:
                yield next_result()
        except BrokenExecutor:
            raise BanditError("a worker process was ended from outside, or by the policy it ran") from None
        finally:
            if pending:
                cancelled.value = True


# The rest runs in the workers.


def _start_worker(pulls_made: Any, cancelled: Any) -> None:
    global _pulls_made
    _pulls_made = pulls_made
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    watcher = threading.Thread(target=_exit_when_cancelled_or_orphaned, args=(cancelled, os.getppid()), daemon=True)
    watcher.start()


def _exit_when_cancelled_or_orphaned(cancelled: Any, parent: int) -> None:
    """Ends the worker even in the middle of a policy that never returns."""
    while not cancelled.value and os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    os._exit(1)


def _play_in_worker(batch: Batch) -> BatchResult:
    return play_batch(batch, _count_pulls)


def _count_pulls(pulls: int) -> None:
    with _pulls_made.get_lock():
        _pulls_made.value += pulls
