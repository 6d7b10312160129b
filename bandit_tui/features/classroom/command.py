"""The `standings` and `debrief` commands, which read a class's files."""

from pathlib import Path

import click

from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.model.debrief import Debrief, make_debrief
from bandit_tui.features.classroom.model.standings import make_standings
from bandit_tui.features.classroom.views.debrief import debrief_figures, debrief_text
from bandit_tui.features.classroom.views.standings import standings_report, standings_rows, standings_text
from bandit_tui.features.classroom.words import debrief_caption
from bandit_tui.game.review.command import reveal_option
from bandit_tui.kit.cli.files import plot_option, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.launch import has_terminal
from bandit_tui.kit.cli.options import at_most_one, choice_of, csv_option, json_option, paths_argument
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width, say, say_rejected
from bandit_tui.kit.tables import csv_lines
from bandit_tui.kit.ui import terminal


@click.command()
@paths_argument
@click.option("--pool", is_flag=True, help="Make one table of games that differ only in their seed.")
@click.option(
    "--by",
    **choice_of("order", ("loss", "accuracy")),
    help="What to rank by: accuracy means the score.  [default: loss; for a pool, accuracy]",
)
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
    by_accuracy = None if by is None else by == "accuracy"
    with progress_on_stderr("Verifying") as progress:
        found = make_standings(paths, pool, by_accuracy, reveal, progress)
    if not (found.tables or found.absent or found.rejected):
        raise BanditError(f"there are no files in {paths[0]}")
    if (by_accuracy or (pool and by is None)) and not all(table.by_accuracy for table in found.tables):
        say("Note: games that have no score are ranked by their total loss or reward.")
    if as_json:
        print_json(standings_report(found))
    elif as_csv:
        send_csv(csv_lines(standings_rows(found)), output, excel)
        say_rejected(found.rejected)
    else:
        print_lines(standings_text(found, report_width()))


@click.command()
@paths_argument
@plot_option
def debrief(paths: tuple[Path, ...], plot: Path | None) -> int:
    """Show a class what its games teach, on a projector.

    Give session files, folders or zips. Without a terminal, or with --plot, the views are printed.
    """
    with progress_on_stderr("Reading") as progress:
        found = make_debrief(paths, progress)
    say_rejected(found.rejected)
    if plot:
        plot_debrief(plot, found)
    elif has_terminal():
        from bandit_tui.features.classroom.screens.debrief import DebriefApp

        return terminal.run(DebriefApp(found))
    print_lines(debrief_text(found, report_width()))
    return 0


def plot_debrief(path: Path, found: Debrief) -> None:
    save_plot(path, debrief_figures(found), debrief_caption(found))
