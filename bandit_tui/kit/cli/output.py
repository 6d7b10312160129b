"""Prints results to stdout, and everything else to stderr."""

import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click
import msgspec
from rich.console import Console
from rich.text import Text

from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.text import duration, printable
from bandit_tui.kit.text import Line
from bandit_tui.storage.history import Rejected

# The terminal's own colours, which suit its background.
_STYLES = {
    "you": "cyan",
    "rival": "magenta",
    "good": "green",
    "bad": "red",
    "warn": "yellow",
    "gold": "yellow",
    "frame": "dim",
}
BAD_INPUT = 2  # the exit code
_BAR_DELAY = 0.3  # seconds before a progress bar appears
_BAR_WIDTH = 30
_SECONDS_TO_FIND_THE_PACE = 3


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Raise the error, where Rich would exit with 1, which here means a failed check."""
        raise BrokenPipeError


def say(message: str) -> None:
    with suppress(OSError):  # the terminal may have gone
        click.echo(printable(message), err=True)


def report_width() -> int:
    if not sys.stdout.isatty():
        return 80
    return min(max(shutil.get_terminal_size().columns, 60), 110)


def print_lines(lines: Iterable[Line]) -> None:
    console = _Console(soft_wrap=True, highlight=False)
    for line in lines:
        text = Text.assemble(*((printable(span.text), _style(span.style)) for span in line))
        text.rstrip()
        if console.is_terminal:
            console.print(text)
        else:
            print(text.plain)


def _style(style: str) -> str:
    return " ".join(_STYLES.get(name, name) for name in style.split())


def print_json(report: object) -> None:
    print(msgspec.json.encode(report).decode())


@contextmanager
def progress_on_stderr(label: str, shown: bool = True) -> Iterator[Progress]:
    """Show a progress bar for work that lasts, if stderr is a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield silent
        return
    started = time.monotonic()
    due = started + _BAR_DELAY
    drawn = 0

    def draw(share: float) -> None:
        nonlocal due, drawn
        if time.monotonic() > due:
            done = "━" * round(share * _BAR_WIDTH)
            bar = f"{label} {done.ljust(_BAR_WIDTH, '─')} {share:4.0%}{time_left(share, time.monotonic() - started)}"
            due = time.monotonic() + 0.1
            drawn = max(drawn, len(bar))
            click.echo(f"\r{bar.ljust(drawn)}", err=True, nl=False)

    try:
        yield draw
    finally:
        if drawn:
            click.echo(f"\r{' ' * drawn}\r", err=True, nl=False)


def time_left(share: float, seconds: float) -> str:
    """Say how long work will still take at the pace at which it has done this share, once that pace is known."""
    if share <= 0 or seconds < _SECONDS_TO_FIND_THE_PACE:
        return ""
    return f"  {duration(seconds * (1 - share) / share)} left"


def say_rejected(rejected: Sequence[Rejected]) -> None:
    for entry in rejected:
        say(f"Rejected: {entry.file}: {entry.reason}")
