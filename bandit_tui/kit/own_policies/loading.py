"""Runs someone's file from nothing, leaving no trace of it for the next, and finds the policy that it defines."""

import ast
import inspect
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TextIO

from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.text import printable
from bandit_tui.core.user_code.user_policy import Interface, class_of, missing_methods
from bandit_tui.kit.own_policies.leaving_out import FUNCTION, top_level

MODULE = "bandit_policy"  # not __main__, so the file's own experiments stay at rest
_MOST_METHODS_NAMED = 6


def run_file(path: str, source: bytes, left_out: frozenset[int], package: str | None) -> dict[str, Any]:
    """Run a file's source as a new module, and return what it defines. Call this inside `own_imports`."""
    module = ModuleType(MODULE)
    module.__file__ = path
    module.__package__ = package
    sys.modules[MODULE] = module  # dataclasses and pickle look it up
    arguments = sys.argv
    sys.argv = [path]  # it may read options of its own
    try:
        with _plots_unseen():
            exec(_compiled(path, source, left_out), vars(module))
    finally:
        sys.argv = arguments
    return vars(module)


@cache
def _compiled(path: str, source: bytes, left_out: frozenset[int]) -> CodeType:
    statements = top_level(ast.parse(source, path))
    kept = [statement for place, statement in enumerate(statements) if place not in left_out]
    return compile(ast.Module(kept, []), path, "exec", dont_inherit=True)


@contextmanager
def _plots_unseen() -> Iterator[None]:
    """Keep matplotlib from opening a window, which would wait to be closed before every game."""
    os.environ["MPLBACKEND"] = "agg"
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.use("agg")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@contextmanager
def own_imports(folders: Sequence[str]) -> Iterator[None]:
    """Allow imports from these folders, and forget them afterwards. Libraries stay, as many cannot load twice."""
    path_before = list(sys.path)
    modules_before = set(sys.modules)
    sys.path[:0] = folders
    try:
        yield
    finally:
        added_by_the_file = [entry for entry in sys.path if entry not in (*path_before, *folders)]
        own_folders = {*map(Path, folders), *(Path(entry).resolve() for entry in added_by_the_file)}
        imported = sys.modules.keys() - modules_before
        own = {name for name in imported if "." not in name and _found_in(sys.modules[name]) in own_folders}
        for name in imported:
            if name == MODULE or name.partition(".")[0] in own:
                del sys.modules[name]
        sys.path[:] = path_before


def _found_in(module: ModuleType) -> Path | None:
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return None
    places = list(spec.submodule_search_locations or [spec.origin])
    if not places or places[0] is None:
        return None
    return Path(places[0]).parent.resolve()


@contextmanager
def prints_diverted(quiet: bool) -> Iterator[None]:
    """Send what is printed to stderr, so that it stays out of the results, or nowhere if `quiet`."""
    with ExitStack() as stack:
        if quiet:
            stack.enter_context(redirect_stderr(_nowhere()))
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


@cache
def _nowhere() -> TextIO:
    """Return a stream that drops all text. It is never closed, since a logger may hold on to it."""
    return os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8", errors="replace", closefd=False)


class NoPolicy(BanditError):
    """The file runs, but offers nothing to play."""


class OtherMethods(NoPolicy):
    """The file offers only classes that lack a method."""


def require_defined(names: Mapping[str, Any], name: str) -> None:
    if name in names:
        return
    if own := _defined_here(names):
        raise unknown("class or function", name, own)
    raise NoPolicy("it defines no class or function")


def find_name(names: Mapping[str, Any], interface: Interface) -> str:
    """Name the one class with select and update, or else the function `policy`. `policy = Mine` overrides both."""
    if class_of(names.get(FUNCTION)):
        return FUNCTION
    classes = _playing_classes(names, interface)
    if len(classes) == 1:
        return classes[0]
    if callable(names.get(FUNCTION)):
        return FUNCTION
    if classes:
        raise BanditError(
            f"it has several classes with {interface.select} and {interface.update} ({', '.join(classes)}). "
            f"Choose one with a last line such as: {FUNCTION} = {classes[-1]}"
        )
    reason = other_method_names(names, interface)
    if reason and not any(map(inspect.isfunction, _defined_here(names).values())):
        raise OtherMethods(f"it has no policy: {reason}")
    wanted = f"a class with {interface.select}() and {interface.update}(arm, loss), or a function named {FUNCTION}"
    raise NoPolicy(f"it has no policy: write {wanted}" + (f". {reason}" if reason else ""))


def passed_over(names: Mapping[str, Any], chosen: str, interface: Interface) -> tuple[str, ...]:
    """Return the file's other classes that its author may have meant, except for the bases of the chosen one."""
    if chosen == FUNCTION:
        return ()
    classes = {name: value for name, value in _defined_here(names).items() if inspect.isclass(value)}
    others = {name: value for name, value in classes.items() if value not in names[chosen].__mro__}
    return tuple(name for name, value in others.items() if _may_be_meant(value, interface))


def _may_be_meant(candidate: type, interface: Interface) -> bool:
    select = getattr(candidate, interface.select, None)
    if select is None or inspect.isabstract(candidate):
        return False
    return "NotImplementedError" not in getattr(getattr(select, "__code__", None), "co_names", ())


def _defined_here(names: Mapping[str, Any]) -> dict[str, Any]:
    definitions = {name: value for name, value in names.items() if inspect.isclass(value) or inspect.isfunction(value)}
    return {name: value for name, value in definitions.items() if value.__module__ == MODULE}


def _playing_classes(names: Mapping[str, Any], interface: Interface) -> list[str]:
    """Name the classes with select and update, except mere base classes. A class with two names counts once."""
    first_names: dict[type, str] = {}
    for name, value in _defined_here(names).items():
        if (
            inspect.isclass(value)
            and not missing_methods(value, interface)
            and not getattr(value, "_is_protocol", False)
        ):
            first_names.setdefault(value, name)
    bases = {base for each in first_names for base in each.__mro__[1:]}
    classes = [each for each in first_names if each not in bases]
    concrete = [each for each in classes if not inspect.isabstract(each)]
    return [first_names[each] for each in concrete or classes]


def other_method_names(names: Mapping[str, Any], interface: Interface) -> str | None:
    """Say which methods the class that is most like a policy lacks, and which it has."""
    classes = {name: value for name, value in _defined_here(names).items() if inspect.isclass(value)}
    if not classes:
        return None

    def likeness(name: str) -> tuple[int, bool, int]:
        each = classes[name]
        return -len(missing_methods(each, interface)), len(_methods(each)) > 1, len(each.__mro__)

    nearest = max(classes, key=likeness)
    missing = missing_methods(classes[nearest], interface)
    if not missing:
        return None
    lacks = f"{nearest} has no method {' or '.join(missing)}"
    methods = _methods(classes[nearest])
    if not set(methods) - {interface.select, interface.update}:
        return f"{lacks}. A class needs {interface.select}() and {interface.update}(arm, loss)"
    listed = ", ".join(methods[:_MOST_METHODS_NAMED]) + (", …" if len(methods) > _MOST_METHODS_NAMED else "")
    return (
        f"{lacks}; it has {listed}. Name the two methods {interface.select} and {interface.update}. "
        "If the course uses other names, its lecturer can give them under [interface] in the assignment"
    )


def _methods(plain_class: type) -> list[str]:
    found = [name for each in plain_class.__mro__ for name, value in vars(each).items() if inspect.isfunction(value)]
    return [printable(name) for name in dict.fromkeys(found) if not name.startswith("_")]
