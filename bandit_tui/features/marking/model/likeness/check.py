"""Loads a task's reference policies, checks a student's games against them, and describes the first difference."""

from collections.abc import Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Reason
from bandit_tui.core.runs.own_policies import Games
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.file_policy import policy_from_spec
from bandit_tui.core.user_code.players import NoIndex, checked_index, fresh_code
from bandit_tui.core.user_code.user_policy import UserPolicy
from bandit_tui.features.marking.model.likeness import moves
from bandit_tui.features.marking.model.likeness.comparison import PlayComparison
from bandit_tui.features.marking.model.likeness.frequencies import Discrepancy, Rejection
from bandit_tui.features.marking.model.likeness.moves import PlayedGame, Positions, positions_of, redrawn, rows_of
from bandit_tui.features.marking.model.likeness.slips import Diagnosis, diagnose
from bandit_tui.storage.assignments import OwnFunction

_TRIAL_PULLS = 2_000
_TIE_BREAK = 1e-5  # noise as small as this only breaks ties
_DRAWS_FOR_CHANCES = 100_000  # over all the machines


class FunctionReference(BuiltinPolicy, frozen=True):
    """An array function whose index depends only on the position."""

    has_known_slips = False

    function: UserPolicy
    lag: int = 0  # 1 for a student whose t counts the rounds that are over

    def formula(self, seen: Observed) -> Floats:
        """Call the function once for each round, since it expects all its rows to be in the same one."""
        index = np.empty_like(seen.counts)
        rounds = np.ravel(seen.t)
        with fresh_code(self.function, int(seen._streams.flat[0]), quiet=True) as code:
            for t in np.unique(rounds).tolist():
                rows = np.flatnonzero(rounds == t)
                t_given = max(t - self.lag, 1)
                try:
                    index[rows] = checked_index(self.function, code, replace(rows_of(seen, rows), t=t_given))
                except NoIndex as fault:
                    raise BanditError(f"{self.spec}, which plays_like names, failed in round {t}: {fault}") from None
        return index

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.ESTIMATE)


class DrawingFunctionReference(FunctionReference, frozen=True):
    """An array function that draws its index at random, as Thompson sampling does."""

    draws_its_index = True
    first_pulls_are_optional = True


def references_of(variants: Sequence[BuiltinPolicy | OwnFunction], settings: Settings) -> list[BuiltinPolicy]:
    """Return the policies that a task accepts. This runs the file of each function, with the user's own rights."""
    loaded = (_loaded(each, settings) if isinstance(each, OwnFunction) else [each] for each in variants)
    return [reference for each in loaded for reference in each]


def _loaded(named: OwnFunction, settings: Settings) -> list[BuiltinPolicy]:
    """Load the function, and refuse it unless its own games pass the check that it is to be used for."""
    function = policy_from_spec(str(named.folder / named.spec))
    if function.is_class:
        raise BanditError(f"plays_like takes an array function, and {named.spec} is a class")
    games = _own_games(function, settings)
    seen = next(positions_of(games)).seen
    reference = FunctionReference(named.spec, function)
    index = reference.index(seen)
    if not np.allclose(index, reference.index(redrawn(seen, 0)), atol=_TIE_BREAK):
        reference = DrawingFunctionReference(named.spec, function)
        lowest = index.min(axis=1, keepdims=True)
        if ((index == lowest) & np.isfinite(lowest)).sum(axis=1).max() > 1:
            raise BanditError(
                f"plays_like cannot use {named.spec}: it draws at random and also has ties, so the chance of a pull "
                "depends on how a student breaks them. For ε-greedy, name the built-in policy"
            )
    if not PlayComparison(reference, games).is_alike():
        raise BanditError(
            f"plays_like cannot use {named.spec}: its answer depends on more than the position. "
            "It must keep no state, and sum only along axis=1"
        )
    lagging = replace(reference, lag=1)
    try:
        lagging.index(seen)
    except BanditError:  # it takes 1 off t itself, so the other way to count is to add 1
        lagging = replace(reference, lag=-1)
    return [reference] if reference.draws_its_index else [reference, lagging]


