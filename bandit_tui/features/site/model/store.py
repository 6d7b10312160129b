"""Keeps a visitor's games in the browser, and knows which of them are first tries.

The page gives the store all its records, and takes those that have changed after each action.
"""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.deal import deal_machines
from bandit_tui.core.errors import FileError
from bandit_tui.core.game import Game
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.settings import Settings
from bandit_tui.features.daily.model import Career, career_of
from bandit_tui.features.site.model.link import game_of_link
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.storage.files import Versioned
from bandit_tui.storage.folder import fresh_name
from bandit_tui.storage.history import History, Rejected, Summary, make_history, summarize
from bandit_tui.storage.moving import merged, other_stage_of
from bandit_tui.storage.reader import parse_session
from bandit_tui.storage.session import Header, Retry, Session, encode_session
from bandit_tui.storage.store import Recording, SaveStatus

FORMAT = 1
_PREFERENCES = "preferences"


class StoredGame(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    content: bytes  # the session file, compressed
    link: str | None  # that dealt it, unless it is rated, was played again or came as a file
    is_a_guest: bool = False  # someone else's game is listed, but counts for no rating
    # These two only save reading it. Either can be worked out again.
    summary: msgspec.Raw
    score: float | None = None


class Preferences(msgspec.Struct, frozen=True):
    name: str = ""  # for a downloaded game
    own_puzzles: dict[str, bool] = {}  # as in the terminal's profile


class BrowserStore:
    def __init__(self) -> None:
        self.changed: dict[str, str | None] = {}  # since the page last took them. None is a deleted record.
        self.link_of_new_games: str | None = None
        self._records: dict[str, str] = {}
        self._summaries: dict[str, Summary | Rejected] = {}

    # Records

    def take_in(self, records: Mapping[str, str | None]) -> set[str]:
        """Take the records that the browser holds, and return the names of those that another tab has changed."""
        news = {name for name in {*records, *self._records} if self._records.get(name) != records.get(name)}
        self._records = {name: text for name, text in records.items() if text is not None}
        for name in news:
            self._summaries.pop(name, None)
        return news

    def has(self, name: str) -> bool:
        return name in self._records

    def delete(self, name: str | None) -> None:
        """Delete a record or, for None, all of them."""
        for each in list(self._records) if name is None else [name]:
            self._records.pop(each, None)
            self._summaries.pop(each, None)
            self.changed[each] = None

    def _put(self, name: str, record: StoredGame | Preferences) -> None:
        self._records[name] = self.changed[name] = msgspec.json.encode(record).decode()
        self._summaries.pop(name, None)

    def stored(self, name: str) -> StoredGame:
        if name not in self._records:
            raise FileError(name, "this browser no longer has this game")
        try:
            if msgspec.json.decode(self._records[name], type=Versioned).format > FORMAT:
                raise FileError(name, "it is from a newer version of this page; reload the page")
            return msgspec.json.decode(self._records[name], type=StoredGame)
        except msgspec.DecodeError:
            raise FileError(name, "the browser's copy is damaged") from None

    @property
    def preferences(self) -> Preferences:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(self._records.get(_PREFERENCES, "{}"), type=Preferences)
        return Preferences()

    @preferences.setter
    def preferences(self, preferences: Preferences) -> None:
        self._put(_PREFERENCES, preferences)

    # Games

    def keep(self, session: Session, link: str | None, is_a_guest: bool) -> None:
        """Store a game under its `path`."""
        content = b"".join(encode_session(session))
        summary = msgspec.Raw(msgspec.json.encode(summarize(session)))
        game = StoredGame(content=zlib.compress(content, 1), link=link, is_a_guest=is_a_guest, summary=summary)
        self._put(str(session.path), game)

    def keep_score(self, name: str, score: float) -> None:
        if (stored := self.stored(name)).score != score:
            self._put(name, replace(stored, score=score))

    def free_path(self, header: Header) -> Path:
        names = (fresh_name(header, copy) for copy in count(1))
        return Path(next(name for name in names if name not in self._records))

    def adopt(self, session: Session, is_own: bool) -> str:
        """Store a game that came as a file, and return its name. Of two stages of one game, the later is kept."""
        copy = other_stage_of(session, self._readable_summaries(), self.read)
        if copy is None:
            path = self.free_path(session.header)
            self.keep(replace(session, path=path), link=None, is_a_guest=not is_own)
            return str(path)
        stored = self.stored(str(copy.path))
        if newer := merged(copy, session):
            self.keep(newer, stored.link, stored.is_a_guest and not is_own)
        elif stored.is_a_guest and is_own:
            self._put(str(copy.path), replace(stored, is_a_guest=False))
        return str(copy.path)

    def listing(self) -> History:
        """Return a summary of every game, also of the guests."""
        summaries = [self._summary(name) for name in self._records if name != _PREFERENCES]
        return make_history(summaries, are_one_players=False)

    def _readable_summaries(self) -> list[Summary]:
        summaries = (self._summary(name) for name in self._records if name != _PREFERENCES)
        return [each for each in summaries if isinstance(each, Summary)]

    def _summary(self, name: str) -> Summary | Rejected:
        if name not in self._summaries:
            try:
                self._summaries[name] = self._worked_out_summary(name)
            except FileError as error:
                self._summaries[name] = Rejected.of(name, error.reason)
        return self._summaries[name]

    def _worked_out_summary(self, name: str) -> Summary:
        with suppress(msgspec.DecodeError):  # it may be from a version whose summaries had other fields
            return msgspec.json.decode(self.stored(name).summary, type=Summary)
        return summarize(self.read(Path(name)))

    def known_scores(self) -> dict[str, float]:
        scores = {game.file: self.stored(game.file).score for game in self.listing().sessions}
        return {name: score for name, score in scores.items() if score is not None}

    # What a game asks of its store

    def record(self, header: Header, path: Path | None = None) -> Recording:
        return BrowserRecording(self, header, path, self.link_of_new_games, is_a_guest=False)

    def reopen(self, path: Path) -> tuple[Recording, Session]:
        session = self.read(path)
        stored = self.stored(str(path))
        recording = BrowserRecording(self, session.header, path, stored.link, stored.is_a_guest)
        recording.earlier = session.earlier
        return recording, session

    def read(self, path: Path) -> Session:
        try:
            return parse_session(zlib.decompress(self.stored(str(path)).content), path)
        except zlib.error:
            raise FileError(path, "the browser's copy is damaged") from None

    def history(self, progress: Progress = silent) -> History:
        return make_history(each for each in self._readable_summaries() if not self.stored(each.file).is_a_guest)

    def note_revealed(self, header: Header) -> None:
        """Do nothing, since the page shows no unfinished game's means."""

    def was_revealed(self, header: Header) -> bool:
        return False


def career_in(store: BrowserStore, ratings: int = 1) -> Career:
    """Work out where the visitor stands, and store each score that had to be worked out for that."""
    career = career_of(store.history(), ratings=ratings, store=store, known_scores=store.known_scores())
    for game in career.latest:
        store.keep_score(game.summary.file, game.score)
    return career


class BrowserRecording:
    """Stores one game whole after every move. It gets its name with the first."""

    def __init__(
        self, store: BrowserStore, header: Header, path: Path | None, link: str | None, is_a_guest: bool
    ) -> None:
        self.header = header
        self.earlier: tuple[Session, ...] = ()
        self._store = store
        self._path = path
        self._link = link
        self._is_a_guest = is_a_guest

    def save(self, game: Game) -> None:
        if game.played:  # a set that stops between two tables is read as standing at the next
            self._path = self._path or self._store.free_path(self.header)
            session = Session(self.header, game, self._path, earlier=self.earlier)
            self._store.keep(session, self._link, self._is_a_guest)

    save_final = save

    def status(self, game: Game) -> SaveStatus:
        resumable = not (game.finished and self.header.is_last_table)
        return SaveStatus(self._path, unsaved=0, resumable=resumable, trouble=None, moved_because=None)

    def close(self) -> None:
        """Do nothing, since nothing is held."""


def named_game(link: str, store: BrowserStore) -> NewGame | str:
    """Return the name of the visitor's first try at a link's game, or else the game to deal.

    That game is marked as a second try if the browser has any other game on its machines, even someone else's.
    """
    dealt = game_of_link(link)
    seed = dealt.set.seed if dealt.set else dealt.settings.seed
    on_the_seed = [game for game in store.listing().sessions if game.seed == seed]
    oldest_first = sorted(on_the_seed, key=lambda game: ("retried" in game.marks, game.started))
    for game in oldest_first:
        first_table = store.read(Path(game.file)).tables[0].header
        is_the_game = first_table.settings == dealt.settings and _is_shown_as(dealt, first_table)
        if is_the_game and not store.stored(game.file).is_a_guest:
            return game.file
        if _share_machines(first_table.settings, dealt.settings):
            dealt = replace(dealt, retry_of=dealt.retry_of or Retry(game.id, round=0))
    return dealt


def _share_machines(one: Settings, other: Settings) -> bool:
    """Tell whether two games have the same machines, though one may have some more."""
    return all(a == b for a, b in zip(deal_machines(one), deal_machines(other), strict=False))


def _is_shown_as(dealt: NewGame, header: Header) -> bool:
    has_the_tables = (header.set.tables if header.set else None) == (dealt.set.tables if dealt.set else None)
    return has_the_tables and (header.show, header.aids.no_hints) == (dealt.show, dealt.aids.no_hints)


def game_left_at(link: str, store: BrowserStore) -> str | None:
    """Return the name of the latest game that this link has dealt, if it is an unfinished first try."""
    first_tries = (game for game in store.history().sessions if "retried" not in game.marks)
    latest = next((game for game in first_tries if store.stored(game.file).link == link), None)
    return latest.file if latest and latest.result is None else None


def is_spoiler(file: str, store: BrowserStore) -> bool:
    """Tell whether this is someone else's game of a daily that the visitor can still play for the rating."""
    if not store.stored(file).is_a_guest:
        return False
    day = next((game.daily for game in store.listing().sessions if game.file == file), None)
    own = [game for game in store.history().sessions if game.daily == day]
    if day is None or any(game.result for game in own):
        return False
    return bool(own) or day >= clock.today()
