"""Summaries of the games in the sessions folder, and the record against each rival."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.game import SIDES, Game, Show
from bandit_tui.core.limits import MB
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.rated import RATED_FORMAT
from bandit_tui.core.regret import Result, result_of
from bandit_tui.core.text import printable
from bandit_tui.storage.disclosure import disclosure_of, shown_if
from bandit_tui.storage.folder import SUFFIX, NoHomeFolder, home, session_files
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Header, Session

_CACHE = ".history-cache-5"
_LONGEST_PLAY_MS = 300 * 86_400_000  # so that an edited file cannot overflow the date
_CACHE_FORMAT = 3  # raise it when a file's summary changes, as its conditions do if a policy gains a parameter
_WORTH_CACHING = MB  # bytes of sessions; fewer are read in no time


class Summary(msgspec.Struct, frozen=True):
    """The facts that a list of games shows of one game. What its player has not been shown is None."""

    id: str
    file: str
    player: str
    started: datetime
    seed: int | None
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
    watched: bool
    conditions: str  # the same for games that differ only in their seed
    rated: bool
    rated_format: int | None
    rated_id: str | None
    daily: date | None
    last_played: datetime  # by its start and its times to decide
    table: int | None  # in a set, the one that has been reached
    tables: int | None
    deal_id: str | None = None  # the same for games on one seed and the same means, though one may have more machines

    @property
    def rival_title(self) -> str:
        return CATALOG[self.rival.partition(":")[0]].title

    @property
    def counts_for_the_rating(self) -> bool:
        return self.rated and self.rated_format == RATED_FORMAT


class Rejected(msgspec.Struct, frozen=True):
    """A file that could not be used, in words that are safe to print."""

    file: str
    reason: str

    @classmethod
    def of(cls, path: Path | str, reason: str) -> "Rejected":
        return cls(printable(str(path)), printable(reason))


class History(msgspec.Struct, frozen=True):
    sessions: list[Summary]  # newest first
    record: dict[str, dict[Result, int]]  # by rival, over games without marks
    rejected: list[Rejected]

    @property
    def entries(self) -> list[Summary | Rejected]:
        return [*self.sessions, *self.rejected]


def summarize(session: Session) -> Summary:
    """Return a game's line in the list. That of a set adds its tables up."""
    header = session.header
    settings = session.game.settings
    games = [table.game for table in session.tables]
    total_loss, rival_total_loss = (sum(game.total_loss(side) for game in games) for side in SIDES)
    allowed = disclosure_of(session)
    means_can_be_known = allowed.means or session.tables[0].game.settings.listed is None  # given the seed
    return Summary(
        id=session.id,
        file=printable(str(session.path)),
        player=header.player,
        started=header.started,
        seed=shown_if(allowed.seed, header.dealing_seed),
        arms=settings.arms,
        family=settings.family,
        scenario=header.set.title if header.set else settings.scenario,
        rival=settings.rival,
        show=header.show,
        rounds=sum(table.settings.rounds for table in header.set.tables) if header.set else settings.rounds,
        played=sum(game.played for game in games),
        total_loss=total_loss,
        rival_total_loss=shown_if(all(disclosure_of(table).rival for table in session.tables), rival_total_loss),
        reward_offset=settings.reward_offset,
        result=result_of(total_loss, rival_total_loss) if session.is_over else None,
        marks=session.marks,
        watched=session.game.watched,
        conditions=_conditions(session),
        deal_id=shown_if(allowed.seed and means_can_be_known, _deal_id(session.tables[0].game)),
        rated=header.rated is True and (header.was_begun_as_rated or session.is_over),
        rated_format=None if header.rated is UNSET else header.rated_format or 1,
        rated_id=_rated_id(header),
        daily=header.day,
        last_played=_last_played(session),
        table=header.table or None,
        tables=len(header.set.tables) if header.set else None,
    )


def _last_played(session: Session) -> datetime:
    milliseconds = min(sum(table.game.ms.sum(dtype=float) for table in session.tables), _LONGEST_PLAY_MS)
    return session.header.started + timedelta(milliseconds=milliseconds)


def _conditions(session: Session) -> str:
    settings = session.game.settings
    rules: tuple[object, ...] = (settings.arms, settings.rounds, settings.family, settings.noise, settings.listed)
    rules += (settings.shuffle, settings.stakes or (), settings.opening or (), settings.records or ())
    if session.header.set:
        rules = (session.header.set.title,)
    return _checksum(msgspec.json.encode([rules, settings.rival_policy.identity, session.header.show])).decode()


def _deal_id(game: Game) -> str:
    return _checksum(msgspec.json.encode([game.settings.seed, game.settings.listed, game.means[:2].tolist()])).decode()


