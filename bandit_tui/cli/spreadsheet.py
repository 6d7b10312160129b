"""The options of every CSV report, and where they send it."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from bandit_tui.cli.output import say
from bandit_tui.cli.process import tidy_up_when_terminated
from bandit_tui.storage.new_file import check_can_create, write_new_file

Command = TypeVar("Command", bound=Callable[..., Any])

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 in a local encoding


def spreadsheet_options(command: Command) -> Command:
    """`--output` and `--excel`. Either of them asks for CSV."""
    output = click.option(
        "--output",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        callback=_checked_before_any_work,
        help="Write CSV to this new file.",
    )
    excel = click.option("--excel", is_flag=True, help="Write CSV that Excel opens correctly.")
    return output(excel(command))


def _checked_before_any_work(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        check_can_create(path)
    return path


def send_csv(lines: Iterable[str], output: Path | None, excel: bool) -> None:
    def pieces() -> Iterable[str]:
        if excel:
            yield _BYTE_ORDER_MARK
        yield from lines

    if output is None:
        sys.stdout.writelines(pieces())
        return
    with tidy_up_when_terminated():
        write_new_file(output, (piece.encode() for piece in pieces()))
    say(f"Wrote {output}")
