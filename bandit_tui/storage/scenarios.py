"""Scenarios: a game's options in a TOML file, with a title and a lesson."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.game import SHOW_LEVELS, Show
from bandit_tui.core.machines.catalog import ALL_FAMILIES
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.storage.files import NOT_UTF8, FileError, open_text

_FOLDER = Path(__file__).with_name("builtin")
BUILTIN = ("close-race", "needle", "greedy-trap", "jackpot", "overconfident", "testbed")

_MACHINE_KEYS = {name: ("family", *family.__struct_fields__) for name, family in ALL_FAMILIES.items()}
# tomllib takes quadratic time and memory over a key such as a.a.a.a…
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")
_UNDECODED = re.compile("[\udc80-\udcff]")


class Scenario(Options, frozen=True, kw_only=True):
    title: str = ""
    description: str = ""
    show: Show | None = None


def load_scenario(source: str) -> Scenario:
    """A built-in scenario by name, or a file."""
    path = _FOLDER / f"{source}.toml" if source in BUILTIN else Path(source)
    if not os.path.lexists(path) and path.name == source and not path.suffix:
        raise unknown("scenario", source, BUILTIN)
    with open_text(path, "scenario", limits.MAX_SCENARIO_MB) as file:
        text = file.read()
    for pattern, cause in ((_UNDECODED, NOT_UTF8), (_DEEP_KEY, "a key is nested too deeply")):
        if found := pattern.search(text):
            raise FileError(path, cause, text.count("\n", 0, found.start()) + 1)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise FileError(path, "the TOML is nested too deeply") from None
    except ValueError as error:
        raise FileError(path, f"this is not valid TOML: {str(error)[:200]}") from None
    if not table:
        raise FileError(path, "the file is empty")
    return _convert(table, text, path)


def _convert(table: dict[str, Any], text: str, path: Path) -> Scenario:
    for key, error in _unknown_names(table):
        raise FileError(path, str(error), _line_of(key, text))
    try:
        return msgspec.convert(table, Scenario)
    except msgspec.ValidationError as error:
        message = str(error)
        at = re.search(r"`\$\.(\w+)(?:\[(\d+)])?", message)
        nth = int(at[2]) if at and at[2] and at[1] == "machines" else 0
        raise FileError(path, message[:200], _line_of(at[1], text, nth) if at else None) from None


def _unknown_names(table: dict[str, Any]) -> Iterator[tuple[str, BanditError]]:
    """Each with the key whose line to point at."""
    if isinstance(show := table.get("show"), str) and show not in SHOW_LEVELS:
        yield "show", unknown("show level", show, SHOW_LEVELS)
    yield from _unknown_keys("key", table, Scenario.__struct_fields__)
    machines = table.get("machines")
    for machine in machines if isinstance(machines, list) else ():
        family = machine.get("family") if isinstance(machine, dict) else None
        if isinstance(family, str) and family not in _MACHINE_KEYS:
            yield family, unknown("family", family, _MACHINE_KEYS)
        elif isinstance(family, str):
            yield from _unknown_keys(f"{family} machine key", machine, _MACHINE_KEYS[family])


def _unknown_keys(what: str, table: dict[str, Any], known: tuple[str, ...]) -> Iterator[tuple[str, BanditError]]:
    return ((key, unknown(what, key, known)) for key in table if key not in known)


def _line_of(key: str, text: str, nth: int = 0) -> int | None:
    """The line that sets `key`, where that is plain to see."""
    sets_key = re.compile(rf"[ \t\[]*+{re.escape(key[:100])}[ \t]*+[=\]]").match
    lines = [number for number, line in enumerate(text.split("\n"), 1) if sets_key(line)]
    return lines[nth] if nth < len(lines) and (len(lines) == 1 or key == "machines") else None


def resolve(
    given: Options, source: str | None, size: limits.Size = limits.GAME, default_seed: int | None = None
) -> tuple[Settings, Scenario]:
    """The settings that options make, over the scenario at `source` if there is one."""
    scenario = Scenario() if source is None else load_scenario(source)
    if all(options.seed is None and not options.daily for options in (given, scenario)):
        given = msgspec.structs.replace(given, seed=default_seed)
    if source is None:
        return make_settings(given, size), scenario
    try:
        return make_settings(given, size, scenario, printable(source)), scenario
    except BanditError as error:
        raise BanditError(f"with scenario {source}: {error}") from None
