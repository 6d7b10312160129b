"""Finds every place where someone's policy could keep state, by following the references from its code.

The search goes through the person's own classes, functions, objects and modules, and stops at a library's.
Each `_visit` method notes how to restore one kind of value, and yields the values that it refers to.
"""

import builtins
import dis
import functools
import importlib
import importlib.util
import itertools
import sys
import types
from abc import ABC
from array import array
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, get_state, is_generator, set_state
from bandit_tui.core.user_code.user_policy import FAILURES, unwrapped

CONSTANTS = (type(None), bool, int, float, complex, str, bytes, range)

_SetName: TypeAlias = Callable[[str, object], None]
_UNSET = object()  # the value of a name or an attribute that does not exist
_NEVER_OWN = frozenset({*sys.stdlib_module_names, "numpy", "msgspec", "bandit_tui"})
_LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages"})
_PLAIN_OBJECTS = (types.SimpleNamespace, UserDict, UserList, ChainMap)  # all their state is in their attributes
_CONTAINERS = (dict, set, list, deque, bytearray, array, np.ndarray, tuple, frozenset)
_WITHOUT_STATE = (np.generic, types.GetSetDescriptorType, types.MemberDescriptorType, type(vars(ABC)["_abc_impl"]))
_REACH_ANY_GLOBAL = frozenset({"globals", "eval", "exec", "modules", "__globals__"})
_CACHED_FUNCTION = type(functools.cache(len))

