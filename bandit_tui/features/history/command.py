"""`sessions`, `verify` and `export`, which work on stored games."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import asdict

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import counted
from bandit_tui.features.daily.model import Career, career_of
from bandit_tui.features.daily.words import standing_line
from bandit_tui.features.history.export import tidy_lines
from bandit_tui.features.history.views import history_text
from bandit_tui.game.review.command import open_session, reveal_option
from bandit_tui.game.review.model.verdict import latest_verdicts
from bandit_tui.kit.cli.files import new_file_option, save_file, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import json_option
from bandit_tui.kit.cli.output import (
    BAD_INPUT,
    print_json,
    print_lines,
    progress_on_stderr,
    report_width,
    say,
    say_rejected,
)
from bandit_tui.kit.text import Span, line
from bandit_tui.storage.archive import is_zip
from bandit_tui.storage.disclosure import disclose, disclosure_of
from bandit_tui.storage.hand_ins import class_sessions, holds_many
from bandit_tui.storage.history import History, Rejected, read_history
from bandit_tui.storage.moving import add_to_the_sessions_folder, is_someone_elses, read_for_moving, zip_of
from bandit_tui.storage.reader import first_difference, which_seed
from bandit_tui.storage.session import Session

_DIFFERS = 1
_sessions_argument = click.argument("names", metavar="[SESSION]...", nargs=-1, type=click.Path(readable=False))


@click.command()
@json_option
@new_file_option("--pack", "Write all your games to this new zip, to move them to another device.", metavar="ZIP")
@click.option(
    "--unpack",
    type=click.Path(path_type=Path, readable=False),
    metavar="ZIP",
    help="Add your own games from such a zip. They count for your rating.",
)
def sessions(as_json: bool, pack: Path | None, unpack: Path | None) -> None:
    """List your past games, newest first, and your rating."""
    if unpack:
        _unpack(unpack)
    history = read_history()
    if pack:
        _pack(history, pack)
    career = career_of(history)
    if (pack or unpack) and not as_json:
        print_lines([standing_line(career)] if career.rating else [])
        return
    if as_json:
        print_json(asdict(history) | _standing(career))
        return
    with progress_on_stderr("Judging") as progress:
        verdicts = latest_verdicts(history.sessions, progress)
    print_lines(history_text(history, verdicts, report_width()))
    if standing := standing_line(career):
        print_lines([standing])
    for entry in history.rejected:
        say(f"Damaged: {entry.file}: {entry.reason}")


def _pack(history: History, path: Path) -> None:
    if not is_zip(path):
        raise FileError(path, "the name must end in .zip")
    say_rejected(history.rejected)
    if not history.sessions:
        raise BanditError("you have no games to pack")
    save_file(path, [zip_of(read_for_moving(Path(game.file)) for game in history.sessions)])


def _unpack(path: Path) -> None:
    stored = read_history().sessions
    rated_before = {game.file for game in stored if game.rated and game.result}
    outcomes: Counter[str] = Counter()
    rejected = []
    for read, _ in class_sessions([path]):
        if isinstance(read, Rejected):
            rejected.append(read)
        elif is_someone_elses(read):
            outcomes["someone else's"] += 1
        elif difference := first_difference(read):
            rejected.append(Rejected.of(str(read.path), difference))
        elif added := add_to_the_sessions_folder(read, stored):
            stored.append(added)
            outcomes["added"] += 1
        else:
            outcomes["here already"] += 1
    say_rejected(rejected)
    if not outcomes:
        raise FileError(path, "there is no game in it")
    left_out = [f"Left out as {why}: {games:,}." for why, games in outcomes.items() if why != "added"]
    say(" ".join([f"Added {counted(outcomes['added'], 'game')}.", *left_out]))
    for game in read_history().sessions:
        if game.file in rated_before and not game.rated:
            say(f"Your game {game.id} is no longer rated: an added game on the same machines was finished first.")


def _standing(career: Career) -> dict[str, object]:
    rating = career.rating
    return {
        "rating": rating and rating.value,
        "rating_standard_error": rating and rating.standard_error,
        "rated_games": career.rated_games,
        "streak": career.streak,
    }


@click.command()
@_sessions_argument
def verify(names: tuple[str, ...]) -> int:
    """Check sessions against what their seeds deal.

    It also takes folders and zips. Exits with 1 if a machine, a loss or a rival's pull differs, and with 2 if a file
    cannot be read.
    """
    codes = []
    for name in names or (None,):
        try:
            codes += [_verify_one(read) for read in _read(name, any_losses=True)]
        except BanditError as error:
            say(f"Error: {error}")
            codes.append(BAD_INPUT)
    return max(codes)


def _is_a_class(name: str | None) -> bool:
    return bool(name and holds_many(Path(name)))


def _read(name: str | None, any_losses: bool = False) -> Iterator[Session | Rejected]:
    """Yield the one session with this name, or every file of a folder or a zip."""
    if not _is_a_class(name):
        yield open_session(name, any_losses)
        return
    read = None
    for read, _ in class_sessions([Path(str(name))], any_losses):
        yield read
    if read is None:
        raise BanditError(f"there are no files in {name}")


def _verify_one(read: Session | Rejected) -> int:
    if isinstance(read, Rejected):
        say(f"Error: {read.file}: {read.reason}")
        return BAD_INPUT
    if difference := first_difference(read):
        print_lines([line(f"{read.path}: ", Span(difference, "bad"))])
        return _DIFFERS
    played = counted(sum(table.game.played for table in read.tables), "round")
    matches = f"ok, {played} as {which_seed(read.game, disclosure_of(read))} deals them"
    if read.header.set:
        matches = f"ok, {played} at {counted(len(read.tables), 'table')}, as their seeds deal them"
    print_lines([line(f"{read.path}: ", Span(matches, "good"))])
    return 0


@click.command()
@_sessions_argument
@spreadsheet_options
@reveal_option
def export(names: tuple[str, ...], output: Path | None, excel: bool, reveal: bool) -> None:
    """Write sessions as tidy CSV: a row per round and player.

    It also takes folders and zips, and then adds the column `file`.
    """
    to_a_person = output is None and sys.stdout.isatty()
    all_read = [read for name in names or (None,) for read in _read(name)]
    say_rejected([read for read in all_read if isinstance(read, Rejected)])
    sessions = [read for read in all_read if isinstance(read, Session)]
    if not sessions:
        raise BanditError(f"there is no session in {names[0]}")
    if reveal and len(sessions) == 1:
        sessions[0].require_help_allowed()
    games = [(table, disclose(table, reveal)) for session in sessions for table in session.tables]
    for session, allowed in games:
        if not allowed.means and session in sessions:
            remedy = "A rated game stays hidden until it ends" if session.refuses_help else "--reveal fills it in"
            say(f"Note: {session.path} is not finished, so what its player cannot see is left empty. {remedy}.")
    with progress_on_stderr("Exporting", shown=not to_a_person) as progress:
        send_csv(tidy_lines(games, excel, progress, with_files=any(map(_is_a_class, names))), output, excel)
