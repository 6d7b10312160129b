"""`verify`, `standings` and `export`: working with other people's sessions."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from bandit_tui.analysis.classroom.standings import make_standings
from bandit_tui.cli.options import at_most_one, csv_option, json_option, open_session
from bandit_tui.cli.output import print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import counted
from bandit_tui.render.export import tidy_rows, write_csv
from bandit_tui.render.lines import Span, line
from bandit_tui.render.standings import standings_rows, standings_text
from bandit_tui.storage.files import FileError, os_cause, refuse_existing
from bandit_tui.storage.verify import first_difference

_sessions_argument = click.argument("names", metavar="[SESSION]...", nargs=-1, type=click.Path(readable=False))


@click.command()
@_sessions_argument
def verify(names: tuple[str, ...]) -> int:
    """Check sessions against what their seeds deal.

    Exits with 1 if a machine, a loss or a rival's pull differs, and with 2 if a file cannot be read.
    """
    code = 0
    for name in names or (None,):
        try:
            session = open_session(name, any_losses=True)
        except BanditError as error:
            say(f"Error: {error}")
            code = 2
            continue
        difference = first_difference(session.game)
        matches = f"ok, {counted(session.game.played, 'round')} as seed {session.game.settings.seed} deals them"
        print_lines([line(f"{session.path}: ", Span(difference or matches, "bad" if difference else "good"))])
        code = max(code, difference is not None)
    return int(code)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@json_option
@csv_option
def standings(paths: tuple[Path, ...], as_json: bool, as_csv: bool) -> None:
    """Verify a class's files and folders, and rank the players."""
    at_most_one(json=as_json, csv=as_csv)
    if not any(map(os.path.lexists, paths)):
        raise FileError(paths[0], "no such file or folder")
    with progress_on_stderr("Verifying") as progress:
        found = make_standings(paths, progress)
    if not found.games and not found.rejected:
        raise BanditError(f"there are no files in {paths[0]}")
    if as_json:
        print_json(found)
    elif as_csv:
        write_csv(standings_rows(found), sys.stdout)
        for entry in found.rejected:
            say(f"Rejected: {entry.file}: {entry.reason}")
    else:
        print_lines(standings_text(found, report_width()))


@click.command()
@_sessions_argument
@click.option(
    "--output", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Write to this new file."
)
def export(names: tuple[str, ...], output: Path | None) -> None:
    """Write sessions as tidy CSV: a row per round and player."""
    if output:
        refuse_existing(output)
    rows = tidy_rows([open_session(name) for name in names or (None,)])
    if output is None:
        write_csv(rows, sys.stdout)
        return
    try:
        file = output.open("x", encoding="utf-8", newline="")
        try:
            with file:
                write_csv(rows, file)
        except BaseException:
            with suppress(OSError):
                output.unlink()  # half a table would pass for a whole one
            raise
    except OSError as error:
        raise FileError(output, f"cannot be written: {os_cause(error)}") from None
    say(f"Wrote {output}")
