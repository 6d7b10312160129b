"""Runs someone's file from nothing, leaving no trace of it for the next, and finds the policy that it defines."""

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
from bandit_tui.core.user_code.user_policy import Interface, class_of, missing_methods

MODULE = "bandit_policy"  # not __main__, so the file's own experiments stay at rest
FUNCTION = "policy"


def run_file(path: str, source: bytes) -> dict[str, Any]:
    """Run a file's source as a new module, and return what it defines. Call this inside `own_imports`."""
    module = ModuleType(MODULE)
    module.__file__ = path
    sys.modules[MODULE] = module  # dataclasses and pickle look it up
    arguments = sys.argv
    sys.argv = [path]  # it may read options of its own
    try:
        with _plots_unseen():
            exec(_compiled(path, source), vars(module))
    finally:
        sys.argv = arguments
    return vars(module)


@cache
def _compiled(path: str, source: bytes) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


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
    wanted = f"a class with {interface.select}() and {interface.update}(arm, loss), or a function named {FUNCTION}"
    raise NoPolicy(f"it has no policy: write {wanted}{_near_miss(names, interface)}")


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


def _near_miss(names: Mapping[str, Any], interface: Interface) -> str:
    classes = {
        name: missing_methods(value, interface)
        for name, value in _defined_here(names).items()
        if inspect.isclass(value)
    }
    if not classes:
        return ""
    nearest = min(classes, key=lambda name: len(classes[name]))
    return f". {nearest} has no method {' or '.join(classes[nearest])}"
