"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the share of the work that is done. It may raise, to stop the work.
Progress: TypeAlias = Callable[[float], None]


def silent(_share: float) -> None:
    """The progress of work that no one watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that takes the whole from `start` to `end`."""

    def report(share: float) -> None:
        progress(start + share * (end - start))

    return report
