"""The API's calls: one plays a game, one runs a simulation, and one reads stored games."""

import operator
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard, cast

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.app.api.results import GameResult, SimulationResult
from bandit_tui.core import limits, rewards
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.observed import Observed
from bandit_tui.core.options import Options
from bandit_tui.core.parsing import parse_means
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import silent
from bandit_tui.core.runs.runner import DEFAULT_RUNS
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.findings import Finding
from bandit_tui.core.user_code.fresh_start import PythonPolicy
from bandit_tui.core.user_code.user_policy import PolicyCode
from bandit_tui.features.history.export import tidy_rows
from bandit_tui.features.simulate.model import MOST_VALUES, StudyRequest, Sweep, plan_study, run_study
from bandit_tui.game.session.live_game import play_through
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.storage.disclosure import disclose
from bandit_tui.storage.folder import find_session, session_files
from bandit_tui.storage.hand_ins import class_sessions, holds_many
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.scenarios import resolve_game

__all__ = ["BanditError", "Observed", "play", "read_games", "simulate"]

_MOST_PULLS = limits.GAME.rounds + 1  # so that an endless iterator is refused too
_GAME_OPTIONS = [*Options.__struct_fields__, "scenario"]


def play(player: Iterable[int] | str | PolicyCode, **game: Any) -> GameResult:
    """Play one game, and return what `bandit-tui play --json` prints, with machines counted from 0.

    `player` is the machines to pull, or a policy to play every round: a built-in one such as
    "thompson", a class or a function. `game` takes the command line's game options by name.
    """
    given, scenario = _options_and_scenario(game)
    new_game = requested_game(_in_losses(given), scenario)
    new_game = replace(new_game, settings=_shown_as_listed(new_game.settings, given))
    pulls: list[int] = []
    if _is_one_policy(player):
        new_game = replace(new_game, autopilot=_policy(player, new_game.settings))
    else:
        arms = max(table.settings.arms for table in new_game.set.tables) if new_game.set else new_game.settings.arms
        pulls = [_checked_machine(machine, arms) for machine in islice(cast(Iterable[int], player), _MOST_PULLS)]
    *_, session = play_through(new_game, "", pulls)
    return GameResult(session)


def simulate(
    policies: Sequence[str | PolicyCode] | Mapping[str, str | PolicyCode] | str | PolicyCode = (),
    *,
    runs: int = DEFAULT_RUNS,
    jobs: int | None = 1,
    per_run: bool = False,
    sweep: Mapping[str, Iterable[float] | str] | None = None,
    **game: Any,
) -> SimulationResult:
    """Run policies on the same seeds, and return what `bandit-tui simulate --json` prints.

    A dict of policies gives each a label, as in {"bold": "ucb:alpha=0.5"}.
    `jobs=None` uses every core, and a script then needs an `if __name__ == "__main__":` guard.
    A function that cannot reach another process, such as a lambda, is played in this one.
    `per_run=True` adds the key "per_run": the columns of `--per-run`, as arrays.
    `sweep` gives the values of what is to vary, as in {"epsilon": [0.01, 0.1]} or {"alpha": "1/16..4"}.
    A fault found in a policy of your own is reported as a `UserWarning`.
    """
    given, scenario = _options_and_scenario(game)
    labels = []
    if isinstance(policies, Mapping):
        labels = [str(label) for label in policies]
        policies = list(policies.values())
    listed = cast(
        list[str | PolicyCode], [policies] if _is_one_policy(policies) else list(cast(Sequence[Any], policies))
    )

    def resolve(options: Options) -> Settings:
        settings = resolve_game(_in_losses(options), scenario, limits.SIMULATION, default_seed=0).settings
        return _shown_as_listed(settings, options)

    def load(settings: Settings) -> list[Policy]:
        return _labelled_apart([_policy(policy, settings) for policy in listed or [settings.rival]])

    plan = plan_study(StudyRequest(given, scenario, resolve, load), _sweeps(sweep or {}))
    return SimulationResult(run_study(replace(plan, labels=labels), runs, jobs, silent, _warn, per_run))


