"""For work in a worker thread, which must stop when its screen no longer wants it."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from textual.worker import get_current_worker

Item = TypeVar("Item")


class Abandoned(Exception):
    """No one wants the worker's result any more."""


def stop_if_unwanted() -> None:
    if get_current_worker().is_cancelled:
        raise Abandoned


def in_instalments(items: Iterable[Item], seconds: float) -> Iterator[tuple[list[Item], bool]]:
    """The items so far and whether they are all, every so many seconds and at the end."""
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
