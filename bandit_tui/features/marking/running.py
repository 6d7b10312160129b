"""What `mark` and `tournament` share: their options for running students' code, and getting ready to run it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.runs.runner import most_workers
from bandit_tui.core.text import counted
from bandit_tui.features.marking.confinement.probe import require_confinement
from bandit_tui.features.marking.model.hand_ins import find_submissions
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.referee.supervisor import Supervisor
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.options import Command
from bandit_tui.kit.cli.output import say
from bandit_tui.kit.cli.process import tidy_up_when_terminated
from bandit_tui.storage.assignments import Assignment


def running_options(command: Command) -> Command:
    timeout = click.option(
        "--timeout",
        type=options.NUMBER,
        default=60,
        show_default=True,
        metavar="S",
        help="Seconds for all the games of one policy.",
    )
    trust = click.option("--trust", is_flag=True, help="Run the files unconfined, with your own rights.")
    return timeout(trust(options.jobs_option(command)))


def supervisor_for(timeout: float, trust: bool, jobs: int | None) -> Supervisor:
    """Check the options and, unless the code is trusted, that it can be confined."""
    limits.check_positive("--timeout", timeout)
    supervisor = Supervisor(timeout, confined=not trust, at_once=most_workers(jobs))
    if trust:
        say("With --trust, the files run with your own rights.")
    else:
        require_confinement()
    return supervisor


@contextmanager
def submissions_in(
    paths: Sequence[Path], assignment: Assignment, seed: int, one_student: bool = False
) -> Iterator[list[Submission]]:
    """Give one submission for each student, and say which files are nobody's. Zips stay unpacked inside the block."""
    with tidy_up_when_terminated(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = find_submissions(paths, Path(scratch), assignment.interface, assignment.given, one_student)
        if found.shared:
            say(f"Given to the files that use them, since they hold no policy: {', '.join(found.shared)}")
        if found.ignored:
            say(f"Left out, since they are no student's: {', '.join(found.ignored)}")
        if not found.submissions:
            raise BanditError(f"there are no Python files in {paths[0]}")
        say(f"Playing {counted(len(found.submissions), 'submission')} with --seed {seed}.")
        yield found.submissions