def read_games(*names: str | PathLike[str], reveal: bool = False) -> list[dict[str, Any]]:
    """Return the rows that `bandit-tui export` writes, as a dict for each round and player.

    A name is a session's path or id, a folder or a zip. Without one, all your own games are read.
    A file in a folder or a zip that is no game is reported as a `UserWarning`.
    """
    if not all(isinstance(name, str | PathLike) for name in names):
        raise BanditError("read_games takes each path as an argument of its own, as in read_games(*paths)")
    paths = [Path(name) for name in names] or [file.path for file in session_files()]
    sessions = []
    for path in paths:
        if names and not holds_many(path):
            sessions.append(read_session(find_session(str(path))))
            continue
        for read, _ in class_sessions([path]):
            if isinstance(read, Rejected):
                warnings.warn(f"{read.file}: {read.reason}", stacklevel=2)
            else:
                sessions.append(read)
    games = [(table, disclose(table, reveal)) for session in sessions for table in session.tables]
    return tidy_rows(games, with_files=any(map(holds_many, paths)))


def _sweeps(sweep: Mapping[str, Iterable[float] | str]) -> list[Sweep]:
    try:
        return [
            Sweep.parse(f"{name}={values}")
            if isinstance(values, str)
            else Sweep.of(name, [float(value) for value in islice(values, MOST_VALUES + 1)])
            for name, values in sweep.items()
        ]
    except BanditError:
        raise
    except (AttributeError, TypeError, ValueError):
        raise BanditError('sweep takes names and their numbers, as in sweep={"alpha": [0.5, 1, 2]}') from None


def _in_losses(given: Options) -> Options:
    """Turn listed machines into losses. Under `rewards=True` their numbers are rewards, as those of `means` are."""
    if not given.machines or not given.rewards:
        return given
    return replace(given, machines=rewards.listed_as_losses(given.machines))


def _shown_as_listed(settings: Settings, given: Options) -> Settings:
    if not given.machines or not given.rewards:
        return settings
    return settings.with_reward_offset(rewards.offset_of_listed(given.machines))


def _options_and_scenario(game: dict[str, Any]) -> tuple[Options, str | None]:
    for name in game:
        if name not in _GAME_OPTIONS:
            raise unknown("option", name, _GAME_OPTIONS)
    scenario = game.pop("scenario", None)
    if scenario is not None:
        scenario = str(scenario)  # it may be a Path
    return _options(game), scenario


def _options(game: dict[str, Any]) -> Options:
    if isinstance(game.get("means"), str):
        game = game | {"means": parse_means(game["means"])}
    if any(isinstance(machine, int | float) for machine in np.ravel(game.get("machines", []))):
        raise BanditError('each of machines is a dict with a "family"; for a list of numbers, use means=')
    try:
        plain_values = {name: _plain(value) for name, value in game.items()}
        return msgspec.convert(plain_values, Options)
    except ValueError as error:
        raise BanditError(str(error)) from None


def _plain(value: Any) -> Any:
    """Turn NumPy's numbers and arrays into Python's, which msgspec can check."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return np.asarray(value).tolist()


def _checked_machine(machine: int, arms: int) -> int:
    machine = operator.index(machine)  # takes NumPy's integers, and refuses a float
    if not 0 <= machine < arms:
        raise BanditError(f"in Python the machines are 0 to {arms - 1}, not {machine}")
    return machine


def _policy(policy: str | PolicyCode, settings: Settings) -> Policy:
    if isinstance(policy, str):
        return settings.player_policy(policy)
    return PythonPolicy.of(policy)


def _labelled_apart(policies: Sequence[Policy]) -> list[Policy]:
    """Number the classes and functions that have the name of another policy, as two lambdas do."""
    names = [policy.spec for policy in policies]
    labelled = []
    for place, policy in enumerate(policies):
        if isinstance(policy, PythonPolicy) and names.count(policy.spec) > 1:
            number = names[: place + 1].count(policy.spec)
            policy = replace(policy, spec=f"{policy.spec} ({number})")
        labelled.append(policy)
    return labelled


def _is_one_policy(given: object) -> TypeGuard[str | PolicyCode]:
    """Tell one policy from a list. An instance of a policy class counts, so that it is refused with the reason."""
    return isinstance(given, str) or callable(given) or hasattr(given, "select")


def _warn(finding: Finding) -> None:
    if not finding.is_only_about_speed:
        warnings.warn(finding.text, stacklevel=1)
