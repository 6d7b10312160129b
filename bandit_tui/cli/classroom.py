"""`verify`, `standings` and `export`: working with other people's sessions."""

import os
import sys
from pathlib import Path

import click

from bandit_tui.analysis.classroom.standings import make_standings
from bandit_tui.cli.options import at_most_one, csv_option, json_option
from bandit_tui.cli.output import BAD_INPUT, print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.cli.spreadsheet import send_csv, spreadsheet_options
from bandit_tui.cli.stored import before_revealing, open_session, reveal_option
from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import counted
from bandit_tui.render.csv_text import csv_lines
from bandit_tui.render.export import tidy_lines
from bandit_tui.render.lines import Span, line
from bandit_tui.render.standings import standings_rows, standings_text
from bandit_tui.storage.files import FileError
from bandit_tui.storage.verify import first_difference

_DIFFERS = 1

_sessions_argument = click.argument("names", metavar="[SESSION]...", nargs=-1, type=click.Path(readable=False))


@click.command()
@_sessions_argument
def verify(names: tuple[str, ...]) -> int:
    """Check sessions against what their seeds deal.

    Exits with 1 if a machine, a loss or a rival's pull differs, and with 2 if a file cannot be read.
    """
    return max([_verify_one(name) for name in names or (None,)])


def _verify_one(name: str | None) -> int:
    try:
        session = open_session(name, any_losses=True)
    except BanditError as error:
        say(f"Error: {error}")
        return BAD_INPUT
    game = session.game
    if difference := first_difference(game):
        print_lines([line(f"{session.path}: ", Span(difference, "bad"))])
        return _DIFFERS
    matches = f"ok, {counted(game.played, 'round')} as seed {game.settings.seed} deals them"
    print_lines([line(f"{session.path}: ", Span(matches, "good"))])
    return 0


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@json_option
@csv_option
@spreadsheet_options
def standings(paths: tuple[Path, ...], as_json: bool, as_csv: bool, output: Path | None, excel: bool) -> None:
    """Verify a class's files and folders, and rank the players."""
    as_csv = as_csv or excel or output is not None
    at_most_one(json=as_json, csv=as_csv)
    if not any(os.path.lexists(path) for path in paths):
        raise FileError(paths[0], "no such file or folder")
    with progress_on_stderr("Verifying") as progress:
        found = make_standings(paths, progress)
    if not found.games and not found.rejected:
        raise BanditError(f"there are no files in {paths[0]}")
    if as_json:
        print_json(found)
    elif as_csv:
        send_csv(csv_lines(standings_rows(found)), output, excel)
        for entry in found.rejected:
            say(f"Rejected: {entry.file}: {entry.reason}")
    else:
        print_lines(standings_text(found, report_width()))


@click.command()
@_sessions_argument
@spreadsheet_options
@reveal_option
def export(names: tuple[str, ...], output: Path | None, excel: bool, reveal: bool) -> None:
    """Write sessions as tidy CSV: a row per round and player."""
    to_a_person = output is None and sys.stdout.isatty()
    sessions = [open_session(name) for name in names or (None,)]
    for session in sessions:
        before_revealing(session, reveal, to_a_person, refuse_blind=False)
    with progress_on_stderr("Exporting", shown=not to_a_person) as progress:
        send_csv(tidy_lines(sessions, excel, progress), output, excel)
