"""The `bandit-tui` command."""

import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from bandit_tui.cli.output import say
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.storage.files import os_cause

BAD_INPUT, INTERRUPTED = 2, 130

# Each command's module. Only the one that runs is imported, so a report does not wait for the app, or the reverse.
_MODULES = {
    **dict.fromkeys(("play", "resume"), "play"),
    **dict.fromkeys(("replay", "review", "sessions"), "review"),
    **dict.fromkeys(("verify", "standings", "export"), "classroom"),
    "simulate": "simulate",
    "tails": "tails",
}


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, it plays."""
        if not ctx.resilient_parsing:
            if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
                args = ["play", *args]
            elif not args[0].startswith("-") and args[0] not in _MODULES:
                raise unknown("command", args[0], _MODULES)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(importlib.import_module(f"bandit_tui.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="bandit-tui", prog_name="bandit-tui", message="%(prog)s %(version)s")
def commands() -> None:
    """Play slot machines against UCB, and learn exploration and exploitation.

    With no command it starts a game, and takes the options of `bandit-tui play`.
    """


def run(args: Sequence[str] | None = None) -> int:
    """Returns the exit code."""
    try:
        code = commands.main(args, prog_name="bandit-tui", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        say(f"Error: {error.format_message()}")
        return BAD_INPUT
    except BanditError as error:
        say(f"Error: {error}")
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        say("Stopped.")
        return INTERRUPTED
    except OSError as error:  # every file has its own message, so this is the output itself
        if not isinstance(error, BrokenPipeError):
            say(f"Error: cannot write the output: {os_cause(error)}")
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again at exit
        return BAD_INPUT
    return int(code or 0)
