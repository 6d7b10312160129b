"""Checks a student's games against a reference policy, and describes the first difference."""

from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Rules
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.features.marking.model.likeness import moves
from bandit_tui.features.marking.model.likeness.comparison import PlayComparison
from bandit_tui.features.marking.model.likeness.frequencies import Discrepancy, Rejection
from bandit_tui.features.marking.model.likeness.positions import PlayedGame, Positions, redrawn, rows_of
from bandit_tui.features.marking.model.likeness.slips import Diagnosis, diagnose

__all__ = ["Difference", "PlayedGame", "ShownMove", "check_likeness"]

_DRAWS_FOR_CHANCES = 100_000  # over all the machines


class ShownMove(msgspec.Struct, frozen=True):
    """One move, with each machine's record before it. The numbers are losses."""

    game: int  # from 1
    round: int  # from 1
    pull: int
    counts: tuple[float, ...]
    sums: tuple[float, ...]
    expected: tuple[int, ...] = ()  # for a wrong move, the pulls that were right
    index: tuple[float, ...] | None = None  # if the reference went by an index
    chances: tuple[float, ...] | None = None  # of the reference's pulls, for a move that is only unlikely


class Difference(msgspec.Struct, frozen=True):
    """How play differs from a reference's. It holds no seed and no true mean."""

    reference: BuiltinPolicy
    rules: Rules
    move: ShownMove  # the first wrong move, or else an example of the discrepancy
    discrepancy: Discrepancy | None
    diagnosis: Diagnosis | None


def check_likeness(reference: BuiltinPolicy, games: Sequence[PlayedGame]) -> Difference | None:
    """Return how the games differ from the reference's play, or None if the reference could have played them."""
    comparison = PlayComparison(reference, games)
    if wrong := moves.first_break(partial(moves.possible_pulls, reference), comparison.play()):
        move, discrepancy = _wrong_move(reference, *wrong), None
    elif moves.is_random(reference) and (rejection := comparison.rejection()):
        move, discrepancy = _unlikely_move(reference, rejection), rejection.discrepancy
    else:
        return None
    return Difference(reference, games[0].settings.rules, move, discrepancy, diagnose(comparison))


def _move_at(positions: Positions, row: int) -> ShownMove:
    return ShownMove(
        game=int(positions.games[row]),
        round=int(positions.rounds[row]),
        pull=int(positions.pulls[row]),
        counts=tuple(positions.seen.counts[row].tolist()),
        sums=tuple(positions.seen.sums[row].tolist()),
    )


def _wrong_move(reference: BuiltinPolicy, positions: Positions, row: int) -> ShownMove:
    seen = rows_of(positions.seen, np.array([row]))
    expected = tuple(np.flatnonzero(moves.possible_pulls(reference, seen)).tolist())
    kind = reference.reason(msgspec.structs.replace(seen, t=np.asarray(seen.t).item())).kind
    has_an_index = kind.is_a_loss and not reference.draws_its_index
    index = tuple(reference.steady_index(seen)[0].tolist()) if has_an_index else None
    return msgspec.structs.replace(_move_at(positions, row), expected=expected, index=index)


def _unlikely_move(reference: BuiltinPolicy, rejection: Rejection) -> ShownMove:
    chances = tuple(_chances(reference, rejection).tolist())
    return msgspec.structs.replace(_move_at(rejection.positions, rejection.row), chances=chances)


def _chances(reference: BuiltinPolicy, rejection: Rejection) -> Floats:
    """Return about how likely the reference is to pull each machine in the example move. Ties share a chance."""
    seen = rejection.positions.seen
    arms = seen.counts.shape[1]
    if reference.draws_its_index:
        keys = np.arange(_DRAWS_FOR_CHANCES // arms, dtype=np.int64)
        pulls = reference.choose(redrawn(rows_of(seen, np.full_like(keys, rejection.row)), keys[:, None]))
        return np.asarray(np.bincount(pulls, minlength=arms) / len(pulls))
    is_free = ~rejection.chances.is_known[rejection.row]
    known = rejection.chances.of_pulls[rejection.row]
    return np.asarray(known + is_free * (1 - known.sum()) / max(is_free.sum(), 1))
