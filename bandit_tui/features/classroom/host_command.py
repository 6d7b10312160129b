"""The `host` command, which serves a class its games."""

import asyncio
import socket
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bandit_tui.core.command import command_text
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Show
from bandit_tui.core.parsing import parse_url
from bandit_tui.core.text import counted, first_few
from bandit_tui.features.classroom.command import plot_debrief
from bandit_tui.features.classroom.host.address import invitation_to, listen
from bandit_tui.features.classroom.model.admission import RoomOptions, parse_deadline
from bandit_tui.features.classroom.model.debrief import debrief_of_sessions, make_debrief
from bandit_tui.features.classroom.model.folders import new_folder, recent_classes
from bandit_tui.features.classroom.model.record import MOST_SEATS, GameRequest, Seat, end_path, game_folder, read_room
from bandit_tui.features.classroom.model.room import Invitation, Room
from bandit_tui.features.classroom.model.roster import read_roster, write_links
from bandit_tui.features.classroom.words import deadline_sentence
from bandit_tui.kit.cli.files import plot_option, require_extra
from bandit_tui.kit.cli.launch import has_terminal
from bandit_tui.kit.cli.options import WHOLE_NUMBER, game_options, given_options, show_option
from bandit_tui.kit.cli.output import say
from bandit_tui.kit.cli.process import SIGNALLED, handling
from bandit_tui.kit.ui import terminal


@click.command()
@game_options
@show_option("blind")
@click.option(
    "--hints/--no-hints",
    default=None,
    help="Show UCB's advice too, or not even its indices.  [default: the indices, in an open game]",
)
@click.option(
    "--folder",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="Where to save the games.  [default: class-DATE, or a recent class that you choose]",
)
@click.option("--bind", default="127.0.0.1", show_default=True, metavar="IP", help="0.0.0.0 lets other computers in.")
@click.option("--port", type=WHOLE_NUMBER, default=8000, show_default=True, metavar="P", help="0 takes any free port.")
@click.option("--seats", type=WHOLE_NUMBER, default=MOST_SEATS, show_default=True, metavar="N", help="Most students.")
@click.option("--code", metavar="TEXT", help="What students type to join.  [default: six random digits]")
@click.option(
    "--roster",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="A course site's CSV. Each student in it gets a private link, in place of the code.",
)
@click.option("--until", metavar="TIME", help='When play ends, such as "2030-01-15 18:00".')
@click.option("--url", metavar="URL", help="The address that students open, if a proxy serves the host.")
@plot_option
def host(
    show: Show | None,
    hints: bool | None,
    folder: Path | None,
    bind: str,
    port: int,
    seats: int,
    code: str | None,
    roster: Path | None,
    until: str | None,
    url: str | None,
    plot: Path | None,
    **options: Any,
) -> int:
    """Let a class play in browsers, and debrief it.

    Without game options, the class plays a high-stakes set: the same tables, with true means of their own.
    With any, it plays one game, of 40 rounds unless you give --rounds.
    """
    require_extra("web", ["aiohttp", "segno"], needed_by="host")
    request = GameRequest(given_options(options), options["scenario"], show, hints)
    deadline = None if until is None else parse_deadline(until)
    public_url = None if url is None else parse_url(url)
    folder = folder or _choose_folder(roster, deadline)
    earlier = read_room(folder)
    enrolled = read_roster(roster, earlier.student_ids if earlier else ()) if roster else ()
    room_options = RoomOptions(code, seats, enrolled, deadline)
    with listen(bind, port) as listener, closing(Room(folder, request, room_options)) as room:
        invitation = invitation_to(listener, room.record.code, public_url)
        invitation = replace(invitation, notes=_notes_on(room, earlier.seats if earlier else ()))
        if room.record.has_roster:
            invitation = replace(invitation, links_file=write_links(folder, room.record.seats, invitation.urls[0]))
        for note in invitation.notes:
            say(note)
        exit_code = asyncio.run(_serve(room, listener, invitation))
    say(f"The class has {counted(len(room.record.seats), 'student')}. Their games are in {folder}")
    has_a_debrief = any(session.is_over for session in room.sessions)
    latest = game_folder(folder, room.record.game_number if has_a_debrief else max(room.record.game_number - 1, 1))
    if has_a_debrief or room.record.game_number > 1:
        say(f"  {command_text(['bandit-tui', 'debrief', str(latest)])}")
    if plot:
        plot_debrief(plot, debrief_of_sessions(room.sessions) if has_a_debrief else make_debrief([latest]))
    return exit_code


