"""The `tournament` command."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.runs.runner import most_workers, play_policies, seeds_from
from bandit_tui.core.text import counted
from bandit_tui.features.marking.model.tournament import (
    DEFAULT_RUNS,
    Played,
    Submission,
    Tournament,
    find_submissions,
    rank_policies,
)
from bandit_tui.features.marking.supervisor import Contest, mark_all
from bandit_tui.features.marking.views import tournament_figure, tournament_rows, tournament_text
from bandit_tui.kit.captions import runs_caption
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.files import plot_option, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import load_policies, say_finding
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.kit.cli.process import tidy_up_when_terminated
from bandit_tui.kit.tables import csv_lines
from bandit_tui.storage.history import Rejected

_NO_SANDBOX = "This is no sandbox: the files run with your rights."


@click.command()
@options.paths_argument
@options.game_options
@options.policies_option
@options.runs_option(DEFAULT_RUNS)
@click.option(
    "--timeout",
    type=options.NUMBER,
    default=60,
    show_default=True,
    metavar="S",
    help="Seconds for all of an entry's games.",
)
@options.jobs_option
@plot_option
@options.json_option
@options.csv_option
@spreadsheet_options
def tournament(
    paths: tuple[Path, ...],
    specs: tuple[str, ...],
    runs: int,
    timeout: float,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    excel: bool,
    **game: Any,
) -> None:
    """Mark a folder or a zip of students' policies.

    Each student has a file or a subfolder. Every entry plays the same seeds, as does each --policy, for comparison.

    This is no sandbox: the files run with your rights.
    """
    as_csv = as_csv or excel or output is not None
    options.at_most_one(json=as_json, csv=as_csv)
    limits.check_positive("--timeout", timeout)
    settings = options.read_game(game, limits.SIMULATION).settings
    contest = Contest(settings, seeds_from(settings.seed, runs), timeout)
    found = _hold_tournament(contest, paths, specs, jobs)
    if plot:
        save_plot(plot, [tournament_figure(found)], runs_caption(settings, runs))
    if as_json:
        print_json(found)
    elif as_csv:
        send_csv(csv_lines(tournament_rows(found)), output, excel)
    else:
        print_lines(tournament_text(found, settings, report_width()))


def _hold_tournament(contest: Contest, paths: tuple[Path, ...], specs: tuple[str, ...], jobs: int | None) -> Tournament:
    baselines = load_policies(specs, contest.settings)
    at_once = most_workers(jobs)
    with tidy_up_when_terminated(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = find_submissions(paths, Path(scratch))
        if not found:
            raise BanditError(f"there are no Python files in {paths[0]}")
        submissions = [each for each in found if isinstance(each, Submission)]
        say(f"Running {counted(len(submissions), 'file')} with --seed {contest.seeds[0]}. {_NO_SANDBOX}")
        their_runs = play_policies(contest.settings, baselines, contest.seeds, jobs, tell=say_finding)
        played = [Played(None, one.spec, runs.pseudo_regret) for one, runs in zip(baselines, their_runs, strict=True)]
        with progress_on_stderr("Marking") as progress:
            outcomes = mark_all(submissions, contest, at_once, progress)

    failed = [each for each in found if isinstance(each, Rejected)]
    for submission, outcome in zip(submissions, outcomes, strict=True):
        if isinstance(outcome, Played):
            played.append(outcome)
        elif not submission.is_imported:
            failed.append(outcome)
    return rank_policies(contest.seeds, played, sorted(failed, key=lambda each: each.file))
