"""The options that write a new file: `--output`, `--plot` and the like. Each is checked before any work is done."""

import importlib
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import click

from bandit_tui.core.command import command_text
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.kit.cli.options import Command
from bandit_tui.kit.cli.output import say
from bandit_tui.kit.cli.process import exit_at_once_on_ctrl_c, tidy_up_when_terminated
from bandit_tui.kit.figure import Figure
from bandit_tui.storage.files import check_can_create, write_new_file

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 in a local encoding
_FORMATS = ("png", "svg", "pdf")


def new_file_option(
    name: str, meaning: str, check: Callable[[Path], None] = check_can_create, metavar: str = "FILE"
) -> Callable[[Command], Command]:
    def checked(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and not context.resilient_parsing:
            check(path)
            _claim(path, name, context)
        return path

    path_type = click.Path(path_type=Path, readable=False)
    return click.option(name, type=path_type, metavar=metavar, callback=checked, help=meaning)


def _claim(path: Path, option: str, context: click.Context) -> None:
    """Refuse a file that another option writes too, which would otherwise fail only after all the work."""
    claims = context.meta.setdefault("new files", {})
    first = claims.setdefault(str(path.resolve()).casefold(), option)  # on macOS and Windows, case makes no other file
    if first != option:
        raise FileError(path, f"{first} and {option} each need a file of their own")


def save_file(path: Path, pieces: Iterable[bytes]) -> None:
    with tidy_up_when_terminated():
        write_new_file(path, pieces)
    say(f"Wrote {path}")


def spreadsheet_options(command: Command) -> Command:
    """Add `--output` and `--excel` to a command. Either of them asks for CSV."""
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


def plot_option(command: Command) -> Command:
    """Add `--plot` to a command, which then gets `plot`, a path or None."""
    return new_file_option("--plot", "Draw the chart in this new .png, .svg or .pdf file.", _check_plot_path)(command)


def save_plot(path: Path, figures: Sequence[Figure], caption: str) -> None:
    """Draw the figures into a new image file, above a caption that gives the setup in sentences."""
    from bandit_tui.kit.image.page import image_of

    save_file(path, [image_of(figures, caption, _format_of(path))])


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _check_plot_path(path: Path) -> None:
    if _format_of(path) not in _FORMATS:
        raise FileError(path, "the name of a plot must end in .png, .svg or .pdf, which chooses its format")
    check_can_create(path)
    require_extra("plots", ["matplotlib"], needed_by="--plot")


def require_extra(extra: str, modules: Sequence[str], needed_by: str) -> None:
    """Refuse to go on without an extra's modules, and say how each of the usual tools installs them."""
    try:
        with exit_at_once_on_ctrl_c():
            for module in modules:
                importlib.import_module(module)
    except ImportError as error:
        with_pip = command_text([sys.executable, "-m", "pip", "install", *modules])
        with_pipx = command_text(["pipx", "inject", "bandit-tui", *modules])
        with_uv = command_text(["uv", "pip", "install", "--python", sys.executable, *modules])
        raise BanditError(
            f"{needed_by} needs {' and '.join(modules)}, from the {extra} extra ({error}). "
            f"If pip installed bandit-tui, run `{with_pip}`. With pipx, run `{with_pipx}`. "
            f'With uv, run `{with_uv}`, or `uv tool install ".[{extra}]"` in your clone, which lasts through upgrades'
        ) from None
