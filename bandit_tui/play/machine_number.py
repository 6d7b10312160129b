"""A machine's number as it is typed, digit by digit."""

from bandit_tui.core.errors import BanditError


class MachineNumber:
    """A number is complete as soon as no further digit could make it another machine's."""

    def __init__(self, arms: int) -> None:
        self.pending: int | None = None  # a first digit that may go on
        self._arms = arms

    def type(self, digit: int) -> int | None:
        """The machine, counted from 0, once its number is complete. A 0 on its own is the tenth."""
        if self.pending is None:
            number = digit or 10
        else:
            number = 10 * self.pending + digit
        self.pending = None
        if number > self._arms:
            raise BanditError(f"There is no machine {number}. They go from 1 to {self._arms}.")
        if self._arms > 10 and 10 * number <= self._arms:
            self.pending = number
            return None
        return number - 1
