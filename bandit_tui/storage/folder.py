"""Where sessions live, and what they are called."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import platformdirs

from bandit_tui.core.errors import BanditError
from bandit_tui.storage.files import FileError, os_cause
from bandit_tui.storage.session import Header

SUFFIX = ".jsonl"


def home() -> Path:
    chosen = os.environ.get("BANDIT_TUI_HOME")
    return Path(os.path.expanduser(chosen)) if chosen else platformdirs.user_data_path("bandit-tui", False)  # noqa: PTH111


def fresh_path(header: Header, copy: int = 1) -> Path:
    """Named by time, player and seed, so that a class's files can share a folder."""
    player = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", header.player).lower()))[:24]
    parts = [f"{header.started:%Y%m%d-%H%M%S}", player, str(header.settings.seed), str(copy) if copy > 1 else ""]
    return home() / ("-".join(filter(None, parts)) + SUFFIX)


def session_files() -> dict[Path, os.stat_result]:
    """The folder's sessions, the one last played first."""
    found = {}
    try:
        for path in home().iterdir():
            if path.suffix == SUFFIX and not path.name.startswith("."):
                with suppress(OSError):  # deleted meanwhile, or a dangling link
                    found[path] = path.stat()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileError(home(), os_cause(error)) from None
    return dict(sorted(found.items(), key=lambda item: (item[1].st_mtime_ns, item[0].name), reverse=True))


def find_session(name: str | None) -> Path:
    """The file that a path or an id stands for; with neither, the latest."""
    if name is None:
        for path in session_files():
            return path
        raise BanditError(f"there is no saved game in {home()} yet; play one with: bandit-tui")
    for path in (Path(name), home() / (name + SUFFIX), home() / name):
        if name and os.path.lexists(path):
            return path
    raise FileError(name, "no such file, and no session has this id; `bandit-tui sessions` lists them")


def short_name(path: Path) -> str:
    """What to type for this session: its id where that finds it, else its path."""
    return path.stem if path == home() / (path.stem + SUFFIX) else str(path)