# The attributes through which these types hold on to other objects.
_REFERENCES: dict[type, tuple[str, ...]] = {
    partial: ("func", "args", "keywords"),
    functools.partialmethod: ("func", "args", "keywords"),
    functools.cached_property: ("func",),
    property: ("fget", "fset"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    types.MethodType: ("__func__", "__self__"),
    types.BuiltinMethodType: ("__self__",),
    types.MethodWrapperType: ("__self__",),
    types.CodeType: ("co_code", "co_names", "co_consts"),
    np.random.Generator: ("bit_generator",),
}


class Snapshot:
    """The values that a class, a function or an object can reach, and how to restore them as they are now."""

    def __init__(self, root: object, keeps_logs: bool = True, own_modules: Collection[str] = ()) -> None:
        self.values: list[object] = []  # in the order in which they were met
        self.library_objects: list[object] = []  # the values that the search could not look into
        self.libraries: list[types.ModuleType] = []  # the modules that it could not look into
        self.global_names: set[str] = set()  # that the functions read or set
        self._restoring_steps: list[Callable[[], object]] = []
        self._keeps_logs = keeps_logs
        root_module = str(getattr(unwrapped(root), "__module__", ""))
        self._root_package = root_module.partition(".")[0]
        self._own_modules = own_modules  # which count as the person's even if a library has the same name
        visited = set(map(id, [*GLOBAL_GENERATORS, sys.modules, vars(builtins)]))
        waiting = [root]
        while waiting:
            value = waiting.pop()
            self.values.append(value)
            if type(value) not in CONSTANTS and id(value) not in visited:
                visited.add(id(value))
                waiting += self._visit(value)

    def restore(self) -> None:
        """Put every value back as it was when the snapshot was taken, and empty the caches of cached functions."""
        for step in self._restoring_steps:
            step()

    def _to_restore(self, function: Callable[..., object], *arguments: object) -> None:
        """Note a call for `restore` to make."""
        self._restoring_steps.append(partial(function, *arguments))

    def _visit(self, value: Any) -> Iterator[object]:
        if type(value) in _REFERENCES:
            yield from (getattr(value, name) for name in _REFERENCES[type(value)])
        elif isinstance(value, type):
            yield from self._visit_class(value)
        elif isinstance(value, types.FunctionType):
            yield from self._visit_function(value)
        elif isinstance(value, types.ModuleType):
            if self._is_own(getattr(value, "__name__", "")):
                yield from self._visit_namespace(vars(value), partial(_set_in_dict, vars(value)))
            else:
                self.libraries.append(value)
        elif isinstance(value, _CACHED_FUNCTION):
            if self._is_own(value.__module__):
                self._to_restore(value.cache_clear)
            yield value.__wrapped__
        elif value is not _UNSET and not isinstance(value, _WITHOUT_STATE):
            yield from self._visit_object(value)

    def _visit_class(self, cls: type) -> Iterator[object]:
        if self._is_own_class(cls):
            yield from self._visit_namespace(vars(cls), partial(_set_on_class, cls))
            yield from cls.__bases__
            yield type(cls)

    def _visit_namespace(self, names: Mapping[str, Any], set_name: _SetName) -> Iterator[object]:
        saved = dict(names)
        self._to_restore(_restore_names, names, saved, set_name)
        # Python's own records, such as `__builtins__`, are not followed, but methods such as `__init__` are.
        yield from (value for name, value in saved.items() if not name.startswith("__") or hasattr(value, "__get__"))

    def _visit_function(self, function: types.FunctionType) -> Iterator[object]:
        namespace = function.__globals__
        if not self._is_own(namespace.get("__name__", "")):
            yield vars(function).get("__wrapped__")  # a library's decorator may hide the person's function
            return
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__, vars(function))

        # Only the outer variables that the function names are saved, so the rest of a notebook is left alone.
        names = outer_names(function.__code__)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            value = _attribute(cell, "cell_contents")
            if not (self._keeps_logs and names.only_appends_to(name, value)):
                self._to_restore(_set_attribute, cell, "cell_contents", value)
                yield value
        self.global_names.update(names.of_globals)
        for name in names.of_globals:
            value = namespace.get(name, _UNSET)
            if not (self._keeps_logs and names.only_appends_to(name, value)):
                self._to_restore(_set_in_dict, namespace, name, value)
                yield value
        if not _REACH_ANY_GLOBAL.isdisjoint(function.__code__.co_names + names.of_globals):
            yield from self._visit_namespace(namespace, partial(_set_in_dict, namespace))
        for name in names.of_imports:
            yield self._import_if_own(name, namespace.get("__package__"))

    def _visit_object(self, value: Any) -> Iterator[object]:
        if is_generator(value):
            self._to_restore(set_state, value, get_state(value))
        elif isinstance(value, _CONTAINERS):
            yield from self._visit_container(value)
        elif not self._is_own_class(type(value)) and type(value) not in _PLAIN_OBJECTS:
            self.library_objects.append(value)
            return
        yield type(value)
        with suppress(TypeError):
            yield vars(value)
        if self._is_own_class(type(value)):
            for name in _slots_of(type(value)):
                content = _attribute(value, name)
                self._to_restore(_set_attribute, value, name, content)
                yield content

    def _visit_container(self, container: Any) -> Iterator[object]:
        if isinstance(container, np.ndarray):
            if container.flags.writeable:
                self._to_restore(np.copyto, container, container.copy())
            if container.dtype == object:
                yield from container.flat
        elif isinstance(container, dict) and "__builtins__" in container:  # a module's globals
            yield from self._visit_namespace(container, partial(_set_in_dict, container))
        elif isinstance(container, dict):
            self._to_restore(_refill, container, dict(container))
            yield from itertools.chain(container, container.values())
        else:
            if not isinstance(container, tuple | frozenset):
                self._to_restore(_refill, container, list(container))
            yield from container

    def _import_if_own(self, name: str, package: str | None) -> types.ModuleType | None:
        """Import one of the person's modules now, so that it is saved before a function imports it in a game."""
        with suppress(*FAILURES):
            name = importlib.util.resolve_name(name, package)
            top = importlib.util.find_spec(name.partition(".")[0])
            if top is not None and self._is_own(name, top.origin):
                return importlib.import_module(name)
        return None

    def _is_own(self, module: object, file: str | None = None) -> bool:
        """Tell whether the module of this name is the person's own, and not a library's."""
        if not isinstance(module, str):  # as for some of Cython's types
            return False
        package = module.partition(".")[0]
        if package in _NEVER_OWN:
            return package in self._own_modules
        file = file or getattr(sys.modules.get(package), "__file__", None) or ""
        return package in (self._root_package, "__main__") or not _is_installed(package, file)

    def _is_own_class(self, cls: type) -> bool:
        if self._is_own(cls.__module__):
            return True
        # A policy's base class may come from a library, and code run by exec() claims to be in builtins.
        return isinstance(getattr(cls, "select", None), types.FunctionType) and hasattr(cls, "update")


