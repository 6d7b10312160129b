"""Sessions as tidy CSV."""

import csv
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import SIDES, Side
from bandit_tui.core.progress import Progress, silent
from bandit_tui.kit.tables import csv_lines, csv_text
from bandit_tui.storage.disclosure import Disclosure, shown_if
from bandit_tui.storage.session import Session

_FIRST_COLUMNS = "session,seed,side,player,t,pull,loss,total_loss,regret,pseudo_regret,ms,show,by"
_PER_MACHINE = ("loss", "count", "mean", "index")
_TEXT = ("session", "side", "player", "show", "by", "file", "id")  # the other columns hold numbers


def tidy_lines(
    games: Sequence[tuple[Session, Disclosure]],
    excel: bool = False,
    progress: Progress = silent,
    with_files: bool = False,
) -> Iterator[str]:
    """Yield the column names, and then a line for each round and player or, in a quiet set, for each move.

    Machines that a game lacks, and hidden facts, stay empty.
    """
    most_arms = max(session.game.settings.arms for session, _ in games)
    all_rounds = sum(session.game.played for session, _ in games)
    minus_infinity = "" if excel else "-Inf"  # Excel would run it as a formula
    with_moves = any(session.header.table or session.game.settings.stakes for session, _ in games)
    last_columns = [*(["file"] if with_files else []), *(["table", "move", "stake"] if with_moves else [])]
    has_a_study = any(session.header.is_quiet for session, _ in games)
    if has_a_study:
        last_columns += ["id", "moves_left", *_for_each_machine(["true_mean"], most_arms)]
    yield ",".join([_FIRST_COLUMNS, *_for_each_machine(_PER_MACHINE, most_arms), *last_columns]) + "\n"
    done = 0
    for session, allowed in games:
        file = _further_cells(csv_text(str(session.path))) if with_files else ""
        is_quiet = session.header.is_quiet
        sides = SIDES if allowed.rival and not is_quiet else SIDES[:1]
        all_lines = [_side_lines(session, allowed, side, most_arms, minus_infinity) for side in sides]
        for row, lines_of_a_round in enumerate(zip(*all_lines, strict=True)):
            move = _move_cells(session, row) if with_moves else ""
            if has_a_study:
                move += _study_cells(session, allowed, row, most_arms)
            is_a_row = not is_quiet or session.game.settings.rounds_of_move(row)[-1] == row
            for text in lines_of_a_round if is_a_row else ():
                yield f"{text}{file}{move}\n"
            done += 1
            progress(done / all_rounds)


def tidy_rows(games: Sequence[tuple[Session, Disclosure]], with_files: bool) -> list[dict[str, Any]]:
    """Return the rows of `tidy_lines` as dicts, with numbers as numbers and None for an empty cell."""
    if not games:
        return []
    rows = csv.DictReader(tidy_lines(games, with_files=with_files))
    return [{name: cell if name in _TEXT else _number(cell) for name, cell in row.items()} for row in rows]


def _number(cell: str) -> float | None:
    if not cell:
        return None
    return int(cell) if cell.removeprefix("-").isdigit() else float(cell)


def _move_cells(session: Session, row: int) -> str:
    settings = session.game.settings
    return f",{session.header.table or ''},{settings.move_at(row) + 1},{len(settings.rounds_of_move(row))}"


def _study_cells(session: Session, allowed: Disclosure, row: int, most_arms: int) -> str:
    """Return the student's id, the moves left with this one, and the true means."""
    settings = session.game.settings
    moves_left = settings.moves - settings.move_at(row)
    means = session.game.means.tolist() if allowed.means else []
    lacking = [""] * (most_arms - len(means))
    return _further_cells(csv_text(session.header.student_id or ""), moves_left, *means, *lacking)


def _further_cells(*cells: object) -> str:
    """Write cells that go on a line after others, so each has a comma before it."""
    return next(csv_lines([("", *cells)])).removesuffix("\n")


def _for_each_machine(quantities: Sequence[str], arms: int) -> list[str]:
    return [f"{quantity}_{number}" for quantity in quantities for number in range(1, arms + 1)]


def _side_lines(
    session: Session, allowed: Disclosure, side: Side, most_arms: int, minus_infinity: str
) -> Iterator[str]:
    game = session.game
    padding = "," * (most_arms - game.settings.arms)
    beginnings = csv_lines(_first_columns(session, allowed, side))
    for rounds, seen in game.after_each_round(side):
        quantities = (  # in the order of _PER_MACHINE
            _number_rows(np.where(allowed.means, game.losses[rounds], np.nan)),
            _number_rows(seen.counts.astype(np.int64)),
            _number_rows(np.where(seen.counts > 0, seen.means, np.nan)),
            _number_rows(game.policy(side).index(seen), missing=minus_infinity),
        )
        for cells in zip(*quantities, strict=True):
            beginning = next(beginnings).removesuffix("\n")
            yield f"{beginning},{f'{padding},'.join(cells)}{padding}"


def _first_columns(session: Session, allowed: Disclosure, side: Side) -> Iterator[tuple[object, ...]]:
    """Yield the first columns of each round in turn."""
    game = session.game
    if side == "you":
        player = csv_text(session.header.player)
        ms = game.ms.tolist()
        by = [csv_text(who) for who in game.by]
    else:
        player = csv_text(game.settings.rival)
        ms = [None] * game.played
        by = [player] * game.played
    session_id = csv_text(session.id)
    paid = game.paid(side)
    if session.header.is_quiet:  # a move's last row stands for all of it
        last_rows = np.append(game.move_rows, game.played)[1:] - 1
        paid[last_rows] = np.add.reduceat(paid, game.move_rows)
        ms = np.repeat(game.ms[game.move_rows], np.diff(last_rows, prepend=-1)).tolist()
    total_loss = game.loss_curve(side)
    regret = game.regret_curve(side)
    pseudo_regret = game.pseudo_regret_curve(side)
    for row in range(game.played):
        t = row + 1
        yield (  # in the order of _FIRST_COLUMNS
            session_id,
            shown_if(allowed.seed, game.settings.seed),
            side,
            player,
            t,
            game.pulls[side].item(row) + 1,
            paid.item(row),
            total_loss.item(t),
            shown_if(allowed.rival, regret.item(t)),
            shown_if(allowed.means, pseudo_regret.item(t)),
            ms[row],
            game.show[row],
            by[row],
        )


def _number_rows(numbers: Floats | Ints, missing: str = "") -> list[str]:
    """Write each row as Python would write its numbers, with `missing` for one that is not finite.

    msgspec writes them ten times as fast, and differs only in how it writes an exponent.
    """
    cells = numbers.tolist()
    size = np.abs(numbers)
    needs_exponent = np.isfinite(size) & (size > 0) & ((size < 1e-4) | (size >= 1e16))
    for row, column in np.argwhere(needs_exponent).tolist():
        cells[row][column] = msgspec.Raw(repr(cells[row][column]))
    text = msgspec.json.encode(cells).decode().replace("null", missing)
    return text.removeprefix("[[").removesuffix("]]").split("],[")
