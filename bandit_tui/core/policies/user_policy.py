"""Someone's own policy, guarded so that it can neither harm the game nor fail obscurely."""

import traceback
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import Policy

IndexFunction: TypeAlias = Callable[[Observed], Any]

_NUMBER_KINDS = "biuf"  # NumPy's letters for booleans, integers and floats


class UserPolicy(Policy, msgspec.Struct, frozen=True):
    function: IndexFunction
    spec: str
    title: str

    def formula(self, seen: Observed) -> Floats:
        where = f"{self.spec} failed in round {seen.t}"
        try:
            returned = self.function(_sealed(seen))
            index = np.asarray(returned)
        except (Exception, SystemExit) as error:
            file, _, _ = self.spec.rpartition(":")
            raise BanditError(f"{where}: {describe_failure(error, file)}") from error
        if index.dtype.kind not in _NUMBER_KINDS:
            raise BanditError(f"{where}: it returned {type(returned).__name__}, not an array of numbers")
        if index.shape != seen.counts.shape:
            raise BanditError(f"{where}: it returned shape {index.shape}, not (runs, machines) = {seen.counts.shape}")
        if np.isnan(index).any():
            machine = np.isnan(index).any(axis=0).argmax() + 1
            raise BanditError(f"{where}: it returned NaN for machine {machine}")
        return index.astype(np.float64)


def describe_failure(error: BaseException, filename: str) -> str:
    """An exception in a few words, with the last line of `filename` that it passed through."""
    description = f"{type(error).__name__}: {error}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    if not lines:
        return description
    return f"{description} (line {lines[-1]})"


def _sealed(seen: Observed) -> Observed:
    return replace(
        seen,
        counts=_read_only_copy(seen.counts),
        sums=_read_only_copy(seen.sums),
        means=_read_only_copy(seen.means),
        _streams=_read_only_copy(seen._streams),
    )


def _read_only_copy(array: NDArray[Any]) -> NDArray[Any]:
    """A copy, since a read-only view could be unsealed."""
    copy = array.copy(order="K")
    copy.flags.writeable = False
    return copy
