"""`replay` and `review`, and opening a stored game without spoiling one that is not finished."""

import sys
from pathlib import Path

import click

from bandit_tui.core.deal import dealt_once
from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import table_figures
from bandit_tui.game.requests import ReviewRequested
from bandit_tui.game.review.model.report import review_report, session_report
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.review.views import review_text
from bandit_tui.kit.captions import machines_sentence, stakes_and_opening
from bandit_tui.kit.cli.files import plot_option, save_plot
from bandit_tui.kit.cli.launch import Launch, has_terminal, require_terminal
from bandit_tui.kit.cli.options import json_option, session_argument
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.storage.disclosure import disclose, disclosure_of
from bandit_tui.storage.folder import find_session, home, session_files
from bandit_tui.storage.reader import NotASession, read_session
from bandit_tui.storage.session import Session

reveal_option = click.option("--reveal", is_flag=True, help="Also show what an unfinished game hides from its player.")


def open_session(name: str | None, any_losses: bool = False) -> Session:
    """Read the game with this path or id or, without a name, the latest game."""
    session = _latest_session(any_losses) if name is None else read_session(find_session(name), any_losses)
    if session.notice:
        say(f"Note: {session.path}: {session.notice}")
    return session


def _latest_session(any_losses: bool) -> Session:
    """Read the latest game. A damaged one may be wanted, so only files that are no game are passed over."""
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


@click.command()
@session_argument
@json_option
@reveal_option
def replay(session: str | None, as_json: bool, reveal: bool) -> int | Launch:
    """Open the review at the first move, or print a game's rounds as JSON.

    SESSION is a path or an id from `sessions`; without it, the latest game.
    """
    stored = open_session(session)
    if as_json:
        before_revealing(stored, reveal)
        print_json(session_report(stored))
        return 0
    require_terminal("bandit-tui replay --json, or bandit-tui play --pulls 1,2,3")
    if reveal:
        before_revealing(stored, agreed=True)
    return Launch(ReviewRequested(stored, at=0, revealed=reveal))


@click.command()
@session_argument
@json_option
@reveal_option
@plot_option
def review(session: str | None, as_json: bool, reveal: bool, plot: Path | None) -> int | Launch:
    """Judge every move of a game, by what was known when it was made.

    SESSION is a path or an id from `sessions`; without it, the latest game.
    """
    stored = open_session(session)
    if not stored.game.played and not stored.earlier:
        raise BanditError(f"{stored.path} has no rounds to review")
    before_revealing(stored, reveal)
    if has_terminal() and not as_json and plot is None:
        return Launch(ReviewRequested(stored, revealed=True))
    with progress_on_stderr("Reviewing") as progress:
        verdict = judge(stored, progress)
    if plot:
        save_plot(plot, table_figures([table.game for table in stored.tables]), _caption(stored))
    if as_json:
        print_json(review_report(verdict))
    else:
        print_lines(review_text(verdict, report_width()))
    return 0


def _caption(session: Session) -> str:
    if session.header.set:
        return f"The first tables of the set {session.header.set.title}, in order."
    game = session.game
    settings = game.settings
    length = counted(settings.rounds, "round")
    if not game.finished:
        length = f"{game.played:,} of {length}"
    played = f"Played: {length} against {settings.rival}, on seed {settings.seed}."
    listed = dealt_once(settings)
    return " ".join([machines_sentence(listed), *stakes_and_opening(listed), played])
