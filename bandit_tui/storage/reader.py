"""Reads a session file, and checks it against its seed. It is data: nothing that it names is imported or run."""

import io
import sys
from array import array
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, TypeAlias

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.errors import NOT_UTF8, BanditError, FileError, parser_cause
from bandit_tui.core.game import Game
from bandit_tui.core.limits import MB
from bandit_tui.core.machines.machine import LossKind, loss_kind
from bandit_tui.core.rollout import rollout
from bandit_tui.core.text import check_name
from bandit_tui.storage.disclosure import Disclosure, disclosure_of
from bandit_tui.storage.files import Versioned, as_text, check_size, open_text
from bandit_tui.storage.session import FORMAT, Header, Round, Session

if TYPE_CHECKING:  # a game does not wait for zipfile
    from bandit_tui.storage.archive import Member
_NumberedLines: TypeAlias = Iterator[tuple[int, str]]

_LARGEST_LOSS = 100 * limits.MAX_NUMBER  # beyond the reach of any machine
_BAD_LINE = (msgspec.DecodeError, UnicodeError, RecursionError, BanditError)
_decode_round = msgspec.json.Decoder(Round).decode


class NotASession(FileError):
    """A file does not even begin like a session."""


class _Rounds:
    """The rounds read so far, each checked against the header."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.rows: list[Round] = []
        self.line_numbers: list[int] = []
        self.losses = array("d")
        self.cut_bytes = 0

    def append(self, row: Round, line_number: int) -> None:
        settings = self.header.settings
        arms = settings.arms
        t = len(self.rows) + 1
        if t > settings.rounds:
            raise BanditError(f"the game has only {settings.rounds:,} rounds")
        if row.t != t:
            raise BanditError(f"round {t} should come here; a line is missing, repeated or out of order")
        if not (1 <= row.you <= arms and 1 <= row.rival <= arms):
            raise BanditError(f"a pull is out of range: the machines are 1 to {arms}")
        if settings.stakes and settings.rounds_of_move(t - 1).start < t - 1 and row.you != self.rows[-1].you:
            raise BanditError("the pull changes in the middle of a move, which the stakes do not allow")
        if len(row.losses) != arms:
            raise BanditError(f"{arms} machines need {arms} losses, not {len(row.losses)}")

        # A long game would not fit in memory with an object for every loss and word.
        self.losses.fromlist(row.losses)
        row.losses = []
        row.by = sys.intern(row.by)
        self.rows.append(row)
        self.line_numbers.append(line_number)

    def game(self) -> Game:
        settings = self.header.settings
        return Game(
            settings=settings,
            machines=self.header.machines,
            losses=np.array(self.losses).reshape(-1, settings.arms),
            pulls={
                "you": np.array([row.you for row in self.rows], np.int64) - 1,
                "rival": np.array([row.rival for row in self.rows], np.int64) - 1,
            },
            ms=np.array([row.ms for row in self.rows], np.int64),
            show=np.array([row.show for row in self.rows], object),
            by=np.array([row.by for row in self.rows], object),
        )


def read_session(path: Path, any_losses: bool = False) -> Session:
    """Read a session file. `any_losses` lets impossible losses through, for a caller that checks the seed."""
    with open_text(path, "session", limits.MAX_SESSION_MB) as file:
        return _read(file, path, any_losses)


def read_member(member: "Member", any_losses: bool = False) -> Session:
    """Read a session file in a zip, as `read_session` reads one on disk."""
    check_size(member.path, member.entry.file_size, "session", limits.MAX_SESSION_MB)
    with member.open() as file:
        return _read(as_text(file), member.path, any_losses)


def parse_session(content: bytes, path: Path) -> Session:
    """Read the content of a session file, as `read_session` reads the file."""
    return _read(as_text(io.BytesIO(content)), path, any_losses=False)


def _read(file: TextIO, path: Path, any_losses: bool) -> Session:
    """Read one game, or the tables of a set. A set that stops between two tables stands at the start of the next."""
    lines = _numbered_lines(file, path)
    header = _read_header(lines, path)
    earlier: list[Session] = []
    while True:
        rounds = _read_rounds(lines, path, header)
        session = Session(header, rounds.game(), path, rounds.cut_bytes)
        if not any_losses:
            _check_losses(session, rounds.line_numbers, path)
        if header.is_last_table or not session.game.finished:
            return replace(session, earlier=tuple(earlier))
        earlier.append(session)
        header = _read_next_header(lines, path, header.of_next_table())


def _check_losses(session: Session, line_numbers: list[int], path: Path) -> None:
    possible = _possible(session.game.losses, session.header.settings.kind)
    if not possible.all():
        first_row = np.argwhere(~possible)[0, 0]
        raise FileError(path, "these machines cannot give such a loss", line_numbers[first_row])


def _read_next_header(lines: _NumberedLines, path: Path, expected: Header) -> Header:
    """Read the header of a set's next table. If the file ends before it, the table has not been begun."""
    for number, line in lines:
        try:
            header = replace(msgspec.json.decode(line, type=Header), set=expected.set)
            if header.table != expected.table:
                raise BanditError(f"the header of table {expected.table} should come here")
            _check_header(header)
        except _BAD_LINE as error:
            if _was_cut_off(line, error):
                break
            raise FileError(path, _cause(error, "table's header"), number) from None
        return header
    return expected


