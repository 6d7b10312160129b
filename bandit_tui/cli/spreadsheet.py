"""The options of every CSV report, and where they send it."""

import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import click

from bandit_tui.cli.new_file import new_file_option, save_file

Command = TypeVar("Command", bound=Callable[..., Any])

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 in a local encoding


def spreadsheet_options(command: Command) -> Command:
    """`--output` and `--excel`. Either of them asks for CSV."""
    output = new_file_option("--output", "Write CSV to this new file.")
    excel = click.option("--excel", is_flag=True, help="Write CSV for Excel: a byte-order mark, and no -Inf.")
    return output(excel(command))


def send_csv(lines: Iterable[str], output: Path | None, excel: bool) -> None:
    """Write CSV to a new file, or else to stdout. `excel` asks for a byte-order mark wherever it goes."""
    if excel:
        lines = chain([_BYTE_ORDER_MARK], lines)
    if output is None:
        sys.stdout.writelines(lines)
    elif excel:
        save_file(output, (line.encode() for line in lines))
    else:
        save_file(output, _marked_unless_ascii(lines, output.parent))


def _marked_unless_ascii(lines: Iterable[str], folder: Path) -> Iterator[bytes]:
    """Yield the lines as UTF-8, after a byte-order mark if any of them needs one."""
    is_ascii = True
    with tempfile.TemporaryFile(dir=folder) as held_back:  # an export may not fit in memory
        for line in lines:
            is_ascii = is_ascii and line.isascii()
            held_back.write(line.encode())
        if not is_ascii:
            yield _BYTE_ORDER_MARK.encode()
        held_back.seek(0)
        yield from held_back
