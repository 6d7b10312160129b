"""Moves all of a person's games to another device, as a zip of session files.

The rating and the streak are worked out from the games, so they move with them.
"""

import io
import os
import zipfile
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from bandit_tui.storage.disclosure import was_revealed
from bandit_tui.storage.files import replace_file, write_new_file, writing_to
from bandit_tui.storage.folder import fresh_name, fresh_paths, home
from bandit_tui.storage.history import Summary, summarize
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session, encode_session
from bandit_tui.storage.store import lock_game

_OTHER_PEOPLES = "other-peoples-games"  # a folder in the zip


def zip_of(own: Iterable[Session], other_peoples: Iterable[Session] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, sessions in (("", own), (f"{_OTHER_PEOPLES}/", other_peoples)):
            for session in sessions:
                names = (folder + fresh_name(session.header, copy) for copy in count(1))
                name = next(name for name in names if name not in archive.NameToInfo)
                archive.writestr(name, b"".join(encode_session(session)))
    return content.getvalue()


def is_someone_elses(session: Session) -> bool:
    """Tell whether a game that was read from such a zip is one that its owner only kept to look at."""
    return session.path is not None and session.path.parent.name == _OTHER_PEOPLES


def other_stage_of(session: Session, stored: Iterable[Summary], read: Callable[[Path], Session]) -> Session | None:
    """Return the stored copy of this very game, which may have more moves or fewer."""
    first = session.tables[0].header
    moves = _moves_of(session)
    for summary in stored:
        if summary.started == first.started and summary.seed in (None, first.dealing_seed):
            copy = read(Path(summary.file))
            is_on_the_same_machines = copy.tables[0].header.settings == first.settings
            if is_on_the_same_machines and all(a == b for a, b in zip(moves, _moves_of(copy), strict=False)):
                return copy
    return None


def merged(stored: Session, other: Session) -> Session | None:
    """Return what to store in place of a game once another stage of it has come, or None if it stays as it is.

    The stage with more moves is kept. If its means were seen in the other, it is marked before it is played on.
    """
    kept = other if len(_moves_of(other)) > len(_moves_of(stored)) else stored
    were_seen = any(each.header.revealed and len(each.earlier) == len(kept.earlier) for each in (stored, other))
    if were_seen and not kept.header.revealed and not kept.game.finished:
        kept = replace(kept, header=replace(kept.header, revealed=True))
    return None if kept is stored else replace(kept, path=stored.path)


def _moves_of(session: Session) -> list[tuple[int, int]]:
    """Return each pull with its time. In a class, two people may well begin in one second and with the same pulls."""
    games = [table.game for table in session.tables]
    return [move for game in games for move in zip(game.pulls["you"].tolist(), game.ms.tolist(), strict=True)]


# The sessions folder


def read_for_moving(path: Path) -> Session:
    """Read a game of the sessions folder. A note that its means were seen does not move, so it goes into the game."""
    session = read_session(path)
    if session.hides_means and was_revealed(session.header):
        return replace(session, header=replace(session.header, revealed=True))
    return session


def add_to_the_sessions_folder(session: Session, stored: Iterable[Summary]) -> Summary | None:
    """Store a game and return its summary, or None if it adds nothing to the `stored` ones."""
    copy = other_stage_of(session, stored, read_for_moving)
    if copy:
        newer = merged(copy, session)
        if newer is None:
            return None
        session = newer
    with writing_to(home()):
        if copy and copy.path:
            path = copy.path
            _replace_unless_open(path, session)
        else:
            path = next(path for path in fresh_paths(session.header) if not os.path.lexists(path))
            write_new_file(path, encode_session(session))
        summary = summarize(replace(session, path=path))
        last_played = max(summary.last_played.timestamp(), 0)
        os.utime(path, (last_played, last_played))  # by which the latest game is found
    return summary


def _replace_unless_open(path: Path, session: Session) -> None:
    lock = lock_game(path)
    try:
        replace_file(path, b"".join(encode_session(session)))
    finally:
        lock.release()
