"""The session format: a header, then a line of JSON per round. Machines count from 1 here."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from bandit_tui.core.command import game_command
from bandit_tui.core.game import SCRIPT, SHOW_LEVELS, Game, Show, by_autopilot
from bandit_tui.core.machines.catalog import StoredMachine
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable

FORMAT = 1


class Retry(msgspec.Struct, frozen=True):
    session: str
    round: int  # how many of its rounds were kept


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    player: str
    started: Annotated[datetime, msgspec.Meta(tz=True)]
    show: Show
    retry_of: Retry | None = None
    settings: Settings
    machines: tuple[StoredMachine, ...]

    @property
    def unrevealed(self) -> Show:
        """The level that hiding the means goes back to."""
        return "open" if self.show == "all" else self.show


class Round(msgspec.Struct, gc=False):
    t: int
    you: int
    rival: int
    losses: list[float]
    ms: Annotated[int, msgspec.Meta(ge=0, le=2**53)]
    show: Show
    by: str


class Session(msgspec.Struct, frozen=True, eq=False):
    header: Header
    game: Game
    path: Path | None = None  # None for a game that is not saved
    cut_bytes: int = 0  # the length of a last line that a crash cut off

    @property
    def id(self) -> str:
        return printable(self.path.stem) if self.path else "unsaved"

    @property
    def command_line(self) -> str:
        show = () if self.header.show == "open" else ("--show", self.header.show)
        return game_command(self.game.settings, *show)

    @property
    def notice(self) -> str | None:
        if not self.cut_bytes:
            return None
        return f"The last line was cut off and is dropped; {self.game.played:,} whole rounds remain."

    @property
    def secret(self) -> bool:
        """An unfinished blind game, which a look at the other side would spoil."""
        return self.header.show == "blind" and not self.game.finished

    @property
    def marks(self) -> tuple[str, ...]:
        """Every way in which this is not one person's whole first attempt."""
        by, allowed = set(self.game.by), SHOW_LEVELS[: SHOW_LEVELS.index(self.header.show) + 1]
        found = {
            "unfinished": not self.game.finished,
            "revealed": not set(self.game.show).issubset(allowed),
            "retried": self.header.retry_of is not None,
            "scripted": SCRIPT in by,
            "autopilot": any(map(by_autopilot, by)),
        }
        return tuple(mark for mark, applies in found.items() if applies)


def new_header(game: Game, player: str, show: Show, retry_of: Retry | None = None) -> Header:
    return Header(
        format=FORMAT,
        player=player,
        started=datetime.now(UTC).replace(microsecond=0),
        show=show,
        retry_of=retry_of,
        settings=game.settings,
        machines=game.machines,
    )


def encode_header(header: Header) -> bytes:
    return msgspec.json.encode(header) + b"\n"


def encode_rounds(game: Game, rounds: slice) -> bytes:
    rows = zip(
        range(1, game.played + 1)[rounds],
        (game.pulls["you"][rounds] + 1).tolist(),
        (game.pulls["rival"][rounds] + 1).tolist(),
        game.losses[rounds].tolist(),
        game.ms[rounds].tolist(),
        game.show[rounds],
        game.by[rounds],
        strict=True,
    )
    return msgspec.json.Encoder().encode_lines(Round(*row) for row in rows)
