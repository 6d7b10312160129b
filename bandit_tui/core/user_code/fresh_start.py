"""Gives every game a fresh start: it saves the state that a policy can reach, and restores that after each game."""

import functools
import hashlib
import io
import os
import pickle
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np
from msgspec.structs import astuple, replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.catalog import spec_with
from bandit_tui.core.text import Names, first_few
from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, is_generator, reseed
from bandit_tui.core.user_code.reachable import CONSTANTS, Snapshot
from bandit_tui.core.user_code.signatures import read_arguments, unset_parameters
from bandit_tui.core.user_code.user_policy import USUAL_INTERFACE, PolicyCode, UserPolicy, check_code, unwrapped

_CANNOT_BE_PICKLED = b""
_OF_IMPORTS = ("sys.path", "sys.modules")


class StartingState:
    """A record of what a policy can reach, as it is before the first game.

    With `keeps_logs`, a list outside the policy that it only appends to is left to grow.
    """

    def __init__(self, code: PolicyCode, keeps_logs: bool, own_modules: Collection[str] = ()) -> None:
        self.snapshot = Snapshot(code, keeps_logs, own_modules)
        self._code = code
        self._generators = list(filter(is_generator, self.snapshot.values))
        self._library_states = [_pickled(value) for value in self.snapshot.library_objects]
        self._mentioned = {value for value in self.snapshot.values if isinstance(value, str) and value.isidentifier()}
        self._variables_of_libraries = self._read_libraries()
        self.snapshot.restore()  # so that the first game starts with empty caches too

    @contextmanager
    def game(self, name: str) -> Iterator[PolicyCode]:
        """Give the policy for one game, and then undo what that game changed. Refuse it if it has changed a library."""
        try:
            for generator in self._generators:
                reseed(generator)  # or all games would share its numbers
            yield self._code
        finally:
            self.snapshot.restore()
        changes = self._read_libraries().items() - self._variables_of_libraries.items()
        if changes:
            raise BanditError(
                f"{name} keeps state in a library ({first_few(sorted(variable for variable, _ in changes))}), where "
                "it survives from one game into the next. Keep all state in the policy's own object"
            )

    def _read_libraries(self) -> dict[str, bytes]:
        """Return the value of each variable of a library that the policy's code may name, such as `numpy.pi`."""
        values = {}
        for library in self.snapshot.libraries:
            for name in self._mentioned & vars(library).keys():
                value = vars(library)[name]
                variable = f"{library.__name__}.{name}"
                if not (callable(value) or isinstance(value, ModuleType | io.IOBase) or variable in _OF_IMPORTS):
                    values[variable] = _pickled(dict(value) if value is os.environ else value)
        return values

    def unrestored(self) -> object | None:
        """Return an iterator, which cannot be rewound, or a library's object that a game has changed, if any."""
        for value, before in zip(self.snapshot.library_objects, self._library_states, strict=True):
            if (isinstance(value, Iterator) and not isinstance(value, io.IOBase)) or _pickled(value) != before:
                return value
        return None

    def is_surely_restored(self) -> bool:
        return _CANNOT_BE_PICKLED not in self._library_states and self.unrestored() is None

    @functools.cached_property
    def fingerprint(self) -> bytes:
        """A digest of the code and its data, by which another process can tell whether it has the same."""
        digest = hashlib.sha256(b"".join(self._library_states))
        for value in self.snapshot.values:
            if type(value) in CONSTANTS or isinstance(value, np.ndarray | np.generic):
                digest.update(_pickled(value))
            else:
                digest.update(type(value).__name__.encode())
        return digest.digest()


def _pickled(value: object) -> bytes:
    """Return the value as bytes that change when it does."""
    file = io.BytesIO()
    try:
        _StatePickler(file).dump(value)
    except Exception:  # an object may refuse with any error
        return _CANNOT_BE_PICKLED
    return file.getvalue()


class _StatePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        # SciPy's distributions hold NumPy's global generator, which is seeded for each game.
        if any(value is generator for generator in GLOBAL_GENERATORS):
            return "global"
        return None


class PythonPolicy(UserPolicy, frozen=True, dict=True):
    """A policy that was passed to the API. It has no file to run again, so state that stays changed is refused."""

    code: PolicyCode

    @classmethod
    def of(cls, code: PolicyCode) -> "PythonPolicy":
        inner = unwrapped(code)
        name = getattr(inner, "__name__", type(inner).__name__)
        check_code(code, name)
        if isinstance(code, functools.partial) and code.keywords:
            name += ":" + ",".join(f"{key}={value}" for key, value in code.keywords.items())
        return cls(name, name, isinstance(inner, type), USUAL_INTERFACE, code)

    def open_parameters(self) -> Names:
        return unset_parameters(self.code)

    def with_arguments(self, listed: str) -> "PythonPolicy":
        code = functools.partial(self.code, **read_arguments(self.code, self.title, listed))
        return replace(self, spec=spec_with(self.spec, listed), code=code)

    @functools.cached_property
    def _start(self) -> StartingState:
        return StartingState(self.code, keeps_logs=True)

    @contextmanager
    def loaded(self, quiet: bool = False) -> Iterator[PolicyCode]:
        with self._start.game(self.spec) as code:
            yield code
        if (value := self._start.unrestored()) is not None:
            raise BanditError(
                f"{self.spec} keeps state outside the game, in an object of type {type(value).__name__}, which "
                "cannot be reset for the next game. Make that object in the __init__ of a class"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_in_worker, (astuple(self), self._start.fingerprint)


def _rebuild_in_worker(fields: tuple[Any, ...], fingerprint: bytes) -> PythonPolicy:
    """Rebuild the policy in a worker. A new Python imports the code again, and misses what the caller has set since."""
    policy = PythonPolicy(*fields)
    if policy._start.fingerprint != fingerprint:
        raise pickle.UnpicklingError(f"{policy.spec} is not as the caller has it")
    return policy
