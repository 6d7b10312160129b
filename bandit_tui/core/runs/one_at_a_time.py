"""Plays someone's policy game by game, each from a fresh start. That defines its score, which a batch must match.


While a batch is played, an array function's answers in every round of a few games go into a checksum for each game.
Afterwards each of those games is played alone, from a fresh start, and must give the same checksum.
"""

import functools
import math
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bandit_tui.core import regret
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import lowest
from bandit_tui.core.runs.findings import Cause
from bandit_tui.core.runs.side_by_side import BatchOfMachines
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, Stage, generator_states, next_draws, seed_generators
from bandit_tui.core.user_code.players import (
    Briefing,
    FunctionPlayer,
    NoIndex,
    checked_index,
    fresh_code,
    fresh_player,
)
from bandit_tui.core.user_code.reachable import Snapshot
from bandit_tui.core.user_code.user_policy import PolicyCode, UserPolicy

_LOSSES_AT_ONCE = 5_000
_TRIAL_ROUNDS = 500  # of each game
_TRIAL_MOVES = 500  # over all its games
_MOST_TRIAL_GAMES = 5


def ignore_pulls(_pulls: int) -> None:
    """Ignore pulls that are no part of the progress."""


class Chooser(Protocol):
    """Whatever can choose machines and hear their losses."""

    def select(self) -> int: ...

    def update(self, machine: int, loss: float) -> None: ...


class Games:
    """The games of a range of seeds, to be played one at a time."""

    def __init__(self, settings: Settings, seeds: range) -> None:
        self.seeds = seeds
        self._settings = settings
        self._machines = BatchOfMachines.deal(settings, np.arange(seeds.start, seeds.stop, dtype=np.int64))

    def settings_of(self, run: int) -> Settings:
        return replace(self._settings, seed=self.seeds[run])

    def play(
        self, player: Chooser, run: int, rounds: int, count_pulls: Callable[[int], None] = ignore_pulls
    ) -> list[int]:
        """Play the first `rounds` rounds of one game, and return the player's pulls. It chooses once a move."""
        pulls: list[int] = []
        stakes = iter(self._settings.stakes or ())
        move_end = 0
        rounds_at_once = _LOSSES_AT_ONCE // self._settings.arms
        for first in range(1, rounds + 1, rounds_at_once):
            stretch = range(first, min(first + rounds_at_once, rounds + 1))
            for losses in self._machines.all_losses(run, stretch).tolist():
                if len(pulls) == move_end:
                    machine = player.select()
                    move_end += next(stakes, 1)
                player.update(machine, losses[machine])
                pulls.append(machine)
            count_pulls(len(stretch))
        return pulls

    def pseudo_regret(self, run: int, pulls: Ints) -> float:
        counts = np.bincount(pulls, minlength=self._settings.arms).astype(np.float64)
        return float(regret.pseudo_regret(counts[None], regret.gaps(self._machines.means[run, None]))[0])

    def play_each(
        self, policy: UserPolicy, rounds: int, count_pulls: Callable[[int], None] = ignore_pulls, quiet: bool = False
    ) -> NDArray[np.int16]:
        """Play every game from a fresh start, and return the pulls in shape (runs, rounds)."""
        pulls = np.empty((len(self.seeds), rounds), np.int16)
        for run in range(len(self.seeds)):
            with fresh_player(policy, Briefing.of(self.settings_of(run)), quiet) as player:
                pulls[run] = self.play(player, run, rounds, count_pulls)
        return pulls


class Trial(msgspec.Struct, frozen=True):
    is_repeatable: bool
    has_unseeded_generator: bool
    shares_a_stream: bool  # two games drew the same random numbers
    seconds_per_game: float


def try_out(policy: UserPolicy, settings: Settings, seeds: range) -> Trial:
    """Play the first few games twice, or the start of one long game, to see how fast and repeatable a policy is."""
    rounds = min(settings.rounds, _TRIAL_ROUNDS)
    moves = settings.move_at(rounds - 1) + 1  # only a choice can show that two games differ
    count = min(math.ceil(_TRIAL_MOVES / moves), _MOST_TRIAL_GAMES)
    games = Games(settings, seeds[:count])
    try:
        first = games.play_each(policy, rounds, quiet=True)
    except BanditError:
        if policy.is_loaded_anew:
            games.play_each(policy, rounds)  # fails again, and now shows what the policy printed on the way
        raise
    started = time.perf_counter()
    second = games.play_each(policy, rounds, quiet=True)
    pulls_heard = len(games.seeds) * (settings.rules.opening_pulls + rounds)
    seconds_per_pull = (time.perf_counter() - started) / pulls_heard

    two_games = Games(settings, seeds[:2])
    draws = [_states_in_game(policy, two_games, run, rounds) for run in range(len(two_games.seeds))]
    is_repeatable = np.array_equal(first, second)
    return Trial(
        is_repeatable=is_repeatable,
        has_unseeded_generator=not is_repeatable and _states_in_game(policy, two_games, 0, rounds).own != draws[0].own,
        shares_a_stream=len(draws) == 2 and not draws[0].used.isdisjoint(draws[1].used),
        seconds_per_game=seconds_per_pull * settings.rules.horizon,
    )


class _GeneratorStates(msgspec.Struct, frozen=True):
    """The states of a policy's random generators in one game."""

    own: set[bytes]  # of those that it holds itself, before the first round
    used: set[bytes]  # of all that it drew from, before the first round and after the last


def _states_in_game(policy: UserPolicy, games: Games, run: int, rounds: int) -> _GeneratorStates:
    with fresh_player(policy, Briefing.of(games.settings_of(run)), quiet=True) as player:
        own = generator_states(Snapshot(player.user_object).values)
        before = own | generator_states(GLOBAL_GENERATORS)
        games.play(player, run, rounds)
        after = generator_states([*Snapshot(player.user_object).values, *GLOBAL_GENERATORS])
    return _GeneratorStates(own, before ^ after)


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
        self._checksums = _add_round(self._checksums, index[self._runs], pulls[self._runs].tolist())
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
            player = _ChecksumPlayer(self._policy, function, Briefing.of(settings))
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
        (self.checksum,) = _add_round([self.checksum], index, [machine])
        return machine


def _add_round(checksums: list[int], index: Floats, pulls: list[int]) -> list[int]:
    """Add one round to each game's checksum. The whole index goes in, as it shows a fault before a pull does."""
    # NumPy may round a sum differently in a batch, so only 7 digits count. Adding π hides such noise around 0 too.
    with np.errstate(over="ignore"):
        rounded = (index + np.pi).astype(np.float32)
    return [
        zlib.crc32(row.tobytes() + pull.to_bytes(2), checksum)
        for checksum, row, pull in zip(checksums, rounded, pulls, strict=True)
    ]
