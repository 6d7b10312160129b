"""Finds the modules and data files that lie beside a hand-in and that its code asks for."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

from bandit_tui.features.marking.model.file_tree import CODE, MOST_FILES_OF_A_STUDENT, Item, leaves
from bandit_tui.features.marking.model.outline import Outline
from bandit_tui.features.marking.model.submission import Reading
from bandit_tui.storage.course_sites import read_site_name
from bandit_tui.storage.files import is_clutter

# Given the parts of a relative path and whether it is imported, a lender returns the files there, by name.
Lender: TypeAlias = Callable[[tuple[str, ...], bool], dict[str, Item]]

_LIBRARIES = sys.stdlib_module_names | {"bandit_tui", "matplotlib", "numpy", "pandas", "scipy"}


def borrowed_files(own: dict[str, Item], lender: Lender, reading: Reading) -> dict[str, Item]:
    """Return what a student's code imports or names and does not have itself, and in turn what that asks for."""
    if len(own) > MOST_FILES_OF_A_STUDENT:
        return {}
    names = {part for name in own for part in name.split("/")} | reading.given
    has_itself = {name.removesuffix(".py") for name in names}
    lent: dict[str, Item] = {}
    waiting = list(own.values())
    while waiting and len(lent) <= MOST_FILES_OF_A_STUDENT:
        for outline in reading.outlines([waiting.pop()]):
            for parts, is_imported in _wanted_by(outline):
                if parts[0].removesuffix(".py") not in has_itself:
                    new = {name: file for name, file in lender(parts, is_imported).items() if name not in lent}
                    lent |= new
                    waiting += new.values()
    return lent


def _wanted_by(outline: Outline) -> Iterator[tuple[tuple[str, ...], bool]]:
    for module in sorted(outline.imports - _LIBRARIES):
        yield (f"{module}.py",), True
        yield (module,), True
    for text in sorted(outline.strings):
        path = PureWindowsPath(text)  # which takes both kinds of slash
        if path.parts and text.isprintable() and not path.anchor and not any(map(is_clutter, path.parts)):
            yield path.parts, False


def lender_of(modules: Iterable[Item], data: Iterable[Item]) -> Lender:
    """Return a lender of these files and folders. A folder is lent whole."""
    by_name = {(item.name, True): item for item in modules} | {(item.name, False): item for item in data}

    def lend(parts: tuple[str, ...], is_imported: bool) -> dict[str, Item]:
        item = by_name.get((parts[0], is_imported))
        return dict(leaves([item])) if item else {}

    return lend


def lender_in(folder: Path, withheld: set[str], reading: Reading) -> Lender:
    """Return a lender of a folder's modules, packages and data files. It reads only what is asked for."""

    def lend(parts: tuple[str, ...], is_imported: bool) -> dict[str, Item]:
        path = folder.joinpath(*parts)
        if parts[0].casefold() in withheld or not os.path.lexists(path):
            return {}
        if Path(os.path.realpath(path.parent)) != Path(os.path.realpath(folder), *parts[:-1]):
            return {}  # a link is on the way
        if is_imported and read_site_name(parts[0]):
            return {}  # it is a classmate's
        if not is_imported and (os.path.isdir(path) or path.name.lower().endswith(CODE)):  # noqa: PTH112
            return {}
        item = reading.trees.read(path)
        files = dict(leaves([item], "".join(f"{part}/" for part in parts[:-1]))) if item else {}
        if is_imported and not any(file.ends_in(".py") for file in files.values()):
            return {}
        return files

    return lend
