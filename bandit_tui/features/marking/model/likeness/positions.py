"""Turns played games into the positions in which their moves were chosen, with a row for each move."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.observed import Observed, Opening, Tally, empirical_means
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
    return msgspec.structs.replace(seen, _streams=draws.absorb(seen._streams, key))


def has_untried(seen: Observed) -> Bools:
    """Tell for each position, as a column, whether some machine has not been pulled yet."""
    return np.asarray(seen.counts.min(axis=1, keepdims=True) == 0)
