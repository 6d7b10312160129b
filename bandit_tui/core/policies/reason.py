"""The facts that the board needs to explain a policy's next pull."""

from enum import Enum, auto

import msgspec


class IndexKind(Enum):
    BEST_CASE = auto()  # the optimistic end of a confidence interval
    ESTIMATE = auto()
    DRAW = auto()  # a random guess at the mean
    LOTTERY = auto()
    COUNT = auto()

    @property
    def is_a_loss(self) -> bool:
        """Whether such an index can be compared with a mean."""
        return self not in (IndexKind.LOTTERY, IndexKind.COUNT)


class Reason(msgspec.Struct, frozen=True):
    """Its texts serve for losses and rewards alike. A best case needs no wordings, since all have one reason."""

    kind: IndexKind
    wordings: tuple[str, ...] = ()  # "I" sentences with {machine}, {best} and {value}; the longest first
    bonus: str | None = None  # the formula of what a best case takes off the mean, with {count} for the pulls
