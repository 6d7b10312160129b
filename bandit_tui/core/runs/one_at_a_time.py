"""Someone's policy plays its games one after another, each from a fresh start. This defines its score."""

import math
import time
from collections.abc import Callable

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bandit_tui.core.errors import BanditError
from bandit_tui.core.runs.side_by_side import BatchOfMachines
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.fresh_start import UserPlayer, fresh_player
from bandit_tui.core.user_code.generators import GLOBAL_GENERATORS, generator_states
from bandit_tui.core.user_code.reachable import Reach
from bandit_tui.core.user_code.user_policy import UserPolicy

_LOSSES_AT_ONCE = 5_000
_TRIAL_ROUNDS = 500  # over all its games
_MOST_TRIAL_GAMES = 5


def ignore_pulls(_pulls: int) -> None:
    """Ignore pulls that are no part of the progress."""


class Games:
    """The games of a range of seeds, to be played one at a time."""

    def __init__(self, settings: Settings, seeds: range) -> None:
        self.seeds = seeds
        self._settings = settings
        self._machines = BatchOfMachines.deal(settings, np.arange(seeds.start, seeds.stop, dtype=np.int64))

    def settings_of(self, run: int) -> Settings:
        return replace(self._settings, seed=self.seeds[run])

    def play(
        self, player: UserPlayer, run: int, rounds: int, count_pulls: Callable[[int], None] = ignore_pulls
    ) -> list[int]:
        """Play the first `rounds` rounds of one game, and return the player's pulls."""
        pulls = []
        rounds_at_once = _LOSSES_AT_ONCE // self._settings.arms
        for first in range(1, rounds + 1, rounds_at_once):
            stretch = range(first, min(first + rounds_at_once, rounds + 1))
            for losses in self._machines.all_losses(run, stretch).tolist():
                machine = player.select()
                player.update(machine, losses[machine])
                pulls.append(machine)
            count_pulls(len(stretch))
        return pulls

    def play_each(
        self, policy: UserPolicy, rounds: int, count_pulls: Callable[[int], None] = ignore_pulls, quiet: bool = False
    ) -> NDArray[np.int16]:
        """Play every game from a fresh start, and return the pulls in shape (runs, rounds)."""
        pulls = np.empty((len(self.seeds), rounds), np.int16)
        for run in range(len(self.seeds)):
            with fresh_player(policy, self.settings_of(run), quiet) as player:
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
    count = min(math.ceil(_TRIAL_ROUNDS / rounds), _MOST_TRIAL_GAMES)
    games = Games(settings, seeds[:count])
    try:
        first = games.play_each(policy, rounds, quiet=True)
    except BanditError:
        if policy.is_loaded_anew:
            games.play_each(policy, rounds)  # fails again, and now shows what the policy printed on the way
        raise
    started = time.perf_counter()
    second = games.play_each(policy, rounds, quiet=True)
    seconds_per_round = (time.perf_counter() - started) / second.size

    two_games = Games(settings, seeds[:2])
    draws = [_draws(policy, two_games, run, rounds) for run in range(len(two_games.seeds))]
    is_repeatable = np.array_equal(first, second)
    return Trial(
        is_repeatable=is_repeatable,
        has_unseeded_generator=not is_repeatable and _draws(policy, two_games, 0, rounds).own != draws[0].own,
        shares_a_stream=len(draws) == 2 and not draws[0].used.isdisjoint(draws[1].used),
        seconds_per_game=seconds_per_round * settings.rounds,
    )


class _Draws(msgspec.Struct, frozen=True):
    """The states of a policy's random generators in one game."""

    own: set[bytes]  # of those that it holds itself, before the first round
    used: set[bytes]  # of all that it drew from, before the first round and after the last


def _draws(policy: UserPolicy, games: Games, run: int, rounds: int) -> _Draws:
    with fresh_player(policy, games.settings_of(run), quiet=True) as player:
        own = generator_states(Reach(player.user_object).values)
        before = own | generator_states(GLOBAL_GENERATORS)
        games.play(player, run, rounds)
        after = generator_states([*Reach(player.user_object).values, *GLOBAL_GENERATORS])
    return _Draws(own, before ^ after)