def read_summaries() -> Iterator[Summary | Rejected]:
    """Yield an entry for each file, the one last played first. Files that have not changed come from a cache."""
    old_cache = _load_cache()
    new_cache = {}
    bytes_read = 0
    for file in session_files():
        key = f"{_CACHE_FORMAT} {file.path!a} {file.size} {file.modified_ns}"
        summary = old_cache.get(key)
        if summary is None:
            try:
                summary = summarize(read_session(file.path))
            except FileError as error:
                yield Rejected.of(file.path, error.reason)
                continue
            bytes_read += file.size
        new_cache[key] = summary
        yield summary
    if bytes_read > _WORTH_CACHING:
        _save_cache(new_cache)


def _load_cache() -> dict[str, Summary]:
    """Return the cached summaries, or none if the checksum in the cache's first line shows any damage."""
    with suppress(OSError, msgspec.DecodeError):
        path = home() / _CACHE
        if path.is_file():
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum == _checksum(content):
                return msgspec.json.decode(content, type=dict[str, Summary])
    return {}


def _save_cache(cache: dict[str, Summary]) -> None:
    content = msgspec.json.encode(cache)
    with suppress(OSError):
        path = home() / _CACHE
        path.unlink(missing_ok=True)
        path.write_bytes(_checksum(content) + b"\n" + content)


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def make_history(entries: Iterable[Summary | Rejected], are_one_players: bool = True) -> History:
    entries = list(entries)
    summaries = [entry for entry in entries if isinstance(entry, Summary)]
    rejected = [entry for entry in entries if isinstance(entry, Rejected)]
    newest_first = sorted(summaries, key=lambda session: session.started, reverse=True)
    sessions = _each_rated_once(_with_repeats_marked(newest_first) if are_one_players else newest_first)
    return History(sessions, _records(sessions, by=lambda session: session.rival), rejected)


def read_history(progress: Progress = silent) -> History:
    """Summarize the sessions folder. `progress` is called for each file, and may raise to stop the reading."""
    entries = []
    for entry in read_summaries():
        progress(0)
        entries.append(entry)
    return make_history(entries)


def _rated_id(header: Header) -> str | None:
    """Return what all rated games on the same machines have in common, in a form that does not give the seed away."""
    if header.rated is UNSET:
        return None
    import hashlib  # a game does not wait for it to start

    first = header.set.tables[0].settings if header.set else header.settings
    return hashlib.sha256(b"%d" % first.seed).hexdigest()[:16]


def _with_repeats_marked(newest_first: list[Summary]) -> list[Summary]:
    """Mark a game as retried if its player had been dealt its machines before, and so knew them."""
    dealt = set()
    sessions = []
    for session in reversed(newest_first):
        deal = (session.player, session.deal_id)
        if session.deal_id and "retried" not in session.marks:
            session = replace(session, marks=(*session.marks, "retried")) if deal in dealt else session
            dealt.add(deal)
        sessions.append(session)
    return sessions[::-1]


def _each_rated_once(sessions: list[Summary]) -> list[Summary]:
    """Leave the rating to the copy that was finished first, where a rated game was copied or a daily begun twice."""
    keepers: dict[object, Summary] = {}
    for session in sorted(sessions, key=lambda each: (each.result is None, each.last_played)):
        if session.rated:
            keepers.setdefault(session.rated_id, session)
    kept = {session.file for session in keepers.values()}
    return [replace(session, rated=session.file in kept) for session in sessions]


def records_by_conditions(sessions: list[Summary]) -> dict[str, dict[Result, int]]:
    return _records(sessions, by=lambda session: session.conditions)


def _records(sessions: list[Summary], by: Callable[[Summary], str]) -> dict[str, dict[Result, int]]:
    record: dict[str, dict[Result, int]] = {}
    for session in sessions:
        if session.result is not None and not session.marks:
            results = record.setdefault(by(session), {"won": 0, "tied": 0, "lost": 0})
            results[session.result] += 1
    return record


def latest_unfinished() -> Path:
    """Return the unfinished game that was last played. If there is none, the error names any damaged file."""
    damaged = []
    for entry in read_summaries():
        if isinstance(entry, Rejected):
            damaged.append(entry)
        elif entry.result is None:
            return Path(entry.file)
    if damaged:
        raise FileError(damaged[0].file, damaged[0].reason)
    raise BanditError(f"there is no unfinished game in {home()}; start one with: bandit-tui")


def first_attempt(session: Session) -> Game | None:
    """Return the game that this one is a retry of, if it lies in the same folder or in the sessions folder."""
    retry = session.header.retry_of
    if retry is None or not retry.session.isprintable():
        return None
    name = Path(retry.session + SUFFIX).name  # a file can point at its neighbours only
    folders = []
    if session.path:
        folders.append(session.path.parent)
    with suppress(NoHomeFolder):
        folders.append(home())
    for folder in folders:
        with suppress(BanditError):
            for table in read_session(folder / name).tables:
                if table.game.settings == session.game.settings:
                    return table.game
    return None
