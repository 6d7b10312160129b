"""Where sessions live, and what they are called."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import msgspec
import platformdirs

from bandit_tui.core.errors import BanditError, FileError, os_cause
from bandit_tui.storage.files import is_hidden
from bandit_tui.storage.session import Header

SUFFIX = ".jsonl"
_APP = "bandit-tui"
_LONGEST_PLAYER_IN_A_NAME = 24


class SessionFile(msgspec.Struct, frozen=True):
    path: Path
    size: int
    modified_ns: int


class NoHomeFolder(BanditError, OSError):
    def __init__(self) -> None:
        super().__init__("there is no home folder to keep games in; set BANDIT_TUI_HOME to a folder")


def home() -> Path:
    """Return the sessions folder: the one that new games and the profile go to."""
    return _homes()[0]


def _homes() -> list[Path]:
    """Return the sessions folder, and after it any other in which games may have been stored."""
    chosen = os.environ.get("BANDIT_TUI_HOME")
    if chosen:
        return [Path(os.path.expanduser(chosen))]  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    try:
        folders = [platformdirs.user_data_path(_APP, appauthor=False), *_folders_on_macos()]
    except (RuntimeError, KeyError, ValueError):
        raise NoHomeFolder from None
    if not folders[0].is_absolute():  # it begins with a ~ that stands for nothing
        raise NoHomeFolder
    existing = {os.path.realpath(folder): folder for folder in folders if os.path.isdir(folder)}  # noqa: PTH112
    return list(existing.values()) or folders[:1]


def _folders_on_macos() -> list[Path]:
    """Return both folders that platformdirs may choose on macOS, where only its later versions obey XDG_DATA_HOME."""
    xdg_data_home = os.environ.get("XDG_DATA_HOME", "").strip()
    if sys.platform == "darwin" and xdg_data_home:
        return [Path.home() / "Library" / "Application Support" / _APP, Path(xdg_data_home, _APP)]
    return []


def fresh_paths(header: Header) -> Iterator[Path]:
    """Make the sessions folder if it is missing, and return the paths to try in turn for a new game."""
    folder = home()
    folder.mkdir(parents=True, exist_ok=True)
    return (folder / fresh_name(header, copy) for copy in count(1))


def fresh_name(header: Header, copy: int = 1) -> str:
    """Name a new session file by its time, player and seed, so that a class's files can share a folder."""
    parts = [f"{header.started:%Y%m%d-%H%M%S}"]
    if player := fit_for_a_file_name(header.player):
        parts.append(player)
    if header.was_begun_as_rated:  # whose seed is a secret until it ends
        parts.append("daily" if header.day else "rated")
    elif not header.hosted:
        parts.append(str(header.dealing_seed))
    if copy > 1:
        parts.append(str(copy))
    return "-".join(parts) + SUFFIX


def fit_for_a_file_name(player: str) -> str:
    words = re.findall(r"\w+", unicodedata.normalize("NFC", player).lower())
    return "-".join(words)[:_LONGEST_PLAYER_IN_A_NAME]


def session_files() -> list[SessionFile]:
    """Return the files in the sessions folder, with the one last played first."""
    files = []
    for path in chain.from_iterable(map(_paths_in, _homes())):
        if path.suffix == SUFFIX and not is_hidden(path.name):
            with suppress(OSError):  # deleted meanwhile, or a dangling link
                status = path.stat()
                files.append(SessionFile(path, status.st_size, status.st_mtime_ns))
    return sorted(files, key=lambda file: (file.modified_ns, file.path.name), reverse=True)


def has_no_games() -> bool:
    """Tell whether the sessions folder has no game, without listing a folder that may hold thousands."""
    try:
        with os.scandir(home()) as entries:
            return not any(entry.name.endswith(SUFFIX) for entry in entries)
    except OSError:
        return True


def _paths_in(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise FileError(folder, os_cause(error)) from None


def find_session(name: str) -> Path:
    """Return the file that a path or a session's id stands for."""
    paths = [Path(name)]
    with suppress(NoHomeFolder):
        for folder in _homes():
            paths += [folder / (name + SUFFIX), folder / name]
    for path in paths:
        if name and os.path.lexists(path):
            return path
    raise FileError(name, "no such file, and no session has this id; `bandit-tui sessions` lists them")


def short_name(path: Path) -> str:
    """Return what to type for this session: its id if that finds it, and otherwise its path."""
    with suppress(BanditError):
        if not path.stem.startswith("-") and find_session(path.stem) == path:
            return path.stem
    if str(path).startswith("-"):  # it would be read as an option
        return f".{os.sep}{path}"
    return str(path)
