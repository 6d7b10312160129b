"""What is remembered about a person apart from their games: one small file in the sessions folder."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeAlias

import msgspec

from bandit_tui.core.errors import FileError, os_cause
from bandit_tui.storage.files import FileLock, Versioned, open_text, replace_file
from bandit_tui.storage.folder import home

FORMAT = 1

_NAME = "profile.json"
_MOST_MB = 1
_LOCK_TIMEOUT = 2  # seconds to wait for another copy of the program
_DAMAGE = (FileError, msgspec.DecodeError, UnicodeError, RecursionError)

_Content: TypeAlias = dict[str, Any]


class LessonPlace(msgspec.Struct, frozen=True):
    """Where a lesson was left. With its seed, what the learner did at each step leads there again."""

    seed: int
    inputs: list[list[float]]
    step: int  # from 0
    kinds: list[str] = []  # of a mock exam's questions


class DueExercise(msgspec.Struct, frozen=True):
    """A kind of exercise that was missed."""

    day: date  # on which it comes back
    rights: int = 0  # right answers since the miss, each on a day on which it was due


class Profile(msgspec.Struct, frozen=True):
    lessons_done: frozenset[int] = frozenset()
    theme: str | None = None
    spin: bool = True
    own_puzzles: dict[str, bool] = {}  # the positions from one's own games that were asked, and whether each is solved
    lessons_left: dict[str, LessonPlace] = {}
    due_exercises: dict[str, DueExercise] = {}  # by kind
    lessons_mastered: frozenset[int] = frozenset()  # done once with every task right at the first try
    notice: str | None = None  # about what went wrong with the file


class _TooNew(Exception):
    pass


def load_profile() -> Profile:
    """Return the profile, and never raise: trouble with the file comes back as its `notice`."""
    return _updated(None)


def glance_at_profile() -> Profile:
    """Read the profile for start-up, without waiting for a lock. Any trouble is left to `load_profile`."""
    with suppress(OSError, _TooNew, *_DAMAGE):
        return _profile_of(_read(home() / _NAME))
    return Profile()


def record_lesson(number: int, is_mastered: bool = False) -> Profile:
    def changes(profile: Profile) -> _Content:
        mastered = {"lessons_mastered": sorted(profile.lessons_mastered | {number})} if is_mastered else {}
        return {"lessons_done": sorted(profile.lessons_done | {number}), **mastered}

    return _updated(changes)


def record_place(lesson: str, place: LessonPlace | None) -> Profile:
    """Remember where a lesson was left or, with None, that it is to begin afresh."""
    return _updated(lambda profile: {"lessons_left": _with_entry(profile.lessons_left, lesson, place)})


def record_due(kind: str, reschedule: Callable[[DueExercise | None], DueExercise | None]) -> Profile:
    """Change when a kind of exercise comes back. None stands for a kind that does not."""

    def changes(profile: Profile) -> _Content:
        due = profile.due_exercises
        return {"due_exercises": _with_entry(due, kind, reschedule(due.get(kind)))}

    return _updated(changes)


def _with_entry(entries: Mapping[str, object], key: str, entry: object) -> object:
    kept = {**entries, key: entry}
    return msgspec.to_builtins({name: value for name, value in kept.items() if value is not None})


def record_own_puzzle(key: str, solved: bool) -> Profile:
    return _updated(lambda profile: {"own_puzzles": profile.own_puzzles | {key: solved}})


def record_theme(theme: str) -> Profile:
    return _updated(lambda _: {"theme": theme})


def record_spin(spin: bool) -> Profile:
    return _updated(lambda _: {"spin": spin})


def _updated(changes: Callable[[Profile], _Content] | None) -> Profile:
    """Apply any changes and return the profile, under a lock so that two running copies lose nothing."""
    try:
        path = home() / _NAME
        if changes is None and not path.exists():
            return Profile()
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            content, notice = _read_or_set_aside(path)
            if changes:
                content |= changes(_profile_of(content))
                replace_file(path, msgspec.json.encode(content) + b"\n")
    except _TooNew:
        return Profile(notice="Your profile is from a newer bandit-tui, so this one neither shows nor keeps progress.")
    except OSError as error:
        return Profile(notice=f"Your progress cannot be kept: {os_cause(error)}.")
    return _profile_of(content, notice)


def _profile_of(content: _Content, notice: str | None = None) -> Profile:
    return msgspec.convert(content | {"notice": notice}, Profile)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path)
    deadline = monotonic() + _LOCK_TIMEOUT
    while not lock.acquire():
        if monotonic() > deadline:
            raise OSError("another bandit-tui is holding the profile")
        sleep(0.01)
    try:
        yield
    finally:
        lock.release(keep_file=True)


def _read(path: Path) -> _Content:
    """Return the profile's checked content, including keys that this version does not know."""
    with open_text(path, "profile", _MOST_MB) as file:
        text = file.read()
    if msgspec.json.decode(text, type=Versioned).format > FORMAT:
        raise _TooNew
    content: _Content = msgspec.json.decode(text)
    _profile_of(content)  # checks the types
    return content


def _read_or_set_aside(path: Path) -> tuple[_Content, str | None]:
    empty = {"format": FORMAT}
    if not path.exists():
        return empty, None
    path.open("rb").close()  # a file that may not be read is not damaged
    with suppress(*_DAMAGE):
        return _read(path), None
    names = (path.with_name(f"profile-damaged-{number}.json") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    return empty, f"Your profile was damaged, so progress starts afresh. It was set aside as {aside}."
