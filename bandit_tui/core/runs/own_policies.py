"""Plays someone's policy game by game, each from a fresh start, and checks that a batch matches that.

Games that are played one at a time define its score. Each game of an array function is played a second time, in
another row and among other games, and a few are also played alone. Each time it must make the same pulls for the same
indices. The indices count too, since they show a fault before a pull does.
"""

import functools
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Protocol

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bandit_tui.core import regret
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import MAX_SEED
from bandit_tui.core.observed import Observed, paid
from bandit_tui.core.policies.policy import lowest
from bandit_tui.core.runs.side_by_side import BatchOfMachines, Runs
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code import findings
from bandit_tui.core.user_code.generators import (
    GLOBAL_GENERATORS,
    Stage,
    generator_states,
    generators_held_by,
    may_seed_in_play,
    next_draws,
    seed_generators,
)
from bandit_tui.core.user_code.players import Briefing, ClassPlayer, NoIndex, checked_index, fresh_code, fresh_player
from bandit_tui.core.user_code.reachable import Snapshot
from bandit_tui.core.user_code.user_policy import PolicyCode, UserPolicy

_LOSSES_AT_ONCE = 5_000
_TRIAL_ROUNDS = 500  # of each game
_TRIAL_MOVES = 500  # over all its games
_MOST_TRIAL_GAMES = 5
_STRANGERS = 8  # the games that join a batch when it is played again
_LARGEST_INDEX = 1e15
_ROUNDING = 1e-9  # NumPy may round a sum differently in another batch
_LARGE_ODD = np.uint64(0x9E3779B97F4A7C15)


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

    @cached_property
    def worst_pseudo_regret(self) -> float:
        """The most that any policy can have in any of these games."""
        return self._settings.rounds * float(regret.gaps(self._machines.means).max())

    def losses_of(self, run: int, pulls: Ints) -> Floats:
        """Return what these pulls cost in one game."""
        return paid(self._machines.all_losses(run, range(1, len(pulls) + 1)), pulls)

    def play_each(
        self, policy: UserPolicy, rounds: int, count_pulls: Callable[[int], None] = ignore_pulls, quiet: bool = False
    ) -> NDArray[np.int16]:
        """Play every game from a fresh start, and return the pulls in shape (runs, rounds)."""
        pulls = np.empty((len(self.seeds), rounds), np.int16)
        for run in range(len(self.seeds)):
            with fresh_player(policy, Briefing.of(self.settings_of(run)), quiet) as player:
                pulls[run] = self.play(player, run, rounds, count_pulls)
        return pulls


def play_checked(
    policy: UserPolicy, settings: Settings, seeds: range, rounds: int, count_pulls: Callable[[int], None]
) -> NDArray[np.int16]:
    """Play every game, and then the first one again, to see that they have left nothing behind."""
    pulls = Games(settings, seeds).play_each(policy, rounds, count_pulls)
    if not np.array_equal(Games(settings, seeds[:1]).play_each(policy, rounds, quiet=True), pulls[:1]):
        raise not_repeatable(policy)
    return pulls


def not_repeatable(policy: UserPolicy) -> BanditError:
    return BanditError(findings.not_repeatable(policy.spec).text.removesuffix("."))


class Trial(msgspec.Struct, frozen=True):
    """What a few games show of a policy."""

    is_repeatable: bool
    about_its_seed: findings.Finding | None  # if it sets one of its own
    seconds_per_game: float


def try_out(policy: UserPolicy, settings: Settings, seeds: range) -> Trial:
    """Play the first few games twice, or the start of one long game, to see how fast and repeatable a policy is."""
    rounds = min(settings.rounds, _TRIAL_ROUNDS)
    moves = settings.move_at(rounds - 1) + 1  # only a choice can show that two games differ
    games = Games(settings, seeds[: min(math.ceil(_TRIAL_MOVES / moves), _MOST_TRIAL_GAMES)])
    try:
        first = games.play_each(policy, rounds, quiet=True)
    except BanditError:
        if policy.can_be_quiet:
            games.play_each(policy, rounds)  # fails again, and now shows what the policy printed on the way
        raise
    started = time.perf_counter()
    second = games.play_each(policy, rounds, quiet=True)
    pulls_heard = len(games.seeds) * (settings.rules.opening_pulls + rounds)
    seconds_per_game = (time.perf_counter() - started) / pulls_heard * settings.rules.horizon

    return Trial(np.array_equal(first, second), _about_its_seed(policy, games.settings_of(0)), seconds_per_game)