def _numbered_lines(file: TextIO, path: Path) -> _NumberedLines:
    """Yield each line that is not blank, with its number."""
    longest = limits.MAX_LINE_MB * MB
    number = 0
    while line := file.readline(longest + 1):
        number += 1
        if len(line) > longest:
            raise FileError(path, f"a line may be at most {limits.MAX_LINE_MB} MB", number)
        if number > limits.MAX_LINES:
            raise FileError(path, f"a session file may have at most {limits.MAX_LINES:,} lines")
        if not line.isspace():
            yield number, line


def _read_header(lines: _NumberedLines, path: Path) -> Header:
    first = next(lines, None)
    if first is None:
        raise NotASession(path, "the file is empty")
    number, line = first
    try:
        version = msgspec.json.decode(line, type=Versioned).format
    except _BAD_LINE as error:
        raise NotASession(path, _cause(error, "session header"), number) from None
    try:
        return _parse_header(line, version)
    except _BAD_LINE as error:
        raise FileError(path, _cause(error, "session header"), number) from None


def _parse_header(line: str, version: int) -> Header:
    if version > FORMAT:
        raise BanditError(f"its format is newer than {FORMAT}; upgrade bandit-tui to open it")
    limits.check_whole("format", version, 1, FORMAT)

    header = msgspec.json.decode(line, type=Header)
    if header.set is not UNSET:
        limits.check_whole("the number of tables", len(header.set.tables), 1, limits.MAX_TABLES)
        for table in header.set.tables:
            table.settings.check(limits.GAME)
    if header.table != (UNSET if header.set is UNSET else 1):
        raise BanditError("a set must begin with its first table")
    _check_header(header)
    return header


def _check_header(header: Header) -> None:
    header.settings.check(limits.GAME)
    if header.set and header.table:
        listed = header.set.tables[header.table - 1]
        if (listed.settings, listed.show) != (header.settings, header.show):
            raise BanditError(f"table {header.table} is not the one that its set lists")
    check_name(header.player)
    limits.check_whole("the year", header.started.year, MINYEAR + 1, MAXYEAR - 1)
    _check_machines(header)
    if header.lesson and header.lesson.compare_with is not None:
        header.settings.stored_policy(header.lesson.compare_with)


def _check_machines(header: Header) -> None:
    """Check that the machines are of the kind that the settings deal. `verify` checks that they are the very ones."""
    settings = header.settings
    if len(header.machines) != settings.arms:
        raise BanditError(f"arms is {settings.arms}, but there are {len(header.machines)} machines")
    if settings.machines is not None and settings.means is not None:
        raise BanditError("the settings list both machines and means")
    if settings.family is not None and settings.machine_class.default_noise and settings.noise is None:
        raise BanditError(f"the settings give no noise for their {settings.family} machines")
    found = sorted(machine.family_name() for machine in header.machines)
    expected = [settings.family] * settings.arms
    if settings.machines is not None:
        expected = [*sorted(machine.family_name() for machine in settings.machines)]
    if found != expected or settings.kind not in ("real", loss_kind(header.machines)):
        raise BanditError("the machines are not of the kind that the settings describe")


