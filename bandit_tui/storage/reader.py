"""Reads a session file. It is data: nothing that it names is imported or run."""

import sys
from array import array
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR
from pathlib import Path
from typing import TextIO

import msgspec
import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.machines.machine import loss_kind
from bandit_tui.core.text import check_name
from bandit_tui.storage.files import NOT_UTF8, FileError, open_text
from bandit_tui.storage.session import FORMAT, Header, Round, Session

_LARGEST_LOSS = 100 * limits.MAX_NUMBER  # beyond the reach of any machine
_decode_round = msgspec.json.Decoder(Round).decode


class _Version(msgspec.Struct):
    format: int


def read_session(path: Path, any_losses: bool = False) -> Session:
    """`any_losses` lets impossible losses through, for a caller that checks each against the seed."""
    with open_text(path, "session", limits.MAX_SESSION_MB) as file:
        lines = _lines(file, path)
        number, line = next(lines, (0, ""))
        if not line:
            raise FileError(path, "the file is empty")
        cut_bytes = 0
        columns: _Columns | None = None
        try:
            columns = _Columns(_parse_header(line))
            for number, line in lines:
                columns.append(_decode_round(line), number)
        except (msgspec.DecodeError, UnicodeError, RecursionError, BanditError) as error:
            if isinstance(error, FileError):
                raise
            unreadable = not isinstance(error, msgspec.ValidationError | BanditError | RecursionError)
            if columns is None or line.endswith("\n") or not unreadable:
                raise FileError(path, _cause(error, "round" if columns else "session header"), number) from None
            cut_bytes = len(line.encode(errors="surrogateescape"))
    game = columns.game()
    if not any_losses and (row := _first_impossible_loss(game)) is not None:
        raise FileError(path, "these machines cannot give such a loss", columns.lines[row])
    return Session(columns.header, game, path, cut_bytes)


def _lines(file: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    longest = limits.MAX_LINE_MB * 2**20
    for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
        if len(line) > longest:
            raise FileError(path, f"a line may be at most {limits.MAX_LINE_MB} MB", number)
        if number > limits.MAX_LINES:
            raise FileError(path, f"a session file may have at most {limits.MAX_LINES:,} lines")
        if not line.isspace():
            yield number, line


def _cause(error: Exception, expected: str) -> str:
    if isinstance(error, UnicodeError):
        return NOT_UTF8
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, BanditError):
        return str(error)
    return f"this is not a {expected}: {str(error)[:200]}"


def _parse_header(line: str) -> Header:
    version = msgspec.json.decode(line, type=_Version).format
    if version > FORMAT:
        raise BanditError(f"its format is newer than {FORMAT}; upgrade bandit-tui to open it")
    limits.check_whole("format", version, 1, FORMAT)
    header = msgspec.json.decode(line, type=Header)
    header.settings.check(limits.GAME)
    check_name(header.player)
    limits.check_whole("the year", header.started.year, MINYEAR + 1, MAXYEAR - 1)
    if len(header.machines) != header.settings.arms:
        raise BanditError(f"arms is {header.settings.arms}, but there are {len(header.machines)} machines")
    if header.settings.kind not in ("real", loss_kind(header.machines)):
        raise BanditError("the machines are not of the kind that the settings describe")
    return header


class _Columns(msgspec.Struct):
    header: Header
    rounds: list[Round] = msgspec.field(default_factory=list)
    lines: list[int] = msgspec.field(default_factory=list)
    losses: "array[float]" = msgspec.field(default_factory=lambda: array("d"))

    def append(self, row: Round, line: int) -> None:
        arms, rounds, t = self.header.settings.arms, self.header.settings.rounds, len(self.rounds) + 1
        if t > rounds:
            raise BanditError(f"the game has only {rounds:,} rounds")
        if row.t != t:
            raise BanditError(f"round {t} should come here; a line is missing, repeated or out of order")
        if not (1 <= row.you <= arms and 1 <= row.rival <= arms):
            raise BanditError(f"a pull is out of range: the machines are 1 to {arms}")
        if len(row.losses) != arms:
            raise BanditError(f"{arms} machines need {arms} losses, not {len(row.losses)}")
        self.losses.fromlist(row.losses)
        row.losses, row.by = [], sys.intern(row.by)  # a long game would not fit in memory as objects
        self.rounds.append(row)
        self.lines.append(line)

    def game(self) -> Game:
        rounds, settings = self.rounds, self.header.settings
        return Game(
            settings,
            self.header.machines,
            np.array(self.losses).reshape(-1, settings.arms),
            pulls={
                "you": np.array([row.you for row in rounds], np.int64) - 1,
                "rival": np.array([row.rival for row in rounds], np.int64) - 1,
            },
            ms=np.array([row.ms for row in rounds], np.int64),
            show=np.array([row.show for row in rounds], object),
            by=np.array([row.by for row in rounds], object),
        )


def _first_impossible_loss(game: Game) -> int | None:
    losses, kind = game.losses, game.settings.kind
    if kind == "bernoulli":
        possible = (losses == 0) | (losses == 1)
    else:
        possible = (losses >= 0) & (losses <= 1) if kind == "unit" else abs(losses) <= _LARGEST_LOSS
    return None if possible.all() else int(possible.all(axis=1).argmin())