def _own_games(function: UserPolicy, settings: Settings) -> list[PlayedGame]:
    games = Games(settings, range(max(_TRIAL_PULLS // settings.rounds, 2)))
    played = []
    for run, pulls in enumerate(games.play_each(function, settings.rounds, quiet=True).astype(np.int64)):
        its_settings = games.settings_of(run)
        played.append(PlayedGame(its_settings, pulls, games.losses_of(run, pulls), deal_opening(its_settings)))
    return played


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
    rounds: int  # of a game
    wrong_rounds: tuple[int, ...]  # in which some game has a move that the reference could not have made
    off_by: float  # the least tolerance that would make every move right, perhaps infinite


def check_likeness(
    references: Sequence[BuiltinPolicy], games: Sequence[PlayedGame], tolerance: float | None = None
) -> tuple[BuiltinPolicy, Difference | None]:
    """Return a reference that could have played all the games, or else the closest one and how they differ from it."""
    comparisons = []
    for reference in references:
        comparison = PlayComparison(reference, games, reference.index_precision if tolerance is None else tolerance)
        if comparison.is_alike():
            return reference, None
        comparisons.append(comparison)
    closest = min(comparisons, key=_distance)
    return closest.reference, _difference(closest)


def _distance(comparison: PlayComparison) -> tuple[int, int]:
    """Count the wrong moves. Among references that allow them all, the one that took longest to reject is closest."""
    if comparison.first_wrong_move or not comparison.unlikely_play:
        return len(comparison.wrong_rounds), 0
    return 0, -comparison.unlikely_play.discrepancy.games


def _difference(comparison: PlayComparison) -> Difference:
    reference = comparison.reference
    if comparison.first_wrong_move:
        move, discrepancy = _wrong_move(comparison, *comparison.first_wrong_move), None
    else:
        assert comparison.unlikely_play
        move, discrepancy = _unlikely_move(reference, comparison.unlikely_play), comparison.unlikely_play.discrepancy
    settings = comparison.settings
    wrong_rounds = () if comparison.is_random else tuple(np.unique(comparison.wrong_rounds).tolist())
    off_by = _off_by(comparison) if move.index and not reference.follows_a_schedule else np.inf
    diagnosis = diagnose(comparison)
    return Difference(reference, settings.rules, move, discrepancy, diagnosis, settings.rounds, wrong_rounds, off_by)


def _off_by(comparison: PlayComparison) -> float:
    """Return how far the indices must be off for every pull to have the lowest. Each of two does half the way."""
    most = 0.0
    for positions in comparison.play():
        rows = np.flatnonzero(~positions.pulled(comparison.possible_pulls(positions.seen)))
        if rows.size:
            indices = np.array(moves.right_indices(comparison.reference, rows_of(positions.seen, rows)))
            behind = indices[:, np.arange(len(rows)), positions.pulls[rows]] - indices.min(axis=2)
            most = max(most, float(behind.min(axis=0).max()) / 2)
    return most


def _move_at(positions: Positions, row: int) -> ShownMove:
    return ShownMove(
        game=int(positions.games[row]),
        round=int(positions.rounds[row]),
        pull=int(positions.pulls[row]),
        counts=tuple(positions.seen.counts[row].tolist()),
        sums=tuple(positions.seen.sums[row].tolist()),
    )


def _wrong_move(comparison: PlayComparison, positions: Positions, row: int) -> ShownMove:
    reference = comparison.reference
    seen = rows_of(positions.seen, np.array([row]))
    expected = tuple(np.flatnonzero(comparison.possible_pulls(seen)).tolist())
    kind = reference.reason(msgspec.structs.replace(seen, t=np.asarray(seen.t).item())).kind
    has_an_index = kind.is_a_loss and not reference.draws_its_index
    index = tuple(reference.steady_index(seen)[0].tolist()) if has_an_index else None
    return msgspec.structs.replace(_move_at(positions, row), expected=expected, index=index)


def _unlikely_move(reference: BuiltinPolicy, rejection: Rejection) -> ShownMove:
    """Return the example move, with about how likely the reference is to pull each machine. Ties share a chance."""
    seen = rejection.positions.seen
    arms = seen.counts.shape[1]
    if reference.draws_its_index:
        keys = np.arange(_DRAWS_FOR_CHANCES // arms, dtype=np.int64)
        pulls = reference.choose(redrawn(rows_of(seen, np.full_like(keys, rejection.row)), keys[:, None]))
        chances = np.bincount(pulls, minlength=arms) / len(pulls)
    else:
        is_free = ~rejection.chances.is_known[rejection.row]
        known = rejection.chances.of_pulls[rejection.row]
        chances = known + is_free * (1 - known.sum()) / max(is_free.sum(), 1)
    return msgspec.structs.replace(_move_at(rejection.positions, rejection.row), chances=tuple(chances.tolist()))
