"""Plays blocks here or in worker processes, and gives the results back in order."""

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
from bandit_tui.analysis.simulation.batch import Batch, Played, play_block
from bandit_tui.core.errors import BanditError

_POLL = 0.05
_pulls_made: Any = None  # in a worker: the counter that it shares with the others


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_here(blocks: Sequence[Batch], progress: Progress, rounds: int | None = None) -> Generator[Played, None, None]:
    done, total = 0, _pulls_in(blocks, rounds)

    def tick(pulls: int) -> None:
        nonlocal done
        done += pulls
        progress(done / total)

    return (play_block(block, tick, rounds) for block in blocks)


def play_in_workers(blocks: Sequence[Batch], progress: Progress, workers: int) -> Generator[Played, None, None]:
    pulls_made, stop = multiprocessing.Value("q", 0), multiprocessing.RawValue("b", 0)
    counted, total = pulls_made.get_obj(), _pulls_in(blocks)
    pending: deque[Future[Played]] = deque()

    def next_result() -> Played:
        while not wait([pending[0]], _POLL).done:
            progress(counted.value / total)
        progress(counted.value / total)
        return pending.popleft().result()

    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(pulls_made, stop)) as pool:
        try:
            for block in blocks:
                pending.append(pool.submit(_play_counted, block))
                if len(pending) > 4 * workers:  # so that results never pile up
                    yield next_result()
            while pending:
                yield next_result()
        except BrokenExecutor:
            raise BanditError("a worker process was ended from outside, or by the policy it ran") from None
        finally:
            stop.value = bool(pending)


def _pulls_in(blocks: Sequence[Batch], rounds: int | None = None) -> int:
    return sum(len(block.seeds) * (rounds or block.settings.rounds) for block in blocks)


def _start_worker(pulls_made: Any, stop: Any) -> None:
    global _pulls_made
    _pulls_made = pulls_made
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_leave_when_unwanted, args=(stop, os.getppid()), daemon=True).start()


def _leave_when_unwanted(stop: Any, parent: int) -> None:
    """Ends the worker even in the middle of a policy that never returns."""
    while not stop.value and os.getppid() == parent:
        time.sleep(_POLL)
    os._exit(1)


def _play_counted(block: Batch) -> Played:
    def tick(pulls: int) -> None:
        with _pulls_made.get_lock():
            _pulls_made.value += pulls

    return play_block(block, tick)