def _read_rounds(lines: _NumberedLines, path: Path, header: Header) -> _Rounds:
    rounds = _Rounds(header)
    for number, line in lines:
        try:
            rounds.append(_decode_round(line), number)
        except _BAD_LINE as error:
            if not _was_cut_off(line, error):
                raise FileError(path, _cause(error, "round"), number) from None
            rounds.cut_bytes = len(line.encode(errors="surrogateescape"))
            break
        if len(rounds.rows) == header.settings.rounds and not header.is_last_table:
            break
    return rounds


def _was_cut_off(line: str, error: Exception) -> bool:
    """Tell whether a line stops in the middle of its JSON or of a character, as a crash leaves the last one."""
    if line.endswith("\n"):
        return False
    if isinstance(error, msgspec.ValidationError):  # JSON, but with a wrong value
        return False
    return isinstance(error, msgspec.DecodeError | UnicodeError)


def _cause(error: Exception, expected: str) -> str:
    if isinstance(error, UnicodeError):
        return NOT_UTF8
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, BanditError):
        return str(error)
    return f"this is not a {expected}: {parser_cause(error)}"


def _possible(losses: Floats, kind: LossKind) -> Bools:
    if kind == "bernoulli":
        return np.asarray((losses == 0) | (losses == 1))
    if kind == "unit":
        return (losses >= 0) & (losses <= 1)
    return np.abs(losses) <= _LARGEST_LOSS


def first_difference(session: Session) -> str | None:
    """Say where the machines, a loss or a rival's pull first differ from what the seed deals, if anywhere."""
    for table in session.tables:
        allowed = disclosure_of(table)
        if difference := _first_wrong_machine(table.game, allowed) or _first_wrong_round(table.game, allowed):
            return f"table {table.header.table}: {difference}" if table.header.table else difference
    return None


def require_genuine(session: Session) -> None:
    """Refuse a session that differs from its seed, since playing on would make a game that no seed deals."""
    if difference := first_difference(session):
        raise FileError(session.path or session.id, difference)


def which_seed(game: Game, allowed: Disclosure) -> str:
    return f"seed {game.settings.seed}" if allowed.seed else "its seed"


def _first_wrong_machine(game: Game, allowed: Disclosure) -> str | None:
    for machine, dealt in enumerate(deal_machines(game.settings)):
        if game.machines[machine] != dealt:
            return f"machine {machine + 1} is not the one that {which_seed(game, allowed)} deals"
    return None


def _first_wrong_round(game: Game, allowed: Disclosure) -> str | None:
    settings = game.settings
    true_losses = deal_losses(settings.seed, game.machines, game.played)
    true_pulls = rollout(settings.rival_policy, settings, true_losses)
    stored_pulls = game.pulls["rival"]
    wrong_losses = game.losses != true_losses
    wrong_pulls = stored_pulls != true_pulls
    wrong_rows = np.flatnonzero(wrong_losses.any(axis=1) | wrong_pulls)
    if not wrong_rows.size:
        return None

    row = wrong_rows[0]
    if not (allowed.means and allowed.seed):
        return f"round {row + 1} differs from what {which_seed(game, allowed)} deals"
    wrong_machines = np.flatnonzero(wrong_losses[row])
    if wrong_machines.size:
        machine = wrong_machines[0]
        stored_loss = game.losses[row, machine]
        how = f"machine {machine + 1}'s loss is {stored_loss}, but the seed gives {true_losses[row, machine]}"
    else:
        how = f"the rival pulls {stored_pulls[row] + 1}, but {settings.rival} pulls {true_pulls[row] + 1}"
    return f"round {row + 1} differs: {how}"
