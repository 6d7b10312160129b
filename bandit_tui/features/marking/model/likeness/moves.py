"""Turns games into the positions of their moves, and works out which pulls a policy could make in each."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.observed import Observed, Opening, Rules, Tally, empirical_means
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings

_CELLS_AT_ONCE = 25_000  # bounds the memory, and lets a check stop soon after a difference


class PlayedGame(msgspec.Struct, frozen=True, eq=False):
    """One game as the student's code heard it. The games of one check differ only in the seed of their settings."""

    settings: Settings
    pulls: Ints  # the machine of every round
    losses: Floats  # the loss of every round
    opening: Opening | None = None


class Positions(msgspec.Struct, frozen=True, eq=False):
    """Some moves in the order of play, and what the student's code knew before each of them."""

    seen: Observed
    games: Ints  # from 1
    rounds: Ints  # from 1
    pulls: Ints
    previous_pulls: Ints  # −1 in round 1

    def pulled(self, machines: Bools) -> Bools:
        """Tell for each move whether it pulled one of the machines marked in its row."""
        return machines[np.arange(len(self.pulls)), self.pulls]


class _Stretch(msgspec.Struct, frozen=True, eq=False):
    """Some moves of one game. `facts` has a row each for the seed, the game, the round, the pull and the one before."""

    tally: Tally
    facts: Ints


def positions_of(games: Sequence[PlayedGame]) -> Iterator[Positions]:
    """Yield the positions of all the games, some thousands at a time."""
    waiting: list[_Stretch] = []
    cells = 0
    for number, game in enumerate(games, start=1):
        for stretch in _stretches(game, number):
            waiting.append(stretch)
            cells += stretch.tally.counts.size
            if cells >= _CELLS_AT_ONCE:
                yield _joined(waiting, game.settings)
                waiting, cells = [], 0
    if cells:
        yield _joined(waiting, games[0].settings)


def _stretches(game: PlayedGame, number: int) -> Iterator[_Stretch]:
    settings = game.settings
    tally = game.opening.tally if game.opening else Tally.empty(settings.arms)
    previous_pulls = np.concatenate([[-1], game.pulls])
    rounds_at_once = _CELLS_AT_ONCE // settings.arms
    for first in range(0, len(game.pulls), rounds_at_once):
        last = min(first + rounds_at_once, len(game.pulls))
        running = tally.running(game.pulls[first:last], game.losses[first:last, None])
        tally = running[-1]
        played = np.arange(first, last, dtype=np.int64)
        if settings.stakes:
            played = played[np.isin(played, settings.move_starts)]
        seeds, numbers = np.full_like(played, settings.seed), np.full_like(played, number)
        facts = np.array([seeds, numbers, played + 1, game.pulls[played], previous_pulls[played]], np.int64)
        yield _Stretch(running[played - first], facts)


def _joined(stretches: list[_Stretch], settings: Settings) -> Positions:
    # Stored machine by machine, so that whole-array operations run along the long axis.
    counts = np.asfortranarray(np.vstack([stretch.tally.counts for stretch in stretches]))
    sums = np.asfortranarray(np.vstack([stretch.tally.sums for stretch in stretches]))
    seeds, games, rounds, pulls, previous_pulls = np.hstack([stretch.facts for stretch in stretches])
    # Not the streams of Purpose.POLICY: the check's draws must be independent of the student's.
    streams = draws.bits(seeds, draws.Purpose.SAMPLE, games, np.arange(settings.arms)[:, None]).T
    t = settings.rules.opening_pulls + rounds[:, None]
    seen = Observed(counts, sums, empirical_means(counts, sums), t, settings.rules, streams)
    return Positions(seen, games, rounds, pulls, previous_pulls)


def rows_of(seen: Observed, rows: Ints) -> Observed:
    """Return the positions with these row numbers."""
    t = np.asarray(seen.t)[rows]
    return Observed(seen.counts[rows], seen.sums[rows], seen.means[rows], t, seen._rules, seen._streams[rows])


def redrawn(seen: Observed, key: int | Ints) -> Observed:
    """Return the same positions with other random numbers, which depend on `key`."""
    return replace(seen, _streams=draws.absorb(seen._streams, key))


def has_untried(seen: Observed) -> Bools:
    """Tell for each position, as a column, whether some machine has not been pulled yet."""
    return np.asarray(seen.counts.min(axis=1, keepdims=True) == 0)


# Marks the machines that may be pulled, in each position.
PullRule: TypeAlias = Callable[[Observed], Bools]
# Turns the true positions into those that some faulty code believes itself to be in.
Misreading: TypeAlias = Callable[[Observed], Observed]

_ROUNDING = 1e-5  # of an index's size; it covers float32, running means and losses heard to 6 decimals


def rounding_of(values: Floats) -> Floats:
    """Return how far rounding may have moved each value."""
    return _ROUNDING * np.maximum(1, np.abs(values))


def near_lowest(index: Floats, error: float | Floats = 0.0) -> Bools:
    """Mark the machines whose index could be the lowest, if each is off by its rounding and by `error`."""
    with np.errstate(invalid="ignore"):
        slack = np.where(np.isfinite(index), rounding_of(index) + error, 0)
        return np.asarray(index - slack <= (index + slack).min(axis=1, keepdims=True))


def untried_or_best(seen: Observed, index: Floats) -> Bools:
    """Mark what a policy may pull if it gives untried machines some index of its own: these, or the best other one."""
    untried = seen.counts == 0
    return np.asarray(untried | near_lowest(np.where(untried, np.inf, index)))


def usual_greedy_rules(rules: Rules, tolerance: float = 0.0) -> list[PullRule]:
    """Return the ways to be greedy: an untried machine comes first, or last, or has a reward or a loss of 0."""
    starts = dict.fromkeys([-np.inf, rules.reward_offset, 0.0, np.inf])
    return [partial(_best_estimates, start, tolerance) for start in starts]


def _best_estimates(start: float, tolerance: float, seen: Observed) -> Bools:
    return near_lowest(np.where(seen.counts == 0, start, seen.means), tolerance)


def right_indices(policy: BuiltinPolicy, seen: Observed) -> list[Floats]:
    """Return the policy's indices, and also those with t − 1 for t if that is as good."""
    indices = [policy.steady_index(seen)]
    if policy.takes_log_of_time:
        indices.append(policy.steady_index(replace(seen, t=np.maximum(seen.t - 1, 1))))
    return indices


def with_schedule(policy: BuiltinPolicy, seen: Observed, best: Bools) -> Bools:
    """Mark the machines that are still owed scheduled pulls, in any order, and `best` once there are none."""
    owed = seen.counts < policy.scheduled_pulls
    return np.where(owed.any(axis=1, keepdims=True), owed, best)
