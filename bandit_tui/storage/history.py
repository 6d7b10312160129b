"""The games in the sessions folder, each in a line, and the record against each rival."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game, Show
from bandit_tui.core.regret import Result
from bandit_tui.core.text import printable
from bandit_tui.storage.files import FileError
from bandit_tui.storage.folder import SUFFIX, home, session_files
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session

_CACHE = ".history-cache-1.json"
_WORTH_CACHING = 2**20  # bytes of sessions; fewer are read in no time


class Summary(msgspec.Struct, frozen=True):
    """The totals of an unfinished blind game's rival stay hidden."""

    id: str
    file: str
    player: str
    started: datetime
    seed: int
    arms: int
    family: str | None
    scenario: str | None
    rival: str
    show: Show
    rounds: int
    played: int
    total_loss: float
    rival_total_loss: float | None
    reward_offset: float | None  # set in a game that speaks of rewards
    result: Result | None  # of a finished game
    marks: tuple[str, ...]


class Rejected(msgspec.Struct, frozen=True):
    file: str
    reason: str

    @classmethod
    def of(cls, path: Path | str, reason: str) -> "Rejected":
        return cls(printable(str(path)), printable(reason))


class History(msgspec.Struct, frozen=True):
    sessions: list[Summary]  # newest first
    record: dict[str, dict[Result, int]]  # by rival, over games without marks
    rejected: list[Rejected]


def summarize(session: Session) -> Summary:
    game, settings = session.game, session.game.settings
    return Summary(
        id=session.id,
        file=printable(str(session.path)),
        player=session.header.player,
        started=session.header.started,
        seed=settings.seed,
        arms=settings.arms,
        family=settings.family,
        scenario=settings.scenario,
        rival=settings.rival,
        show=session.header.show,
        rounds=settings.rounds,
        played=game.played,
        total_loss=game.total_loss("you"),
        rival_total_loss=None if session.secret else game.total_loss("rival"),
        reward_offset=settings.reward_offset,
        result=game.result if game.finished else None,
        marks=session.marks,
    )


def read_summaries() -> Iterator[Summary | Rejected]:
    """One entry per file, the one last played first. Files that have not changed come from a cache."""
    cached, fresh, bytes_read = _load_cache(), {}, 0
    for path, found in session_files().items():
        key = f"{path!a} {found.st_size} {found.st_mtime_ns}"
        try:
            fresh[key] = cached.get(key) or summarize(read_session(path))
        except FileError as error:
            yield Rejected.of(path, error.reason)
        else:
            bytes_read += 0 if key in cached else found.st_size
            yield fresh[key]
    if bytes_read > _WORTH_CACHING:
        with suppress(OSError):
            (home() / _CACHE).write_bytes(msgspec.json.encode(fresh))


def make_history(entries: Iterable[Summary | Rejected]) -> History:
    listed = list(entries)
    sessions = sorted((e for e in listed if isinstance(e, Summary)), key=lambda s: s.started, reverse=True)
    tally = Counter((s.rival, s.result) for s in sessions if not s.marks)
    record: dict[str, dict[Result, int]] = {
        rival: {"won": tally[rival, "won"], "tied": tally[rival, "tied"], "lost": tally[rival, "lost"]}
        for rival, _ in tally
    }
    return History(sessions, record, [e for e in listed if isinstance(e, Rejected)])


def latest_unfinished() -> Path:
    """A damaged file may be the very game that is wanted, so it is named if nothing else will do."""
    damaged = None
    for entry in read_summaries():
        if isinstance(entry, Rejected):
            damaged = damaged or FileError(entry.file, entry.reason)
        elif entry.result is None:
            return Path(entry.file)
    raise damaged or BanditError(f"there is no unfinished game in {home()}; start one with: bandit-tui")


def first_attempt(session: Session) -> Game | None:
    """The game that this one is a retry of, if it lies beside it or in the sessions folder."""
    retry = session.header.retry_of
    if retry is None or not retry.session.isprintable():
        return None
    name = Path(retry.session + SUFFIX).name  # a file can point at its neighbours only
    for folder in (session.path.parent, home()) if session.path else (home(),):
        with suppress(BanditError):
            earlier = read_session(folder / name).game
            if earlier.settings == session.game.settings:
                return earlier
    return None


def _load_cache() -> dict[str, Summary]:
    try:
        return msgspec.json.decode((home() / _CACHE).read_bytes(), type=dict[str, Summary])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
