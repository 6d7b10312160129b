"""The Python API: one call plays a game, and one runs a simulation."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np

from bandit_tui.analysis.simulation.runner import DEFAULT_RUNS, run_simulation
from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.game import SCRIPT
from bandit_tui.core.options import Options
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.policies.user_policy import IndexFunction, UserPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.play.live_game import LiveGame
from bandit_tui.render.game_report import game_report
from bandit_tui.storage.scenarios import resolve

_GAME_OPTIONS = (*(name for name in Options.__struct_fields__ if name != "machines"), "scenario")


def play(player: Iterable[int] | str | IndexFunction, **game: Any) -> dict[str, Any]:
    """Play one game, and return what `bandit-tui play --json` prints, with machines counted from 0.

    `player` is the machines to pull, or a policy to play every round: a built-in one such as
    "thompson", or a function. `game` takes the command line's game options by name.
    """
    live = LiveGame(_settings(game, limits.GAME))
    if isinstance(player, str) or callable(player):
        live.play_out(_policy(player, live.settings))
    else:
        for machine in map(operator.index, player):
            if not 0 <= machine < live.settings.arms:
                raise BanditError(f"in Python the machines are 0 to {live.settings.arms - 1}, not {machine}")
            live.pull(machine, SCRIPT)
    return game_report(live.game, first_machine=0)


def simulate(
    policies: Sequence[str | IndexFunction] | str | IndexFunction = (),
    *,
    runs: int = DEFAULT_RUNS,
    jobs: int | None = 1,
    **game: Any,
) -> dict[str, Any]:
    """Run policies on the same seeds, and return what `bandit-tui simulate --json` prints.

    `jobs=None` uses every core; policies must then be functions that a module defines by name.
    """
    settings = _settings(game, limits.SIMULATION, default_seed=0)
    listed = [policies] if isinstance(policies, str) or callable(policies) else policies
    chosen = [_policy(policy, settings) for policy in listed or [settings.rival]]
    report: dict[str, Any] = msgspec.to_builtins(run_simulation(settings, chosen, runs, jobs))
    return report


def _settings(game: dict[str, Any], size: limits.Size, default_seed: int | None = None) -> Settings:
    for name in game.keys() - _GAME_OPTIONS:
        raise unknown("option", name, _GAME_OPTIONS)
    scenario = game.pop("scenario", None)
    try:
        options = msgspec.convert({name: np.asarray(value).tolist() for name, value in game.items()}, Options)
    except ValueError as error:
        raise BanditError(str(error)) from None
    return resolve(options, None if scenario is None else str(scenario), size, default_seed)[0]


def _policy(policy: str | IndexFunction, settings: Settings) -> Policy:
    if isinstance(policy, str):
        return settings.policy(policy)
    name = getattr(policy, "__name__", type(policy).__name__)
    return UserPolicy(policy, name, name)
