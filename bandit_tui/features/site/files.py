"""The files that a visitor downloads and opens: one game to hand in, or all games to move them."""

import io
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import check_name, printable
from bandit_tui.features.site.model.store import BrowserStore
from bandit_tui.storage.archive import Member, is_zip, open_zip
from bandit_tui.storage.files import check_size
from bandit_tui.storage.folder import fresh_name
from bandit_tui.storage.moving import is_someone_elses, zip_of
from bandit_tui.storage.reader import NotASession, parse_session, read_member, require_genuine
from bandit_tui.storage.session import Session, encode_session

MOST_MB_OF_A_FILE = 32


class Download(msgspec.Struct, frozen=True):
    name: str
    content: bytes


class Opened(msgspec.Struct, frozen=True):
    games: list[str]  # their names in the store
    faults: list[str]  # a sentence for each file in a zip that was left out


def download_of_a_game(session: Session, name: str) -> Download:
    """Return a game's file, with this name as its player's."""
    check_name(name)
    if not any(letter.isalnum() for letter in name):
        raise BanditError("Type your name, so that the file says whose game it is.")
    tables = [replace(table, header=replace(table.header, player=name)) for table in session.tables]
    content = b"".join(encode_session(replace(tables[-1], earlier=tuple(tables[:-1]))))
    return Download(fresh_name(tables[0].header), content)


def download_of_all_games(store: BrowserStore) -> Download:
    files = [game.file for game in store.listing().sessions]
    own = (store.read(Path(file)) for file in files if not store.stored(file).is_a_guest)
    guests = (store.read(Path(file)) for file in files if store.stored(file).is_a_guest)
    return Download(f"bandit-tui-games-{clock.today()}.zip", zip_of(own, guests))


def open_file(store: BrowserStore, name: str, content: bytes, is_own: bool) -> Opened:
    """Store the game in a session file, or the games in a zip. If there is none, raise a `BanditError`."""
    path = Path(printable(name) or "The file")
    try:
        if not is_zip(path):
            return Opened([_adopt(store, parse_session(content, path), is_own)], faults=[])
        with open_zip(path, io.BytesIO(content)) as members:
            opened = _open_members(store, members, is_own)
    except FileError as error:
        raise BanditError(_in_a_players_words(error)) from None
    if not opened.games:
        raise BanditError(f"{path} holds no game that can be opened. {' '.join(opened.faults[:1])}")
    return opened


def _open_members(store: BrowserStore, members: list[Member], is_own: bool) -> Opened:
    opened = Opened([], [])
    for member in members:
        try:
            check_size(member.path, member.entry.file_size, "game's", MOST_MB_OF_A_FILE)
            opened.games.append(_adopt(store, read_member(member), is_own))
        except FileError as error:
            opened.faults.append(_in_a_players_words(error))
    return opened


def _adopt(store: BrowserStore, session: Session, is_own: bool) -> str:
    require_genuine(session)
    return store.adopt(session, is_own and not is_someone_elses(session))


def _in_a_players_words(error: FileError) -> str:
    name = printable(Path(error.path).name)
    if isinstance(error, NotASession):
        return f"{name} is not a game. A game's file ends in .jsonl, and a file of several games in .zip."
    return f"{name} cannot be opened ({printable(error.reason)})."
