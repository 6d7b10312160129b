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
from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, is_generator, reseed
from bandit_tui.core.user_code.reachable import CONSTANTS, Reach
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

    @functools.cached_property
    def _start(self) -> "_Start":
        return _Start(self.code)

    @contextmanager
    def loaded(self, quiet: bool = False) -> Iterator[PolicyCode]:
        start = self._start
        for value in start.reach.library_objects:
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                raise self._cannot_reset(value)
        try:
            for generator in start.generators:
                reseed(generator)  # or all games would share its numbers
            yield self.code
        finally:
            start.put_back()
        for value, before in zip(start.reach.library_objects, start.library_states, strict=True):
            if _state_of(value) != before:
                raise self._cannot_reset(value)

    def _cannot_reset(self, value: object) -> BanditError:
        return BanditError(
            f"{self.spec} keeps state outside the game, in an object of type {type(value).__name__}, which cannot be "
            "reset for the next game. Make that object in the __init__ of a class"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_worker, (self.spec, self.title, self.is_class, self.code, self._start.fingerprint)


def _in_worker(spec: str, title: str, is_class: bool, code: PolicyCode, fingerprint: bytes) -> PythonPolicy:
    """Rebuild the policy in a worker. A new Python imports the code again, and misses what the caller has set since."""
    policy = PythonPolicy(spec, title, is_class, code)
    if policy._start.fingerprint != fingerprint:
        raise pickle.UnpicklingError(f"{spec} is not as the caller has it")
    return policy


def _name_of(code: object) -> str:
    if isinstance(code, functools.partial):
        return _name_of(code.func)
    return getattr(code, "__name__", type(code).__name__)


class _Start:
    """Remembers all that a policy can reach, as it is before the first game."""

    def __init__(self, code: PolicyCode) -> None:
        self.reach = Reach(code)
        self.generators = list(filter(is_generator, self.reach.values))
        self.library_states = [_state_of(value) for value in self.reach.library_objects]
        self.put_back()  # which empties its caches

    def put_back(self) -> None:
        for step in self.reach.undo_steps:
            step()

    @functools.cached_property
    def fingerprint(self) -> bytes:
        """A digest of the code and its data, by which another process can tell whether it has the same."""
        digest = hashlib.sha256(b"".join(self.library_states))
        for value in self.reach.values:
            if type(value) in CONSTANTS or isinstance(value, np.ndarray | np.generic):
                digest.update(_state_of(value))
            else:
                digest.update(type(value).__name__.encode())
        return digest.digest()


def _state_of(value: object) -> bytes:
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
