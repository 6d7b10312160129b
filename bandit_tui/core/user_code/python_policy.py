"""A policy that was passed to the API. It has no file to run again, so what a game changes is undone instead."""

import functools
import hashlib
import io
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.catalog import spec_with
from bandit_tui.core.text import Names
from bandit_tui.core.user_code.arguments import read_arguments, unset_parameters
from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, is_generator, reseed
from bandit_tui.core.user_code.reachable import CONSTANTS, Snapshot
from bandit_tui.core.user_code.user_policy import PolicyCode, UserPolicy, check_code, class_of


class PythonPolicy(UserPolicy, frozen=True, dict=True):
    """Starts every game from the state that the class or function had when the caller passed it."""

    code: PolicyCode

    @classmethod
    def of(cls, code: PolicyCode) -> "PythonPolicy":
        name = _name_of(code)
        check_code(code, name)
        if isinstance(code, functools.partial) and code.keywords:
            name += ":" + ",".join(f"{key}={value}" for key, value in code.keywords.items())
        return cls(name, name, class_of(code) is not None, code)

    def open_parameters(self) -> Names:
        return unset_parameters(self.code)

    def with_arguments(self, listed: str) -> "PythonPolicy":
        code = functools.partial(self.code, **read_arguments(self.code, self.title, listed))
        return PythonPolicy(spec_with(self.spec, listed), self.title, self.is_class, code)

    @functools.cached_property
    def _start(self) -> "_StartingState":
        return _StartingState(self.code)

    @contextmanager
    def loaded(self, quiet: bool = False) -> Iterator[PolicyCode]:
        snapshot = self._start.snapshot
        for value in snapshot.library_objects:
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):  # an iterator cannot be rewound
                raise self._cannot_reset(value)
        try:
            for generator in self._start.generators:
                reseed(generator)  # or all games would share its numbers
            yield self.code
        finally:
            snapshot.restore()
        # A library's object cannot be restored, so the game must have left it as it was.
        for value, before in zip(snapshot.library_objects, self._start.library_states, strict=True):
            if _pickled(value) != before:
                raise self._cannot_reset(value)

    def _cannot_reset(self, value: object) -> BanditError:
        return BanditError(
            f"{self.spec} keeps state outside the game, in an object of type {type(value).__name__}, which cannot be "
            "reset for the next game. Make that object in the __init__ of a class"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_in_worker, (self.spec, self.title, self.is_class, self.code, self._start.fingerprint)


def _rebuild_in_worker(spec: str, title: str, is_class: bool, code: PolicyCode, fingerprint: bytes) -> PythonPolicy:
    """Rebuild the policy in a worker. A new Python imports the code again, and misses what the caller has set since."""
    policy = PythonPolicy(spec, title, is_class, code)
    if policy._start.fingerprint != fingerprint:
        raise pickle.UnpicklingError(f"{spec} is not as the caller has it")
    return policy


def _name_of(code: object) -> str:
    if isinstance(code, functools.partial):
        return _name_of(code.func)
    return getattr(code, "__name__", type(code).__name__)


class _StartingState:
    """A record of what a policy can reach, as it is before the first game."""

    def __init__(self, code: PolicyCode) -> None:
        self.snapshot = Snapshot(code)
        self.generators = list(filter(is_generator, self.snapshot.values))
        self.library_states = [_pickled(value) for value in self.snapshot.library_objects]
        self.snapshot.restore()  # so that the first game starts with empty caches too

    @functools.cached_property
    def fingerprint(self) -> bytes:
        """A digest of the code and its data, by which another process can tell whether it has the same."""
        digest = hashlib.sha256(b"".join(self.library_states))
        for value in self.snapshot.values:
            if type(value) in CONSTANTS or isinstance(value, np.ndarray | np.generic):
                digest.update(_pickled(value))
            else:
                digest.update(type(value).__name__.encode())
        return digest.digest()


def _pickled(value: object) -> bytes:
    """Return the value as bytes that change when it does, or nothing if it cannot be pickled."""
    file = io.BytesIO()
    try:
        _StatePickler(file).dump(value)
    except Exception:  # an object may refuse with any error
        return b""
    return file.getvalue()


class _StatePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        # SciPy's distributions hold NumPy's global generator, which is seeded for each game.
        if any(value is generator for generator in GLOBAL_GENERATORS):
            return "global"
        return None
