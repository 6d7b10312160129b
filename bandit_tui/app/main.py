"""The `bandit-tui` command."""

import errno
import gc
import importlib
import itertools
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from bandit_tui.core.errors import BanditError, os_cause, unknown
from bandit_tui.kit.cli.output import BAD_INPUT, say
from bandit_tui.kit.cli.process import exit_at_once_on_ctrl_c

if TYPE_CHECKING:
    from bandit_tui.kit.cli.launch import Launch

_INTERRUPTED = 130
_PIPE_CLOSED = 141

# Each command's module. Only the one that runs is imported, so a report does not wait for the app, or the reverse.
_GROUPS = {
    "For players and students": {
        "play": "game.play.command",
        "daily": "features.daily.command",
        "learn": "features.course.command",
        "tails": "features.lab.command",
        "proof": "features.proof.command",
        "puzzles": "features.puzzles.command",
        "resume": "game.play.command",
        "review": "game.review.command",
        "replay": "game.review.command",
        "sessions": "features.history.command",
    },
    "For lecturers": {
        "host": "features.classroom.host_command",
        "link": "features.site.command",
        "debrief": "features.classroom.command",
        "standings": "features.classroom.command",
        "verify": "features.history.command",
        "mark": "features.marking.command",
        "tournament": "features.marking.command",
    },
    "For researchers": {
        "simulate": "features.simulate.command",
        "export": "features.history.command",
    },
}
_MODULES = {command: module for group in _GROUPS.values() for command, module in group.items()}


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            args = _with_a_command(args)
        with _closed_pipe_as_exit_code():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _closed_pipe_as_exit_code():
            return super().invoke(ctx)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, its_args = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_a_file_after_a_flag(command, its_args)
        return name, command, its_args

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, _MODULES))
        for heading, names in _GROUPS.items():
            rows = []
            for name in names:
                if command := self.get_command(ctx, name):
                    rows.append((name.ljust(longest), command.get_short_help_str(formatter.width)))
            with formatter.section(heading):
                formatter.write_dl(rows)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        with exit_at_once_on_ctrl_c():
            module = importlib.import_module(f"bandit_tui.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@contextmanager
def _closed_pipe_as_exit_code() -> Iterator[None]:
    """Click would make it 1, which here means a failed check."""
    try:
        yield
    except BrokenPipeError as error:
        raise click.exceptions.Exit(_output_failed(error)) from None


def _with_a_command(args: list[str]) -> list[str]:
    """Return the arguments with `play` in front if they name no command."""
    if not args:
        return ["play"]
    first = args[0]
    if first in (*_MODULES, "-h", "--help", "--version"):
        return args
    if first.startswith("-"):
        return ["play", *args]
    raise unknown("command", first, _MODULES, {"lab": "tails", "course": "learn"})


def _refuse_a_file_after_a_flag(command: click.Command, args: list[str]) -> None:
    """Say how to save a result where someone has typed `--csv out.csv`, which Click would take for an input."""
    flags = {spelling for parameter in command.params for spelling in parameter.opts}
    for flag, file in itertools.pairwise(args):
        ending = "." + flag.removeprefix("--")
        if flag in flags & {"--csv", "--json"} and file.lower().endswith(ending) and not os.path.lexists(file):
            way = "--output FILE" if flag == "--csv" else "--json > FILE"
            raise BanditError(f"{flag} prints the result, and takes no file name. To save it, write {way}")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="bandit-tui", prog_name="bandit-tui", message="%(prog)s %(version)s")
def commands() -> None:
    """Play slot machines against UCB, and learn exploration and exploitation.

    With no command it starts a game, and takes the options of `bandit-tui play`.
    """


def run(args: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    try:
        code = commands.main(args, prog_name="bandit-tui", standalone_mode=False)
        if not isinstance(code, int | None):
            code = _open_app(code)
        sys.stdout.flush()
    except click.ClickException as error:
        say(f"Error: {error.format_message()}")
        return BAD_INPUT
    except BanditError as error:
        say(f"Error: {error}")
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        say("Stopped.")
        return _INTERRUPTED
    except OSError as error:  # every file has its own message, so this is the output itself
        return _output_failed(error)
    return int(code or 0)


def _open_app(launch: "Launch") -> int:
    """Run the app until the person quits, and return the exit code."""
    with exit_at_once_on_ctrl_c():
        from bandit_tui.app.app import BanditApp  # a report does not wait for the app
        from bandit_tui.game.session.game_session import Player
        from bandit_tui.kit.cli.options import player_name
        from bandit_tui.kit.ui import terminal

    app = BanditApp(Player(player_name(launch.player), launch.saves), launch.opening)
    gc.freeze()  # the first collection would search all that is loaded, and hold up an early pull
    code = terminal.run(app)
    for message in app.exit_messages:
        say(message)
    if code == 0 and any(status.unsaved for status in app.games_left):
        return BAD_INPUT
    return code


def _output_failed(error: OSError) -> int:
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again at exit
    closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or closed_on_windows:
        return _PIPE_CLOSED
    say(f"Error: cannot write the output: {os_cause(error)}")
    return BAD_INPUT
