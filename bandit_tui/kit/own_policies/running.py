"""Runs a file from nothing, with the files beside it, and leaves no trace of them for the next."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TextIO

MODULE = "bandit_policy"  # not __main__, so the file's own experiments stay at rest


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
