"""For work in a worker thread, which must stop when its screen no longer wants it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from textual.screen import Screen
from textual.worker import get_current_worker

from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress
from bandit_tui.kit.ui.requests import Notice

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Abandoned(Exception):
    """No one wants the worker's result any more."""


def _stop_if_unwanted() -> None:
    if get_current_worker().is_cancelled:
        raise _Abandoned


def in_instalments(items: Iterable[Item], seconds: float) -> Iterator[tuple[list[Item], bool]]:
    """Yield the items so far and whether they are all, every so many seconds and at the end."""
    so_far = []
    due = time.monotonic() + seconds
    for item in items:
        if get_current_worker().is_cancelled:
            return
        so_far.append(item)
        if time.monotonic() > due:
            yield list(so_far), False
            due = time.monotonic() + seconds
    yield so_far, True


def in_background(
    screen: Screen[None], work: Callable[[Progress], Result], then: Callable[[Result], object], group: str = "engine"
) -> None:
    """Do `work` in a thread, in place of the group's earlier work, and call `then` on the screen's thread."""

    def run() -> None:
        with suppress(_Abandoned):
            _stop_if_unwanted()
            try:
                result = work(lambda _share: _stop_if_unwanted())
            except BanditError as error:
                screen.app.post_message(Notice(str(error)))
            else:
                screen.call_later(then, result)

    screen.run_worker(run, group=group, thread=True, exclusive=True)
