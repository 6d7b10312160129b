"""Limits how often something may happen, by making whoever comes too soon wait."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class TooMany(Exception):
    """So many are waiting already that one more is turned away."""


class Throttle:
    """Gives out turns one at a time. After a burst, each turn that is counted holds the next up for an interval."""

    def __init__(self, interval: float, burst: int, most_waiting: int) -> None:
        self._interval = interval
        self._burst = burst
        self._most_waiting = most_waiting
        self._waiting = 0
        self._paid_off_at = 0.0  # when all the turns counted so far have been waited for
        self._lock = asyncio.Lock()

    @property
    def is_idle(self) -> bool:
        return not self._waiting and self._paid_off_at <= time.monotonic()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting >= self._most_waiting:
            raise TooMany
        self._waiting += 1
        try:
            async with self._lock:
                too_soon = self._paid_off_at - time.monotonic() - (self._burst - 1) * self._interval
                if too_soon > 0:
                    await asyncio.sleep(too_soon)
                yield
        finally:
            self._waiting -= 1

    def count(self) -> None:
        self._paid_off_at = max(self._paid_off_at, time.monotonic()) + self._interval
