"""Opening a stored game from a command, without spoiling one that is not finished."""

import sys

import click

from bandit_tui.cli.output import say
from bandit_tui.core.errors import BanditError
from bandit_tui.storage.disclosure import disclose, disclosure_of
from bandit_tui.storage.folder import find_session, home, session_files
from bandit_tui.storage.reader import NotASession, read_session
from bandit_tui.storage.session import Session

reveal_option = click.option("--reveal", is_flag=True, help="Also show what an unfinished game hides from its player.")


def open_session(name: str | None, any_losses: bool = False) -> Session:
    """By path or id; with neither, the latest game."""
    session = _latest_session(any_losses) if name is None else read_session(find_session(name), any_losses)
    if session.notice:
        say(f"Note: {session.path}: {session.notice}")
    return session


def _latest_session(any_losses: bool) -> Session:
    """A damaged game may be the one that is wanted, so only files that are no game at all are passed over."""
    for file in session_files():
        try:
            return read_session(file.path, any_losses)
        except NotASession as error:
            say(f"Note: passed over {error}")
    raise BanditError(f"there is no saved game in {home()} yet; play one with: bandit-tui")


def before_revealing(session: Session, agreed: bool) -> None:
    """Raise an error unless the game's true means may be shown. Without `--reveal`, a person is asked."""
    session.require_help_allowed()
    if not agreed and not disclosure_of(session).means and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{session.path} is not finished, and this shows its true means. If you play on, it will be marked.")
        agreed = click.confirm("Reveal it?", err=True)
    if not disclose(session, agreed).means:
        raise BanditError("this game is not finished, so it stays hidden; resume it, or add --reveal")
