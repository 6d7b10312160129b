"""The callback through which long work reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the share of the work that is done. It may raise, to stop the work.
Progress: TypeAlias = Callable[[float], None]


def silent(_share: float) -> None:
    """Ignore the progress of work that no one watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a step that takes the whole work from the share `start` to the share `end`."""

    def report(share: float) -> None:
        progress(start + share * (end - start))

    return report
