"""Checks that an array function answers for a game in a batch as it would for that game alone.

While the batch is played, the function's answers in every round of a few games go into a checksum for each game.
Afterwards each of those games is played alone, from a fresh start, and must give the same checksum.
"""

import functools
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import lowest
from bandit_tui.core.runs.findings import Cause
from bandit_tui.core.runs.one_at_a_time import Games
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.array_function import FunctionPlayer, NoIndex, checked_index
from bandit_tui.core.user_code.fresh_start import fresh_code
from bandit_tui.core.user_code.generators import Stage, next_draws, seed_generators
from bandit_tui.core.user_code.user_policy import PolicyCode, UserPolicy


class BatchIsWrong(Exception):
    def __init__(self, cause: Cause, failure: str = "") -> None:
        super().__init__(cause, failure)  # so that it can come back from a worker
        self.cause = cause
        self.failure = failure


class BatchCheck:
    """Checks that an array function answers for a game in a batch as it would for that game alone."""
    def __init__(self, policy: UserPolicy, settings: Settings, seeds: range, games: int) -> None:
        self._policy = policy
        self._settings = settings
        self._seeds = seeds
        # Evenly spread, and away from the first and the last row, for which a stray [0] or [-1] is right.
        self._runs = [(2 * game + 1) * len(seeds) // (2 * games) for game in range(games)]
        self._checksums = [0] * games

    @contextmanager
    def playing(self) -> Iterator[Callable[[Observed], Ints]]:
        """Give the function that chooses the batch's pulls, and adds its answers to each checked game's checksum."""
        seed = self._seeds[0]
        with fresh_code(self._policy, seed) as function:
            yield functools.partial(self._choose, function)
            draws_after_playing = next_draws()
            seed_generators(seed, Stage.PLAYING)
            if draws_after_playing != next_draws():
                raise BatchIsWrong(Cause.GLOBAL_GENERATOR)

    def _choose(self, function: PolicyCode, seen: Observed) -> Ints:
        try:
            index = checked_index(self._policy, function, seen)
        except NoIndex as fault:  # one at a time, it either works or fails in a game that can be named
            raise BatchIsWrong(Cause.FAILS, str(fault)) from None
        pulls = lowest(index)
        self._checksums = _extended(self._checksums, index[self._runs], pulls[self._runs].tolist())
        return pulls

    def confirm(self, rounds: int) -> None:
        """Raise `BatchIsWrong` unless each checked game goes the same way alone as it did in the batch."""
        for run, in_batch in zip(self._runs, self._checksums, strict=True):
            alone = self._checksum_alone(run, rounds)
            if alone == in_batch:
                continue
            if alone == self._checksum_alone(run, rounds, asks_twice=True):
                raise BatchIsWrong(Cause.MIXES_GAMES)
            raise BatchIsWrong(Cause.SHARES_STATE)

    def _checksum_alone(self, run: int, rounds: int, asks_twice: bool = False) -> int | None:
        """Return the checksum of one game played alone. Asking twice a round changes it only if state is kept."""
        games = Games(self._settings, self._seeds[run : run + 1])
        settings = games.settings_of(0)
        with fresh_code(self._policy, settings.seed, quiet=True) as function:
            player = _ChecksumPlayer(self._policy, function, settings)
            player.asks_twice = asks_twice
            try:
                games.play(player, 0, rounds)
            except BanditError:
                if not asks_twice:
                    raise
                return None  # its state may need the rounds in order
        return player.checksum


class _ChecksumPlayer(FunctionPlayer):
    asks_twice = False
    checksum = 0

    def select(self) -> int:
        if self.asks_twice:
            self.index()
        index = self.index()
        machine = int(index.argmin())
        (self.checksum,) = _extended([self.checksum], index, [machine])
        return machine


def _extended(checksums: list[int], index: Floats, pulls: list[int]) -> list[int]:
    """Add one round to each game's checksum. The whole index goes in, as it shows a fault before a pull does."""
    # NumPy may round a sum differently in a batch, so only 7 digits count. Adding π hides such noise around 0 too.
    with np.errstate(over="ignore"):
        rounded = (index + np.pi).astype(np.float32)
    return [
        zlib.crc32(row.tobytes() + pull.to_bytes(2), checksum)
        for checksum, row, pull in zip(checksums, rounded, pulls, strict=True)
    ]
