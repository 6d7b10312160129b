"""The `host` command, which serves a class its games."""

import asyncio
import socket
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.command import command_text
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Show
from bandit_tui.core.text import counted
from bandit_tui.features.classroom.command import plot_debrief
from bandit_tui.features.classroom.host.address import invitation_to, listen
from bandit_tui.features.classroom.model.debrief import CLASS_ROUNDS, make_debrief
from bandit_tui.features.classroom.model.record import ClassGame, end_path
from bandit_tui.features.classroom.model.room import Invitation, Room
from bandit_tui.kit.cli.files import plot_option, require_extra
from bandit_tui.kit.cli.launch import has_terminal
from bandit_tui.kit.cli.options import WHOLE_NUMBER, game_options, no_hints_option, read_game, show_option
from bandit_tui.kit.cli.output import say
from bandit_tui.kit.cli.process import SIGNALLED, handling
from bandit_tui.kit.ui import terminal
from bandit_tui.storage.scenarios import load_scenario
from bandit_tui.storage.session import Aids


@click.command()
@game_options
@show_option("blind")
@no_hints_option
@click.option(
    "--folder",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="Where to save the games.  [default: class-DATE]",
)
@click.option("--bind", default="127.0.0.1", show_default=True, metavar="IP", help="0.0.0.0 lets other computers in.")
@click.option("--port", type=WHOLE_NUMBER, default=8000, show_default=True, metavar="P", help="0 takes any free port.")
@click.option("--seats", type=WHOLE_NUMBER, default=60, show_default=True, metavar="N", help="Most students.")
@click.option("--code", metavar="TEXT", help="What students type to join.  [default: six random digits]")
@plot_option
def host(
    show: Show | None,
    no_hints: bool,
    folder: Path | None,
    bind: str,
    port: int,
    seats: int,
    code: str | None,
    plot: Path | None,
    **options: Any,
) -> int:
    """Let a class play in browsers, and debrief it.

    Without game options, each student plays 40 blind rounds against UCB, on a secret seed of their own.
    """
    require_extra("web", "textual_serve", needed_by="host")
    game = _class_game(options, show, no_hints)
    folder = folder or Path(f"class-{clock.now().astimezone():%Y-%m-%d}")
    with listen(bind, port) as listener, closing(Room(folder, game, code, seats)) as room:
        exit_code = asyncio.run(_serve(room, listener))
    say(f"{counted(len(room.record.seats), 'student')} joined. Their games are in {folder}")
    say(f"  {command_text(['bandit-tui', 'debrief', str(folder)])}")
    if plot:
        plot_debrief(plot, make_debrief([folder]))
    return exit_code


def _class_game(options: dict[str, Any], show: Show | None, no_hints: bool) -> ClassGame:
    scenario = None if options["scenario"] is None else load_scenario(options["scenario"])
    if options["rounds"] is None and (scenario is None or scenario.rounds is None):
        options = options | {"rounds": CLASS_ROUNDS}
    resolved = read_game(options, default_seed=0)
    shares_seed = options["seed"] is not None or resolved.scenario.seed is not None or resolved.settings.seed != 0
    settings = resolved.settings
    if settings.listed and not shares_seed:
        settings = replace(settings, shuffle=True)
    show = show or resolved.scenario.show or "blind"
    if show == "all":
        raise BanditError("a class cannot play with the means in view; give --show blind or --show open")
    return ClassGame(settings, shares_seed, show, Aids(no_hints=no_hints, lesson=resolved.lesson))


async def _serve(room: Room, listener: socket.socket) -> int:
    from bandit_tui.features.classroom.host.server import serving
    from bandit_tui.features.classroom.screens import HostApp

    invitation = invitation_to(listener, room.record.code)
    async with serving(room, listener):
        if has_terminal():
            return await terminal.run_in_loop(HostApp(room, invitation))
        return await _until_a_signal(invitation, room)


def _announce(invitation: Invitation, room: Room) -> None:
    print(f"Open {' or '.join(invitation.urls)} and type the code {invitation.code}", flush=True)
    say(invitation.reach)
    if room.has_ended:
        say(f"Play has ended in {room.folder}, so no one can join. For a new class, give another --folder.")
    else:
        say(f"To end play, create the file {end_path(room.folder)}. Ctrl+C stops the host.")


async def _until_a_signal(invitation: Invitation, room: Room) -> int:
    """Serve until a signal stops the host, and return the exit code."""
    loop = asyncio.get_running_loop()
    stopped: asyncio.Future[int] = loop.create_future()

    def stop(number: int) -> None:
        if not stopped.done():
            stopped.set_result(SIGNALLED + number)

    with handling(["SIGINT", "SIGTERM", "SIGHUP"], lambda number, _: loop.call_soon_threadsafe(stop, number)):
        _announce(invitation, room)
        return await stopped
