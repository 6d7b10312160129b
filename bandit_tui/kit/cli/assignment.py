"""The --assignment option. It stands apart from the others, so that a game starts without the reader of assignments."""

from pathlib import Path

import click

from bandit_tui.storage.assignments import NO_ASSIGNMENT, read_assignment

assignment_option = click.option(
    "--assignment",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    callback=lambda _context, _option, path: NO_ASSIGNMENT if path is None else read_assignment(path),
    help="Take a course's method names and given modules from this assignment.",
)
