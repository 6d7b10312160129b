"""Scenarios: a game's options in a TOML file, with a title and a lesson."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.game import SHOW_LEVELS, Show
from bandit_tui.core.machines.catalog import ALL_FAMILIES
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.storage.files import FileError, parser_cause
from bandit_tui.storage.toml_file import TomlFile, read_toml

BUILTIN_SCENARIOS = ("close-race", "needle", "greedy-trap", "jackpot", "overconfident", "testbed")

_BUILTIN_FOLDER = Path(__file__).with_name("builtin")
# Where msgspec says that a bad value is: `$.rounds`, or `$.machines[2].sd`.
_LOCATION = re.compile(r"`\$\.(?P<key>\w+)(?:\[(?P<position>\d+)])?")


class Scenario(Options, frozen=True, kw_only=True):
    title: str = ""
    description: str = ""
    show: Show | None = None


def resolve(
    given: Options, source: str | None, size: limits.Size = limits.GAME, default_seed: int | None = None
) -> tuple[Settings, Scenario]:
    """The settings that options make, over the scenario at `source` if there is one."""
    scenario = Scenario()
    if source is not None:
        scenario = load_scenario(source)
    if not _chooses_a_seed(given) and not _chooses_a_seed(scenario):
        given = replace(given, seed=default_seed)
    if source is None:
        return make_settings(given, size), scenario
    try:
        return make_settings(given, size, scenario, printable(source)), scenario
    except BanditError as error:
        raise BanditError(f"with scenario {source}: {error}") from None


def _chooses_a_seed(options: Options) -> bool:
    return options.seed is not None or bool(options.daily)


def load_scenario(source: str) -> Scenario:
    """A built-in scenario by name, or a file."""
    file = read_toml(_find(source), "scenario", limits.MAX_SCENARIO_MB)
    _check_names(file)
    try:
        return msgspec.convert(file.table, Scenario)
    except msgspec.ValidationError as error:
        raise FileError(file.path, parser_cause(error), _line_of_bad_value(file, error)) from None


def _find(source: str) -> Path:
    if source in BUILTIN_SCENARIOS:
        return _BUILTIN_FOLDER / f"{source}.toml"
    path = Path(source)
    is_a_bare_name = path.name == source and not path.suffix
    if is_a_bare_name and not os.path.lexists(path):
        raise unknown("scenario", source, BUILTIN_SCENARIOS)
    return path


def _check_names(file: TomlFile) -> None:
    """A misspelt name gets a suggestion here. Values of the wrong type are left to msgspec."""
    show = file.table.get("show")
    if isinstance(show, str) and show not in SHOW_LEVELS:
        raise _at_key(file, "show", unknown("show level", show, SHOW_LEVELS))
    _check_keys(file, file.table, "key", Scenario.__struct_fields__)
    machines = file.table.get("machines")
    if isinstance(machines, list):
        for machine in machines:
            if isinstance(machine, dict):
                _check_machine_names(file, machine)


def _check_machine_names(file: TomlFile, machine: dict[str, Any]) -> None:
    family = machine.get("family")
    if not isinstance(family, str):
        return
    if family not in ALL_FAMILIES:
        raise _at_key(file, family, unknown("family", family, ALL_FAMILIES))
    known = ("family", *ALL_FAMILIES[family].__struct_fields__)
    _check_keys(file, machine, f"{family} machine key", known)


def _check_keys(file: TomlFile, table: dict[str, Any], what: str, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise _at_key(file, key, unknown(what, key, known))


def _at_key(file: TomlFile, key: str, error: BanditError) -> FileError:
    return FileError(file.path, str(error), _line_of(file, key))


def _line_of_bad_value(file: TomlFile, error: msgspec.ValidationError) -> int | None:
    location = _LOCATION.search(str(error))
    if location is None:
        return None
    return _line_of(file, location["key"], int(location["position"] or 0))


def _line_of(file: TomlFile, key: str, position: int = 0) -> int | None:
    """The line that sets `key`, where that is plain to see."""
    lines = file.lines_that_set(key)
    if key == "machines":  # each machine has a [[machines]] line of its own
        if position < len(lines):
            return lines[position]
    elif len(lines) == 1:
        return lines[0]
    return None