def _about_its_seed(policy: UserPolicy, settings: Settings) -> findings.Finding | None:
    """Look for a seed in the code that plays, and then for a generator that two games' objects begin alike with."""
    states = []
    for seed in (0, 1):
        with fresh_code(policy, seed, quiet=True) as code:
            if may_seed_in_play(Snapshot(code).values):
                return findings.seed_in_play(policy.spec)
            made = ClassPlayer(policy, code, Briefing.of(settings)).user_object if policy.is_class else None
            states.append(generator_states([*generators_held_by(made), *GLOBAL_GENERATORS]))
    return findings.replaced_seed(policy.spec) if states[0] & states[1] else None


class BatchIsWrong(Exception):
    """An array function cannot play its games in a batch. The message says why, to follow its name."""


class BatchCheck:
    """Plays some games with an array function, and keeps a digest of its answers in each of them."""

    def __init__(self, policy: UserPolicy, seeds: Ints, arms: int) -> None:
        self._policy = policy
        self._seeds = seeds
        self._pulls = np.zeros(len(seeds), np.uint64)
        self._indices = np.zeros((len(seeds), arms), order="F")

    @contextmanager
    def playing(self, quiet: bool = False) -> Iterator[Callable[[Observed], Ints]]:
        """Give the function that chooses the pulls of all the games, after a fresh start."""
        seed = int(self._seeds[0])
        with fresh_code(self._policy, seed, quiet) as function:
            yield functools.partial(self._choose, function)
            draws_after_playing = next_draws()
            seed_generators(seed, Stage.PLAYING)
            if draws_after_playing != next_draws():
                raise BatchIsWrong(findings.GLOBAL_GENERATOR)

    def _choose(self, function: PolicyCode, seen: Observed) -> Ints:
        try:
            index = checked_index(self._policy, function, seen)
        except NoIndex as fault:  # one at a time, it either works or fails in a game that can be named
            raise BatchIsWrong(findings.FAILS_IN_A_BATCH.format(fault)) from None
        pulls = lowest(index)
        self._pulls = self._pulls * _LARGE_ODD + pulls.astype(np.uint64)
        self._indices += _squeezed(index)
        return pulls

    def confirm(self, settings: Settings, rounds: int, games_alone: int) -> None:
        """Raise `BatchIsWrong` unless the games go the same way among other games, and a few of them alone."""
        runs = len(self._seeds)
        if games_alone < runs:
            strangers = (self._seeds[-1] + 1 + np.arange(_STRANGERS)) % MAX_SEED
            self._compare(settings, rounds, np.arange(runs)[::-1], strangers)
        for game in range(games_alone):
            # Evenly spread, and away from the first and the last row, for which a stray [0] or [-1] is right.
            run = (2 * game + 1) * runs // (2 * games_alone)
            self._compare(settings, rounds, np.array([run]), self._seeds[:0])

    def _compare(self, settings: Settings, rounds: int, runs: Ints, strangers: Ints) -> None:
        """Play these runs again, after the games of some other seeds, and compare the digests."""
        again = BatchCheck(self._policy, np.concatenate([strangers, self._seeds[runs]]), settings.arms)
        with again.playing(quiet=True) as choose:
            for _ in Runs(settings, again._seeds).play(choose, rounds):
                pass
        same_pulls = np.array_equal(self._pulls[runs], again._pulls[len(strangers) :])
        same_indices = np.allclose(self._indices[runs], again._indices[len(strangers) :], rtol=0, atol=_ROUNDING)
        if not (same_pulls and same_indices):
            raise BatchIsWrong(findings.MIXES_GAMES)


def _squeezed(index: Floats) -> Floats:
    """Map the indices into (−1, 1), in order, so that an infinite or a huge one hides no other in a sum."""
    finite = index.clip(-_LARGEST_INDEX, _LARGEST_INDEX)
    return np.asarray(finite / (1 + np.abs(finite)))
