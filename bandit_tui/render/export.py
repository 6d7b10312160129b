"""Sessions as tidy CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np

from bandit_tui.core.game import SIDES, Side
from bandit_tui.core.text import printable
from bandit_tui.storage.session import Session

_PER_MACHINE = ("loss", "count", "mean", "index")


def csv_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(rows: Iterable[Sequence[object]], file: TextIO) -> None:
    csv.writer(file, lineterminator="\n").writerows(rows)


def tidy_rows(sessions: Sequence[Session]) -> Iterator[Sequence[object]]:
    """Column names, then a row per round and player. Machines that a game lacks stay empty."""
    arms = max(session.game.settings.arms for session in sessions)
    yield [
        *("session", "seed", "side", "player", "t", "pull", "loss", "total_loss", "regret", "pseudo_regret"),
        *("ms", "show", "by"),
        *(f"{name}_{i}" for name in _PER_MACHINE for i in range(1, arms + 1)),
    ]
    for session in sessions:
        for pair in zip(*(_side_rows(session, side, arms) for side in SIDES), strict=True):
            yield from pair


def _side_rows(session: Session, side: Side, arms: int) -> Iterator[Sequence[object]]:
    game, settings = session.game, session.game.settings
    player = session.header.player if side == "you" else settings.rival
    same = (csv_text(session.id), settings.seed, side, csv_text(player))
    curves = (game.loss_curve(side), game.regret_curve(side), game.pseudo_regret_curve(side))
    totals = np.column_stack([game.paid(side), *(curve[1:] for curve in curves)])
    for rounds, seen in game.after_each_round(side):
        index = game.policy(side).index(seen)
        cells = np.full((len(index), len(_PER_MACHINE), arms), None, object)
        losses, counts, means, indices = (cells[:, k, : settings.arms] for k in range(len(_PER_MACHINE)))
        losses[:], counts[:], means[:], indices[:] = (
            game.losses[rounds],
            seen.counts.astype(int),
            seen.means,
            index,
        )
        means[seen.counts == 0], indices[np.isneginf(index)] = None, "-Inf"
        for row, per_machine in enumerate(cells.reshape(len(index), -1).tolist(), rounds.start):
            ms, by = (game.ms[row], game.by[row]) if side == "you" else (None, settings.rival)
            pull = game.pulls[side][row] + 1
            yield (
                *same,
                row + 1,
                pull,
                *totals[row].tolist(),
                ms,
                game.show[row],
                csv_text(by),
                *per_machine,
            )
