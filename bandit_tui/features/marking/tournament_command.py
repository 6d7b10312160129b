"""The `tournament` command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.rated import secret_seed
from bandit_tui.core.runs.runner import play_policies
from bandit_tui.features.marking.marker import entry_of
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.model.tournament import (
    Played,
    rank_policies,
)
from bandit_tui.features.marking.referee.games import Contest
from bandit_tui.features.marking.referee.supervisor import Supervisor
from bandit_tui.features.marking.running import running_options, submissions_in, supervisor_for
from bandit_tui.features.marking.views.tournament import tournament_figure, tournament_rows, tournament_text
from bandit_tui.kit.captions import runs_caption
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.assignment import assignment_option
from bandit_tui.kit.cli.files import plot_option, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import load_policies, say_finding
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width
from bandit_tui.kit.tables import csv_lines
from bandit_tui.storage.assignments import DEFAULT_RUNS, Assignment
from bandit_tui.storage.history import Rejected


@click.command()
@options.paths_argument
@options.simulated_game_options
@options.policies_option
@options.runs_option(DEFAULT_RUNS)
@assignment_option
@running_options
@plot_option
@options.json_option
@options.csv_option
@spreadsheet_options
def tournament(
    paths: tuple[Path, ...],
    specs: tuple[str, ...],
    runs: int,
    assignment: Assignment,
    timeout: float,
    trust: bool,
    jobs: int | None,
    plot: Path | None,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    excel: bool,
    **game: Any,
) -> None:
    """Rank a folder or a zip of students' policies.

    Every entry plays the same games, as does each --policy, for comparison. Without --seed, their seed is too large
    to guess. The code is confined: it cannot reach your files or the network.
    """
    as_csv = as_csv or excel or output is not None
    options.at_most_one(json=as_json, csv=as_csv)
    if game["seed"] is None:  # also where the scenario has one, which students may know
        game["seed"] = secret_seed()
    contest = Contest.of(options.read_game(game, limits.SIMULATION).settings, runs)
    settings = contest.settings
    baselines = load_policies(specs, settings, assignment)
    supervisor = supervisor_for(timeout, trust, jobs)
    with submissions_in(paths, assignment, settings.seed) as submissions:
        their_runs = play_policies(settings, baselines, contest.seeds, jobs, tell=say_finding)
        played = [Played(None, one.spec, each.pseudo_regret) for one, each in zip(baselines, their_runs, strict=True)]
        with progress_on_stderr("Playing") as progress:
            outcomes = supervisor.for_each(partial(_play, assignment, contest, supervisor), submissions, progress)
    played += [each for each in outcomes if isinstance(each, Played)]
    failed = sorted((each for each in outcomes if isinstance(each, Rejected)), key=lambda each: each.file)
    found = rank_policies(contest.seeds, played, failed)
    if plot:
        save_plot(plot, [tournament_figure(found)], runs_caption(settings, runs))
    if as_json:
        print_json(found)
    elif as_csv:
        send_csv(csv_lines(tournament_rows(found)), output, excel)
    else:
        print_lines(tournament_text(found, settings, report_width()))


def _play(
    assignment: Assignment, contest: Contest, supervisor: Supervisor, submission: Submission
) -> Played | Rejected:
    shown_as = submission.shown_as
    try:
        entry = entry_of(submission, assignment, assignment.tasks[-1].class_name if assignment.tasks else None)
        shown_as = submission.shown_files[entry.file]
        played = supervisor.play(entry, contest)
    except BanditError as error:
        return Rejected.of(shown_as, "; ".join([str(error), *submission.notes]))
    notes = (*submission.notes, played.note) if played.note else submission.notes
    return Played(shown_as, played.policy, played.pseudo_regret, notes)
