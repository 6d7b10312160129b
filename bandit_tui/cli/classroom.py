"""`verify`, `standings` and `export`: working with other people's sessions."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from bandit_tui.analysis.classroom.standings import make_standings
from bandit_tui.cli.options import at_most_one, choice_of, csv_option, json_option, paths_argument
from bandit_tui.cli.output import BAD_INPUT, print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.cli.spreadsheet import send_csv, spreadsheet_options
from bandit_tui.cli.stored import open_session, reveal_option
from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import counted
from bandit_tui.render.csv_text import csv_lines
from bandit_tui.render.export import tidy_lines
from bandit_tui.render.lines import Span, line
from bandit_tui.render.standings.data import standings_report, standings_rows
from bandit_tui.render.standings.report import standings_text
from bandit_tui.storage.class_sessions import class_sessions, holds_many
from bandit_tui.storage.disclosure import disclose, disclosure_of
from bandit_tui.storage.files import FileError
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.session import Session
from bandit_tui.storage.verify import first_difference, which_seed

_DIFFERS = 1

_sessions_argument = click.argument("names", metavar="[SESSION]...", nargs=-1, type=click.Path(readable=False))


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
    """One session, or at least one file of a folder or a zip."""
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
    game = read.game
    if difference := first_difference(read):
        print_lines([line(f"{read.path}: ", Span(difference, "bad"))])
        return _DIFFERS
    matches = f"ok, {counted(game.played, 'round')} as {which_seed(game, disclosure_of(read))} deals them"
    print_lines([line(f"{read.path}: ", Span(matches, "good"))])
    return 0


@click.command()
@paths_argument
@click.option("--pool", is_flag=True, help="Make one table of games that differ only in their seed.")
@click.option("--by", **choice_of("order", ("loss", "accuracy")), help="[default: loss; with --pool, accuracy]")
@reveal_option
@json_option
@csv_option
@spreadsheet_options
def standings(
    paths: tuple[Path, ...],
    pool: bool,
    by: str | None,
    reveal: bool,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    excel: bool,
) -> None:
    """Verify a class's files, folders and zips, and rank the players."""
    as_csv = as_csv or excel or output is not None
    at_most_one(json=as_json, csv=as_csv)
    require_some(paths)
    by_accuracy = by == "accuracy" or (pool and by is None)
    with progress_on_stderr("Verifying") as progress:
        found = make_standings(paths, pool, by_accuracy, reveal, progress)
    if not found.tables and not found.rejected:
        raise BanditError(f"there are no files in {paths[0]}")
    if by_accuracy and not all(table.by_accuracy for table in found.tables):
        say("Note: games that have no accuracy are ranked by their total.")
    if as_json:
        print_json(standings_report(found))
    elif as_csv:
        send_csv(csv_lines(standings_rows(found)), output, excel)
        say_rejected(found.rejected)
    else:
        print_lines(standings_text(found, report_width()))


def require_some(paths: Sequence[Path]) -> None:
    if not any(os.path.lexists(path) for path in paths):
        raise FileError(paths[0], "no such file or folder")


def say_rejected(rejected: Sequence[Rejected]) -> None:
    for entry in rejected:
        say(f"Rejected: {entry.file}: {entry.reason}")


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
    games = [(session, disclose(session, reveal)) for session in sessions]
    for session, allowed in games:
        if not allowed.means:
            remedy = "A rated game stays hidden until it ends" if session.refuses_help else "--reveal fills it in"
            say(f"Note: {session.path} is not finished, so what its player cannot see is left empty. {remedy}.")
    with progress_on_stderr("Exporting", shown=not to_a_person) as progress:
        send_csv(tidy_lines(games, excel, progress, with_files=any(map(_is_a_class, names))), output, excel)