@functools.cache
def _is_installed(package: str, file: str) -> bool:
    """Tell whether the package at this file is a library: it lies in the usual folder, or beside pip's record of it."""
    path = Path(file)
    return not _LIBRARY_FOLDERS.isdisjoint(path.parts) or any(path.parent.parent.glob(f"{package}-*.dist-info"))


def _slots_of(cls: type) -> list[str]:
    attributes = [each for base in cls.__mro__ for each in vars(base).values()]
    return [each.__name__ for each in attributes if isinstance(each, types.MemberDescriptorType)]


def _attribute(owner: object, name: str) -> object:
    try:
        return object.__getattribute__(owner, name)
    except (AttributeError, ValueError):  # an empty cell raises the second
        return _UNSET


# The outer variables that a function uses, and the modules that it imports, as its bytecode shows them


class OuterNames(msgspec.Struct, frozen=True):
    """The names through which a function reaches outside itself."""

    of_globals: tuple[str, ...]
    of_imports: tuple[str, ...]
    not_only_appended_to: frozenset[str]

    def only_appends_to(self, name: str, value: object) -> bool:
        """Tell whether the value is a list that the function only appends to. Such a log need not be restored."""
        return type(value) is list and name not in self.not_only_appended_to


@functools.lru_cache(maxsize=1_000)
def outer_names(code: types.CodeType) -> OuterNames:
    """Return the outer names of a function, with those of the functions and comprehensions inside it."""
    of_globals = []
    of_imports = []
    not_only_appended_to = set()
    steps = list(_instructions(code))
    for place, (step, following) in enumerate(itertools.pairwise(steps)):
        is_global = "GLOBAL" in step.opname or step.opname == "LOAD_NAME"
        if is_global:
            of_globals.append(step.argval)
        is_append = following.opname in ("LOAD_ATTR", "LOAD_METHOD") and following.argval == "append"
        if (is_global or "DEREF" in step.opname) and not is_append:
            not_only_appended_to.add(step.argval)
        if step.opname == "IMPORT_NAME":
            level, members = steps[place - 2 : place]  # the two steps that load an import's arguments
            of_imports += _imported_names(step.argval, level.argval, members.argval or ())
    return OuterNames(tuple(dict.fromkeys(of_globals)), tuple(of_imports), frozenset(not_only_appended_to))


def _imported_names(module: str, level: int, members: tuple[str, ...]) -> list[str]:
    """Return the names that may be modules in an import: `from .a import b` gives ".a" and ".a.b"."""
    relative = "." * level + module
    prefix = relative + "." if module else relative
    return [relative, *(prefix + member for member in members)]


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    """Yield the steps of the code, and of the functions and comprehensions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


# The steps that restore values


def _refill(container: Any, saved: Any) -> None:
    if isinstance(container, array):
        del container[:]
    else:
        container.clear()
    if isinstance(container, dict | set):
        container.update(saved)
    else:
        container.extend(saved)


def _restore_names(names: Mapping[str, Any], saved: dict[str, Any], set_name: _SetName) -> None:
    for name in names.keys() | saved.keys():
        value = saved.get(name, _UNSET)
        if names.get(name, _UNSET) is not value:
            set_name(name, value)


def _set_in_dict(names: dict[str, Any], name: str, value: object) -> None:
    if value is _UNSET:
        names.pop(name, None)
    else:
        names[name] = value


def _set_on_class(cls: type, name: str, value: object) -> None:
    if value is _UNSET:
        type.__delattr__(cls, name)
    else:
        type.__setattr__(cls, name, value)


def _set_attribute(owner: object, name: str, value: object) -> None:
    if _attribute(owner, name) is value:
        return
    descriptor = getattr(type(owner), name)  # used directly, since the owner may be frozen
    with suppress(AttributeError):  # a compiled type's attribute may be read-only
        if value is _UNSET:
            descriptor.__delete__(owner)
        else:
            descriptor.__set__(owner, value)
