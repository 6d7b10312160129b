"""Finds the files that a class handed in."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from bandit_tui.storage.files import is_hidden, os_cause
from bandit_tui.storage.history import Rejected


class ClassFiles(msgspec.Struct, frozen=True):
    files: list[Path]  # each once, however many paths lead to it
    unreadable_folders: list[Rejected]


def find_class_files(paths: Sequence[Path]) -> ClassFiles:
    """Whatever their extension, since mail and course sites rename files. Hidden ones are left out."""
    by_real_path = {}
    unreadable_folders = []

    def note_unreadable(error: OSError) -> None:
        unreadable_folders.append(Rejected.of(error.filename, os_cause(error)))

    for path in paths:
        for file in _files_in(path, note_unreadable):
            by_real_path[os.path.realpath(file)] = file
    return ClassFiles(list(by_real_path.values()), unreadable_folders)


def _files_in(path: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=on_error):
        subfolders[:] = _visible_in_order(subfolders)  # os.walk enters those that are left in its list
        for name in _visible_in_order(names):
            yield Path(folder, name)


def _visible_in_order(names: list[str]) -> list[str]:
    return sorted(name for name in names if not is_hidden(name))
