"""The Python API: one call plays a game, and one runs a simulation."""

import operator
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeGuard, cast

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.observed import Observed
from bandit_tui.core.options import Options
from bandit_tui.core.parsing import parse_means
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.runs.findings import Finding, SlowClass
from bandit_tui.core.runs.runner import DEFAULT_RUNS, run_simulation
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.python_policy import PythonPolicy
from bandit_tui.core.user_code.user_policy import PolicyCode
from bandit_tui.features.simulate.views.spreadsheet import per_run_columns
from bandit_tui.game.review.model.game_report import session_report
from bandit_tui.game.session.new_game import play_through
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.kit.own_policies.words import finding_text
from bandit_tui.storage.scenarios import resolve_game

__all__ = ["BanditError", "Observed", "play", "simulate"]

_MOST_PULLS = limits.GAME.rounds + 1  # so that an endless iterator is refused too
# Only a scenario can list machines.
_GAME_OPTIONS = [name for name in Options.__struct_fields__ if name != "machines"] + ["scenario"]


def play(player: Iterable[int] | str | PolicyCode, **game: Any) -> dict[str, Any]:
    """Play one game, and return what `bandit-tui play --json` prints, with machines counted from 0.

    `player` is the machines to pull, or a policy to play every round: a built-in one such as
    "thompson", a class or a function. `game` takes the command line's game options by name.
    """
    new_game = requested_game(*_options_and_scenario(game))
    pulls: list[int] = []
    if _is_one_policy(player):
        new_game = replace(new_game, autopilot=_policy(player, new_game.settings))
    else:
        arms = max(table.settings.arms for table in new_game.set.tables) if new_game.set else new_game.settings.arms
        pulls = [_checked_machine(machine, arms) for machine in islice(cast(Iterable[int], player), _MOST_PULLS)]
    *_, session = play_through(new_game, "", pulls)
    return dict(msgspec.to_builtins(session_report(session, first_machine=0)))


def simulate(
    policies: Sequence[str | PolicyCode] | str | PolicyCode = (),
    *,
    runs: int = DEFAULT_RUNS,
    jobs: int | None = 1,
    per_run: bool = False,
    **game: Any,
) -> dict[str, Any]:
    """Run policies on the same seeds, and return what `bandit-tui simulate --json` prints.

    `jobs=None` uses every core, and a script then needs an `if __name__ == "__main__":` guard.
    A function that cannot reach another process, such as a lambda, is played in this one.
    `per_run=True` adds the key "per_run": the columns of `--per-run`, as arrays.
    A fault found in a policy of your own is reported as a `UserWarning`.
    """
    settings = resolve_game(*_options_and_scenario(game), limits.SIMULATION, default_seed=0).settings
    if _is_one_policy(policies):
        policies = [policies]
    if not policies:
        policies = [settings.rival]
    chosen = [_policy(policy, settings) for policy in cast(Sequence[str | PolicyCode], policies)]
    simulated = run_simulation(settings, _labelled_apart(chosen), runs, jobs, tell=_warn, keeps_runs=per_run)
    report = dict(msgspec.to_builtins(simulated.report))
    if per_run:
        report["per_run"] = per_run_columns(simulated)
    return report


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
    try:
        # NumPy's numbers and arrays become Python's, which msgspec can check.
        plain_values = {name: np.asarray(value).tolist() for name, value in game.items()}
        return msgspec.convert(plain_values, Options)
    except ValueError as error:
        raise BanditError(str(error)) from None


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
    if not isinstance(finding, SlowClass):
        warnings.warn(finding_text(finding), stacklevel=1)
