"""A function from what it has seen to an index for each machine, in a batch of games or in one."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Observed, Tally
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.user_policy import FAILURES, PolicyCode, UserPolicy

_NUMBER_KINDS = "biuf"  # NumPy's letters for booleans, integers and floats


class NoIndex(Exception):
    """An array function raised an error, or returned something other than indices. The message says which."""


def checked_index(policy: UserPolicy, function: PolicyCode, seen: Observed) -> Floats:
    try:
        # Formulas divide by the count of a machine that has not been pulled, then overwrite the result.
        with np.errstate(all="ignore"):
            returned = function(_sealed(seen))
        index = np.asarray(returned)
    except FAILURES as error:
        raise NoIndex(policy.describe(error)) from error
    if index.dtype.kind not in _NUMBER_KINDS:
        raise NoIndex(f"it returned {type(returned).__name__}, not an array of numbers")
    if index.ndim == 0:
        raise NoIndex("it returned one number, not an index for each machine in an array of shape (runs, machines)")
    if index.shape != seen.counts.shape:
        raise NoIndex(f"it returned shape {index.shape}, not (runs, machines) = {seen.counts.shape}")
    if np.isnan(index.min()):
        machine = np.isnan(index).any(axis=0).argmax() + 1
        raise NoIndex(f"it returned NaN for machine {machine}")
    return index.astype(np.float64, copy=False)


class FunctionPlayer:
    """Plays one game with an array function, as a batch with one row."""

    def __init__(self, policy: UserPolicy, function: PolicyCode, settings: Settings) -> None:
        self._policy = policy
        self.user_object = function
        self._settings = settings
        self.tally = Tally.empty(settings.arms)
        self._played = 0

    def index(self) -> Floats:
        seen = self._settings.observed(self.tally, self._played)
        try:
            return checked_index(self._policy, self.user_object, seen)
        except NoIndex as fault:
            raise self._policy.failure(self._settings.seed, self._played + 1, str(fault)) from fault.__cause__

    def select(self) -> int:
        return int(self.index().argmin())

    def update(self, machine: int, loss: float) -> None:
        self.tally.add(machine, loss)
        self._played += 1

    def watch(self, machine: int, loss: float) -> None:
        """Learn from a round that someone else played."""
        self.update(machine, loss)


def _sealed(seen: Observed) -> Observed:
    return replace(
        seen,
        counts=_read_only_copy(seen.counts),
        sums=_read_only_copy(seen.sums),
        means=_read_only_copy(seen.means),
        _streams=_read_only_copy(seen._streams),
    )


def _read_only_copy(array: NDArray[Any]) -> NDArray[Any]:
    # A read-only view would not do, since it can be made writable again.
    copy = array.copy(order="K")
    copy.setflags(write=False)
    return copy
