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


def own_policy(function: IndexFunction, spec: str, title: str) -> Policy:
    return Policy("", spec, title, _Guarded(function, spec), {})


def describe_failure(error: BaseException, filename: str) -> str:
    """An exception in a few words, with the last line of `filename` that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")


class _Guarded(msgspec.Struct, frozen=True):
    function: IndexFunction
    spec: str

    def __call__(self, seen: Observed) -> Floats:
        where = f"{self.spec} failed in round {seen.t}"
        arrays: dict[str, Any] = {
            name: _sealed(getattr(seen, name)) for name in ("counts", "sums", "means", "_streams")
        }
        try:
            returned = self.function(replace(seen, **arrays))
            index = np.asarray(returned)
        except (Exception, SystemExit) as error:
            raise BanditError(f"{where}: {describe_failure(error, self.spec.rpartition(':')[0])}") from error
        if index.dtype.kind not in "biuf":
            raise BanditError(f"{where}: it returned {type(returned).__name__}, not an array of numbers")
        if index.shape != seen.counts.shape:
            raise BanditError(f"{where}: it returned shape {index.shape}, not (runs, machines) = {seen.counts.shape}")
        if np.isnan(index).any():
            machine = np.isnan(index).any(axis=0).argmax() + 1
            raise BanditError(f"{where}: it returned NaN for machine {machine}")
        return index.astype(np.float64)


def _sealed(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy: a read-only view could be unsealed."""
    copy = array.copy(order="K")
    copy.flags.writeable = False
    return copy
