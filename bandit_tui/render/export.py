"""Sessions as tidy CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

import msgspec
import numpy as np
from msgspec.structs import astuple

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Side
from bandit_tui.core.observed import Observed
from bandit_tui.core.text import printable
from bandit_tui.storage.session import Session

_FORMULA_STARTS = ("=", "+", "-", "@")
_PER_MACHINE = ("loss", "count", "mean", "index")


class _FirstColumns(msgspec.Struct, frozen=True):
    """Of a row. The columns for each machine follow them."""

    session: str
    seed: int
    side: Side
    player: str
    t: int
    pull: int
    loss: float
    total_loss: float
    regret: float
    pseudo_regret: float
    ms: int | None
    show: str
    by: str


def csv_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    text = printable(text)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return "'" + text
    return text


def write_csv(rows: Iterable[Sequence[object]], file: TextIO) -> None:
    csv.writer(file, lineterminator="\n").writerows(rows)


def tidy_rows(sessions: Sequence[Session]) -> Iterator[Sequence[object]]:
    """Column names, then a row per round and player. Machines that a game lacks stay empty."""
    most_arms = max(session.game.settings.arms for session in sessions)
    yield _column_names(most_arms)
    for session in sessions:
        your_rows = _side_rows(session, "you", most_arms)
        rival_rows = _side_rows(session, "rival", most_arms)
        for your_row, rival_row in zip(your_rows, rival_rows, strict=True):
            yield your_row
            yield rival_row


def _column_names(arms: int) -> list[str]:
    names = list(_FirstColumns.__struct_fields__)
    for quantity in _PER_MACHINE:
        names += [f"{quantity}_{number}" for number in range(1, arms + 1)]
    return names


def _side_rows(session: Session, side: Side, most_arms: int) -> Iterator[Sequence[object]]:
    game = session.game
    first_columns = _first_columns(session, side)
    for rounds, seen in game.after_each_round(side):
        index = game.policy(side).index(seen)
        for machine_columns in _machine_columns(game.losses[rounds], seen, index, most_arms):
            yield list(astuple(next(first_columns))) + machine_columns


def _first_columns(session: Session, side: Side) -> Iterator[_FirstColumns]:
    """For each round in turn."""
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
    total_loss = game.loss_curve(side)
    regret = game.regret_curve(side)
    pseudo_regret = game.pseudo_regret_curve(side)
    for row in range(game.played):
        t = row + 1
        yield _FirstColumns(
            session=session_id,
            seed=game.settings.seed,
            side=side,
            player=player,
            t=t,
            pull=game.pulls[side].item(row) + 1,
            loss=paid.item(row),
            total_loss=total_loss.item(t),
            regret=regret.item(t),
            pseudo_regret=pseudo_regret.item(t),
            ms=ms[row],
            show=game.show[row],
            by=by[row],
        )


def _machine_columns(losses: Floats, seen: Observed, index: Floats, most_arms: int) -> list[list[object]]:
    """For each of these rounds, in the order of _PER_MACHINE. None makes an empty cell."""
    counts = seen.counts.astype(int)
    means = seen.means.astype(object)
    means[counts == 0] = None
    indices = index.astype(object)
    indices[np.isneginf(index)] = "-Inf"

    rounds, arms = losses.shape
    padding = np.full((rounds, most_arms - arms), None)
    cells = np.hstack([losses, padding, counts, padding, means, padding, indices, padding], dtype=object)
    rows: list[list[object]] = cells.tolist()
    return rows