def _choose_folder(roster: Path | None, deadline: datetime | None) -> Path:
    """Return the folder of a new class, or of a recent one that goes on. Ask unless it is plain which is meant."""
    recent = recent_classes()
    if not recent:
        return new_folder()
    if roster and len(recent) == 1 and recent[0].is_hosted_again_by(roster, deadline):
        return recent[0].folder
    choices = {each.folder: f"to continue its class ({each.summary})" for each in recent}
    choices[new_folder()] = "to start a new class"
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        options = ", or ".join(f"--folder {folder} {purpose}" for folder, purpose in choices.items())
        raise BanditError(f"it is unclear which class is meant. Give {options}")
    for number, (folder, purpose) in enumerate(choices.items(), 1):
        say(f"{number}  {folder}, {purpose}")
    answer: int = click.prompt("Type the number of the class", type=click.IntRange(1, len(choices)), err=True)
    return list(choices)[answer - 1]


def _notes_on(room: Room, seats_before: Sequence[Seat]) -> tuple[str, ...]:
    """Say which class is hosted, whose name has changed, and whom a mail merge would not reach."""
    seats = room.record.seats
    notes = [f"Continuing the class in {room.folder}." if seats_before else f"This is a new class, in {room.folder}."]
    pairs = zip(seats_before, seats, strict=False)
    if renamed := [f"{before.name} is now {seat.name}" for before, seat in pairs if before.name != seat.name]:
        notes.append(f"Renamed, with the same link: {first_few(renamed)}.")
    without_email = [seat.name for seat in seats if seat.student_id and not seat.email]
    if without_email and len(without_email) == len(seats):
        notes.append("No email was found in the roster. For a mail merge, give it a column headed 'email'.")
    elif without_email:
        notes.append(f"No email was found for: {first_few(without_email)}.")
    return tuple(notes)


async def _serve(room: Room, listener: socket.socket, invitation: Invitation) -> int:
    from bandit_tui.features.classroom.host.server import serving
    from bandit_tui.features.classroom.screens.lobby import HostApp

    async with serving(room, listener):
        if has_terminal():
            return await terminal.run_in_loop(HostApp(room, invitation))
        return await _until_a_signal(invitation, room)


def _announce(invitation: Invitation, room: Room) -> None:
    if invitation.links_file:
        print(f"Serving {invitation.urls[0]} to the private links in {invitation.links_file}", flush=True)
    else:
        print(f"Open {' or '.join(invitation.urls)} and type the code {invitation.code}", flush=True)
        say(f"This link carries the code: {invitation.link}")
    if invitation.reach:
        say(invitation.reach)
    end_file = end_path(room.folder)
    if room.has_ended:
        reopen = f"delete the file {end_file}" if end_file.exists() else "give a later --until"
        say(f"Play has ended in {room.folder}. To reopen it, {reopen}. For a new class, give another --folder.")
        return
    if room.record.deadline:
        say(deadline_sentence(room.record.deadline))
    say(f"To end play now, create the file {end_file}. Ctrl+C stops the host.")


def _report_trouble(sentence: str) -> None:
    with suppress(OSError):  # the output may go to the very disk that is full
        say(f"Error: {sentence}")


async def _until_a_signal(invitation: Invitation, room: Room) -> int:
    """Serve until a signal stops the host, and return the exit code."""
    loop = asyncio.get_running_loop()
    stopped: asyncio.Future[int] = loop.create_future()

    def stop(number: int) -> None:
        if not stopped.done():
            stopped.set_result(SIGNALLED + number)

    with handling(["SIGINT", "SIGTERM", "SIGHUP"], lambda number, _: loop.call_soon_threadsafe(stop, number)):
        _announce(invitation, room)
        room.on_trouble = _report_trouble
        return await stopped
