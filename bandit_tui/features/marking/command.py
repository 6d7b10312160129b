"""The commands `mark` and `tournament`, which both find a class's hand-ins and run them confined."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import msgspec
import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.rated import secret_seed
from bandit_tui.core.runs.runner import most_workers, play_policies
from bandit_tui.core.text import counted, first_few
from bandit_tui.features.marking.confinement.probe import require_confinement
from bandit_tui.features.marking.marker import Marker, entries_of
from bandit_tui.features.marking.model.gradebook import Gradebook, read_site_gradebook
from bandit_tui.features.marking.model.hand_ins import find_submissions
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.model.tournament import Played, Undecided, rank_policies
from bandit_tui.features.marking.referee.games import Contest
from bandit_tui.features.marking.referee.sitting import Sitting, Supervisor
from bandit_tui.features.marking.views import (
    feedback_files,
    gradebook_rows,
    gradebook_text,
    gradescope_results,
    to_look_at,
    tournament_figure,
    tournament_rows,
    tournament_text,
)
from bandit_tui.kit.captions import machines_sentence, runs_sentence
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.assignment import assignment_option
from bandit_tui.kit.cli.files import new_file_option, plot_option, save_file, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import Command, load_policies, say_finding
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.kit.cli.process import tidy_up_when_terminated
from bandit_tui.kit.tables import csv_lines
from bandit_tui.kit.text import plain
from bandit_tui.storage.assignments import DEFAULT_RUNS, Assignment, read_assignment
from bandit_tui.storage.files import write_new_file, writing_to
from bandit_tui.storage.history import Rejected


def _running_options(command: Command) -> Command:
    timeout = click.option(
        "--timeout",
        type=options.NUMBER,
        default=60,
        show_default=True,
        metavar="S",
        help="Seconds of processor time for the runs of one policy.",
    )
    trust = click.option("--trust", is_flag=True, help="Run the files unconfined, with your own rights.")
    return timeout(trust(options.jobs_option(command)))


def _supervisor_for(timeout: float, trust: bool, jobs: int | None) -> Supervisor:
    """Check the options and, unless the code is trusted, that it can be confined."""
    limits.check_positive("--timeout", timeout)
    supervisor = Supervisor(timeout, confined=not trust, at_once=most_workers(jobs))
    if trust:
        say("With --trust, the files run with your own rights.")
    else:
        require_confinement()
    return supervisor


@contextmanager
def _submissions_in(
    paths: Sequence[Path], assignment: Assignment, seed: int, one_student: bool = False
) -> Iterator[list[Submission]]:
    """Give one submission for each student, and say which files are nobody's. Zips stay unpacked inside the block."""
    with tidy_up_when_terminated(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = find_submissions(paths, Path(scratch), assignment, one_student)
        if found.shared:
            say(f"Given to the files that use them, since they hold no policy: {', '.join(found.shared)}")
        if found.ignored:
            say(f"Left out, since they are no student's: {', '.join(found.ignored)}")
        if not found.submissions:
            raise BanditError(f"there are no Python files in {paths[0]}")
        say(f"Playing {counted(len(found.submissions), 'submission')} with --seed {seed}.")
        yield found.submissions


@click.command()
@click.argument("assignment_file", metavar="ASSIGNMENT", type=click.Path(path_type=Path, readable=False))
@options.paths_argument
@click.option(
    "--seed", type=options.WHOLE_NUMBER, metavar="S", help="The first game's seed.  [default: too large to guess]"
)
@_running_options
@options.json_option
@click.option(
    "--gradebook",
    type=click.Path(path_type=Path, readable=False),
    metavar="EXPORT",
    help="Canvas's gradebook or Moodle's grading worksheet, to be filled in and written to --output.",
)
@new_file_option("--output", "Write the marks to this new CSV file, or to a .json file for Gradescope.")
@new_file_option("--feedback", "Write a file for each student in this new folder.", metavar="DIR")
def mark(
    assignment_file: Path,
    paths: tuple[Path, ...],
    seed: int | None,
    timeout: float,
    trust: bool,
    jobs: int | None,
    as_json: bool,
    gradebook: Path | None,
    output: Path | None,
    feedback: Path | None,
) -> None:
    """Give points and feedback for students' policies.

    ASSIGNMENT is a TOML file of tasks. Give a course site's zip, a folder, or your own file to check it.
    The code is confined: it cannot reach your files or the network.
    """
    options.at_most_one(json=as_json, output=output)
    seed = secret_seed() if seed is None else seed
    assignment = read_assignment(assignment_file, seed)
    if not assignment.tasks:
        raise FileError(assignment_file, "it has no [[tasks]]")
    is_for_gradescope = output is not None and output.suffix.lower() == ".json"
    if gradebook and (output is None or is_for_gradescope):
        raise BanditError("--gradebook is never changed itself, so give --output a new .csv file for its copy")
    export = read_site_gradebook(gradebook, assignment.title) if gradebook else None
    supervisor = _supervisor_for(timeout, trust, jobs)
    marker = Marker(assignment)
    with _submissions_in(paths, assignment, seed, one_student=is_for_gradescope) as submissions:
        if is_for_gradescope and len(submissions) > 1:
            raise BanditError("Gradescope's file is for one student. For a class, give --output a .csv file")
        if export and not any(map(export.row_of, submissions)):
            raise BanditError(
                f"nobody who handed in has a row in {gradebook}. "
                f"Give this assignment's download from {export.site}, under the names that {export.site} gave it"
            )
        with progress_on_stderr("Marking") as progress:
            students = supervisor.for_each(marker.mark, submissions, progress)
    book = Gradebook(assignment.title, seed, sum(task.points for task in assignment.tasks), students)

    if as_json:
        print_json(book)
    elif output is None:
        print_lines(gradebook_text(book, report_width()))
    elif is_for_gradescope:
        save_file(output, [msgspec.json.encode(gradescope_results(book))])
    elif export:
        rows, remarks = export.filled_in(book, submissions)
        # Canvas's importer does not take a byte-order mark off the first heading.
        save_file(output, ["".join(csv_lines(rows)).encode("utf-8" if export.site == "Canvas" else "utf-8-sig")])
        for remark in remarks:
            say(remark)
    else:
        send_csv(csv_lines(gradebook_rows(book)), output, excel=False)
    if feedback:
        _write_feedback(book, feedback)
    if as_json or output:
        for row in to_look_at(book, report_width()):
            say(plain(row))


def _write_feedback(book: Gradebook, folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir()
    for name, text in feedback_files(book).items():
        write_new_file(folder / name, [text.encode()])
    say(f"Wrote {counted(len(book.students), 'feedback file')} to {folder}")


@click.command()
@options.paths_argument
@options.simulated_game_options
@options.policies_option
@options.runs_option(DEFAULT_RUNS)
@assignment_option
@_running_options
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
    if game["shuffle"] is False:
        raise BanditError(
            "leave out --no-shuffle: a tournament always shuffles, or an entry could guess the best place"
        )
    contest = Contest.of(options.read_game(game, limits.SIMULATION).settings, runs)
    settings = contest.settings
    baselines = load_policies(specs, settings, assignment)
    supervisor = _supervisor_for(timeout, trust, jobs)
    with _submissions_in(paths, assignment, settings.seed) as submissions:
        their_runs = play_policies(settings, baselines, contest.games.seeds, jobs, tell=say_finding)
        played = [Played(None, one.spec, each.pseudo_regret) for one, each in zip(baselines, their_runs, strict=True)]
        with progress_on_stderr("Playing") as progress:
            outcomes = supervisor.for_each(partial(_play, assignment, contest), submissions, progress)
    played += [each for each in outcomes if isinstance(each, Played)]
    unranked = sorted((each for each in outcomes if isinstance(each, Rejected)), key=lambda each: each.file)
    found = rank_policies(contest.games.seeds, played, unranked)
    if plot:
        caption = f"{machines_sentence(settings)} {runs_sentence(settings, runs, baselines)}"
        save_plot(plot, [tournament_figure(found)], caption)
    if as_json:
        print_json(found)
    elif as_csv:
        send_csv(csv_lines(tournament_rows(found)), output, excel)
    else:
        print_lines(tournament_text(found, settings, report_width()))


def _play(assignment: Assignment, contest: Contest, submission: Submission, sitting: Sitting) -> Played | Rejected:
    """Play one student's policy. If several files may be meant, they must all play alike."""
    try:
        entries = entries_of(submission, assignment, assignment.tasks[-1].class_name if assignment.tasks else None)
    except BanditError as error:
        return Undecided.of(submission.shown_as, "; ".join([str(error), *submission.notes]))
    played, *others = [sitting.play(entry, contest) for entry in entries]
    if any(other.regrets != played.regrets for other in others):
        files = first_few([entry.file for entry in entries])
        reason = f"it cannot be told which file is meant, and they play differently ({files})"
        return Undecided.of(submission.shown_as, "; ".join([reason, *submission.notes]))
    if played.error:
        reason = " ".join([*played.doubts, "; ".join([str(played.error), *submission.notes])])
        return (Rejected if played.is_at_fault else Undecided).of(entries[0].shown_as, reason)
    notes = (*submission.notes, *played.doubts)
    return Played(entries[0].shown_as, played.policy, np.array(played.regrets), notes)
