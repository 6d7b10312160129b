"""What is remembered about a person apart from their games: one small file in the sessions folder."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import msgspec

from bandit_tui.storage.files import FileError, open_text, os_cause
from bandit_tui.storage.folder import home
from bandit_tui.storage.lock import FileLock
from bandit_tui.storage.new_file import draft_beside, write_to_disk

FORMAT = 1

_NAME = "profile.json"
_MOST_MB = 1
_PATIENCE = 2  # seconds to wait for another copy of the program


class Profile(msgspec.Struct, frozen=True):
    lessons_done: frozenset[int] = frozenset()
    notice: str | None = None  # about what went wrong with the file


class _Version(msgspec.Struct):
    format: int


class _Stored(_Version):
    lessons_done: list[int] = []


class _TooNew(Exception):
    pass


def load_profile() -> Profile:
    """It never fails: trouble with the file comes back as a notice."""
    return _updated(lesson_done=None)


def record_lesson(number: int) -> Profile:
    return _updated(lesson_done=number)


def _updated(lesson_done: int | None) -> Profile:
    """The file is read and written under a lock, so two running copies lose nothing of each other's."""
    try:
        path = home() / _NAME
        if lesson_done is None and not path.exists():
            return Profile()
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            content, notice = _read_or_set_aside(path)
            done = set(content.get("lessons_done", ()))
            if lesson_done is not None and lesson_done not in done:
                done.add(lesson_done)
                _write(path, content | {"lessons_done": sorted(done)})
    except _TooNew:
        return Profile(notice="Your profile is from a newer bandit-tui, so this one neither shows nor keeps progress.")
    except OSError as error:
        return Profile(notice=f"Your progress cannot be kept: {os_cause(error)}.")
    return Profile(frozenset(done), notice)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path)
    deadline = monotonic() + _PATIENCE
    while not lock.acquire():
        if monotonic() > deadline:
            raise OSError("another bandit-tui is holding the profile")
        sleep(0.01)
    try:
        yield
    finally:
        lock.release(keep_file=True)


def _read_or_set_aside(path: Path) -> tuple[dict[str, Any], str | None]:
    """Keys that this version does not know are kept."""
    empty = {"format": FORMAT}
    if not path.exists():
        return empty, None
    path.open("rb").close()  # a file that may not be read is not damaged
    with suppress(FileError, msgspec.DecodeError, UnicodeError, RecursionError):
        with open_text(path, "profile", _MOST_MB) as file:
            text = file.read()
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise _TooNew
        msgspec.json.decode(text, type=_Stored)
        return msgspec.json.decode(text), None
    names = (path.with_name(f"profile-damaged-{number}.json") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    return empty, f"Your profile was damaged, so progress starts afresh. It was set aside as {aside}."


def _write(path: Path, content: dict[str, Any]) -> None:
    draft = draft_beside(path)
    try:
        write_to_disk(draft, [msgspec.json.encode(content), b"\n"])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
