"""Scenarios: a game's options in a TOML file, with a title and a lesson. Errors name the line."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, cast, get_args, get_origin

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits, rewards
from bandit_tui.core.errors import NOT_UTF8, BanditError, FileError, parser_cause, quoted
from bandit_tui.core.game import Show
from bandit_tui.core.machines.catalog import ALL_FAMILIES, family_names
from bandit_tui.core.options import Options, make_settings, overlay, parse_show
from bandit_tui.core.parsing import (
    parse_counts,
    parse_number,
    parse_numbers,
    parse_whole,
    parse_yes_or_no,
    refuse_decimal_commas,
)
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name, folded, printable
from bandit_tui.storage.files import open_text
from bandit_tui.storage.session import Lesson

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_LONGEST_KEY = 100
_LONGEST_LINE = 200  # that is searched for a slip
_USUAL_SLIPS = (
    ("^```", "remove the ``` lines that were copied with it"),
    (r"=\s*[“”„‘’]", 'put text in straight quotes, "like this"'),
    (r"[=\[,]\s*[−–]", "write a minus sign as a plain hyphen"),
    ("[\xa0\u202f]", "the line has a no-break space; type a plain one"),
    (r"(?i)=\s*(true|false|yes|no|on|off)\s*([#,}]|$)", "write true or false, in lower case"),
    (r"=\s*-?\d+,\d", "write decimals with a point, thousands without commas, and a list in [brackets]"),
    (r"[=\[,]\s*-?\.\d", "write a 0 before the point, as in 0.5"),
    (r"^[^\"']*\d\s*%", 'write a percentage as 0.3, or as "30%"'),
    (r"=\s*\[[^\"']*\d(\s*;\s*|\s+)-?\d", "put commas between the numbers"),
    (r"=\s*[^\W\d]", 'put text in quotes, "like this"'),
    (r"^\s*\w+\s*:", "write key = value"),
)

# tomllib takes quadratic time and memory over a key such as a.a.a.a…
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""  # bare, "quoted" or 'literal'
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{16}}")
# Where msgspec says that a bad value is: `$.rounds`, or `$.machines[2].sd`.
_LOCATION = re.compile(r"`\$\.(?P<key>\w+)(?:\[(?P<position>\d+)])?")
_WHOLE_NUMBERS = ("stakes", "opening")  # arrays in which a comma cannot be a decimal point
_KEYS_OF_A_SET = ("tables", "shuffle_tables", "quiet")
_LOSSES_OR_REWARDS = {"losses": ("loss",), "rewards": ("reward",)}
BUILTIN_SCENARIOS = ("close-race", "needle", "greedy-trap", "jackpot", "overconfident", "testbed")

HIGH_STAKES = "high-stakes"
BUILTIN_SETS = (HIGH_STAKES, "horizon")
BUILTIN_NAMES = (*BUILTIN_SCENARIOS, *BUILTIN_SETS)

_LONGEST_LESSON = 300
_BUILTIN_FOLDER = Path(__file__).with_name("builtin")


class TomlFile(msgspec.Struct, frozen=True):
    path: Path
    text: str
    table: dict[str, Any]  # decimals stay text, since 1.000 and 1.0 are not equally plain

    def lines_that_set(self, key: str) -> list[int]:
        """Return the numbers of the lines that begin with `key =`, `[key]` or `[[key]]`."""
        sets_key = re.compile(rf"[ \t\[]*+{re.escape(key[:_LONGEST_KEY])}[ \t]*+[=\]]")
        return [number for number, line in enumerate(self.text.split("\n"), 1) if sets_key.match(line)]

    def arrays(self) -> list[tuple[str, str]]:
        """Return the key of each flat array, with its items as they are written."""
        without_comments = re.sub("#.*", "", self.text)
        return re.findall(r"\b(\w++)[ \t]*+=[ \t]*+\[([^\[\]]*+)]", without_comments)


def read_toml(path: Path, what: str, most_mb: int) -> TomlFile:
    with open_text(path, what, most_mb) as file:
        return parse_toml(path, file.read())


def parse_toml(path: Path, text: str) -> TomlFile:
    """Parse the text of a TOML file, which errors call `path`."""
    import tomllib  # most games have no scenario

    if found := _UNDECODED_BYTE.search(text):
        raise FileError(path, NOT_UTF8, _line_number(found))
    if found := _DEEP_KEY.search(text):
        raise FileError(path, "a key is nested too deeply", _line_number(found))
    try:
        table = tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise FileError(path, "the TOML is nested too deeply") from None
    except ValueError as error:
        raise FileError(path, f"this is not valid TOML: {parser_cause(error)}{_advice(text, error)}") from None
    if not table:
        raise FileError(path, "the file is empty")
    return TomlFile(path, text, table)


def _advice(text: str, error: ValueError) -> str:
    """Suggest what to write on the line where tomllib stopped, if that line has a usual slip."""
    position = re.search(r"at line (\d+)", str(error))
    lines = text.split("\n")
    line = lines[int(position[1]) - 1] if position else lines[-1]
    for pattern, advice in _USUAL_SLIPS:
        if re.search(pattern, line[:_LONGEST_LINE]):
            return f"; {advice}"
    return ""


def _line_number(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


class Scenario(Options, frozen=True, kw_only=True):
    title: str = ""
    description: str = ""
    compare_with: str | None = None
    show: Show | None = None
    machines_in: Literal["losses", "rewards"] | None = None
    tables: "tuple[Scenario, ...] | None" = None  # of a set, whose other keys are the tables' defaults
    shuffle_tables: bool = False
    quiet: bool = False
    repeat: int = 1  # of a table


def read_scenario(path: Path) -> Scenario:
    """Read a scenario file. An error names the file and, where it can, the line."""
    return scenario_in(read_toml(path, "scenario", limits.MAX_SCENARIO_MB))


def scenario_in(file: TomlFile) -> Scenario:
    refuse_decimal_commas_in(file)
    table = _read_game(file, file.table)
    tables = table.get("tables")
    _refuse_keys(file, table, ["repeat"], "belongs under a [[tables]]")
    if tables is None:
        _refuse_keys(file, table, _KEYS_OF_A_SET, "is for a set, which has [[tables]]")
    elif isinstance(tables, list):
        table["tables"] = [_read_game(file, each) if isinstance(each, dict) else each for each in tables]
        for each in table["tables"]:
            _refuse_keys(file, each, (*_KEYS_OF_A_SET, "description"), "goes above the first [[tables]]")
    try:
        scenario = msgspec.convert(table, Scenario)
    except msgspec.ValidationError as error:
        raise FileError(file.path, parser_cause(error), _line_of_bad_value(file, error)) from None
    for game in (scenario, *(scenario.tables or ())):
        _check_losses_or_rewards(file, scenario if game is scenario else table_of(scenario, game))
    return scenario


def refuse_decimal_commas_in(file: TomlFile) -> None:
    """TOML itself would read [0,3, 0,5] as four numbers."""
    for key, items in file.arrays():
        if folded(key) not in _WHOLE_NUMBERS:
            with _errors_at(file, key, None):
                refuse_decimal_commas(key, items)


def read_options(file: TomlFile, keys: dict[str, Any]) -> Options:
    """Read a table of game options from any TOML file."""
    for key in keys:
        canonical_name("game option", key, dict.fromkeys(Options.__struct_fields__, ()))
    try:
        return msgspec.convert(_read_table(file, keys, Options, "game option"), Options)
    except msgspec.ValidationError as error:
        raise FileError(file.path, parser_cause(error)) from None


def table_of(scenario: Scenario, table: Scenario) -> Scenario:
    """Return one table of a set as a scenario of its own. What it leaves open comes from the set."""
    defaults = replace(scenario, seed=None, tables=None, title="", description="")
    merged = cast(Scenario, overlay(table, defaults))
    return merged if merged.machines else replace(merged, machines_in=table.machines_in)


def _read_game(file: TomlFile, keys: dict[str, Any]) -> dict[str, Any]:
    table = _read_table(file, keys, Scenario, "key")
    machines = table.get("machines")
    if isinstance(machines, list):
        table["machines"] = [_read_machine(file, machine, position) for position, machine in enumerate(machines)]
    return table


def _refuse_keys(file: TomlFile, table: Any, keys: Sequence[str], why: str) -> None:
    for key in keys:
        if isinstance(table, dict) and key in table:
            raise FileError(file.path, f"{key} {why}", _line_of(file, key))


def _check_losses_or_rewards(file: TomlFile, scenario: Scenario) -> None:
    if scenario.machines is None and scenario.machines_in and not scenario.tables:
        cause = "machines_in is for [[machines]]; to list means in rewards, write rewards = true"
        raise FileError(file.path, cause, _line_of(file, "machines_in"))
    if scenario.machines and scenario.rewards and not scenario.machines_in:
        cause = (
            "rewards = true does not say what the numbers in [[machines]] are. Beside it, write "
            'machines_in = "rewards" if the highest mean is the best, or machines_in = "losses" if the lowest is'
        )
        raise FileError(file.path, cause, _line_of(file, "rewards"))


def _read_machine(file: TomlFile, machine: Any, position: int) -> Any:
    if not isinstance(machine, dict):
        return machine
    others = dict(machine)
    family_key = next((key for key in machine if folded(key) == "family"), "family")
    spelling = others.pop(family_key, None)
    if not isinstance(spelling, str):
        return machine
    with _errors_at(file, "machines", position):
        family = canonical_name("family", spelling, family_names(ALL_FAMILIES))
    table = _read_table(file, others, ALL_FAMILIES[family], f"{family} machine key", position)
    return {"family": family} | table


def _read_table(
    file: TomlFile, table: dict[str, Any], struct: type[msgspec.Struct], what: str, machine: int | None = None
) -> dict[str, Any]:
    """Return the table with the keys of `struct` and its text parsed. Other wrong types are left to msgspec."""
    types = {field.name: field.type for field in msgspec.structs.fields(struct)}
    read = {}
    for spelling, value in table.items():
        with _errors_at(file, spelling, machine):
            if spelling not in types and spelling in Scenario.__struct_fields__:
                advice = "a key of the whole game goes above the first [[machines]]"
                raise BanditError(f"{spelling} is not a {what} ({', '.join(types)}); {advice}")
            key = canonical_name(what, spelling, dict.fromkeys(types, ()))
            if key in read:
                raise BanditError(f"{key} is given twice")
            read[key] = _read_value(key, value, types[key])
    return read


def _read_value(key: str, value: Any, annotation: Any) -> Any:
    expected = [annotation]
    if get_origin(annotation) is not tuple:
        expected += get_args(annotation)  # of `X | None`
    if tuple[float, ...] in expected:
        return _read_numbers(key, value)
    if not isinstance(value, str):
        return value
    if tuple[int, ...] in expected:
        return parse_counts(f"the {key}", value)
    if float in expected:
        return parse_number(key, value)
    if int in expected:
        return parse_whole(key, value)
    if bool in expected:
        return parse_yes_or_no(key, value)
    if key == "show":
        return parse_show(value)
    if key == "machines_in":
        return canonical_name(f"value of {key}", value, _LOSSES_OR_REWARDS)
    return value


def _read_numbers(key: str, value: Any) -> Any:
    if isinstance(value, str):
        return parse_numbers(f"the {key}", value)
    if isinstance(value, list):
        return [parse_number(f"each of the {key}", item) if isinstance(item, str) else item for item in value]
    return value


@contextmanager
def _errors_at(file: TomlFile, key: str, machine: int | None) -> Iterator[None]:
    """Make an error inside the block name the key's line, or else the line of its machine."""
    try:
        yield
    except BanditError as error:
        line = _line_of(file, key, machine or 0)
        if line is None and machine is not None:
            line = _line_of(file, "machines", machine)
        raise FileError(file.path, str(error), line) from None


def _line_of_bad_value(file: TomlFile, error: msgspec.ValidationError) -> int | None:
    location = _LOCATION.search(str(error))
    if location is None:
        return None
    return _line_of(file, location["key"], int(location["position"] or 0))


def _line_of(file: TomlFile, key: str, position: int = 0) -> int | None:
    """Return the number of the line that sets `key`, or None if that is not plain to see."""
    lines = file.lines_that_set(key)
    if key in ("machines", "tables"):  # each has a line of its own
        if position < len(lines):
            return lines[position]
    elif len(lines) == 1:
        return lines[0]
    return None


class ResolvedGame(msgspec.Struct, frozen=True):
    settings: Settings
    scenario: Scenario  # its machines are in losses
    lesson: Lesson | None = None


def resolve_game(
    given: Options, source: str | None, size: limits.SizeLimit = limits.GAME, default_seed: int | None = None
) -> ResolvedGame:
    """Return the game that the options describe, on top of the scenario at `source` if there is one."""
    if source is None:
        settings = make_settings(_seeded(given, Scenario(), default_seed), size)
        return ResolvedGame(settings, Scenario())
    source = canonical_source(source)
    written = load_scenario(source)
    if written.tables is not None:
        raise BanditError(f"{source} is a set of several games, so it can only be played; give a single game here")
    return over_scenario(given, written, source, size, default_seed)


def over_scenario(
    given: Options, written: Scenario, source: str, size: limits.SizeLimit, default_seed: int | None
) -> ResolvedGame:
    """Return the game that the options describe on top of a scenario, which errors call `source`."""
    scenario = _in_losses(written)
    try:
        settings = make_settings(_seeded(given, scenario, default_seed), size, scenario, printable(source))
        lesson = _lesson(scenario, given, settings)
    except BanditError as error:
        raise BanditError(f"with scenario {source}: {error}") from None
    if written.machines and settings.machines:  # no option has replaced them
        if written.machines_in == "rewards":
            settings = settings.with_reward_offset(rewards.offset_of_listed(written.machines))
        if size == limits.SIMULATION and written.show not in (None, "open"):
            settings = replace(settings, scenario_show=written.show)
    return ResolvedGame(settings, scenario, lesson)


def load_scenario(source: str) -> Scenario:
    """Return a built-in scenario or a scenario file, as it is written."""
    source = canonical_source(source)
    return read_scenario(_BUILTIN_FOLDER / f"{source}.toml" if source in BUILTIN_NAMES else Path(source))


def _lesson(scenario: Scenario, given: Options, settings: Settings) -> Lesson | None:
    """Return the scenario's lesson, unless options have replaced the machines that it is about."""
    if given.means is not None or given.family is not None:
        return None
    lesson = lesson_of(scenario)
    if scenario.compare_with is not None:
        return Lesson(lesson.text if lesson else "", settings.policy(scenario.compare_with).spec)
    return lesson


def lesson_of(scenario: Scenario) -> Lesson | None:
    """Return a scenario's title and description as the text to show before play, if it has either."""
    text = ". ".join(part.rstrip(".") for part in (scenario.title, scenario.description) if part)
    if text and text[-1] not in "?!":
        text += "."
    return Lesson(text[:_LONGEST_LESSON]) if text else None


def _in_losses(scenario: Scenario) -> Scenario:
    """Turn machines listed in rewards into losses. The game then shows rewards, unless it says otherwise."""
    if scenario.machines_in != "rewards" or not scenario.machines:
        return scenario
    machines = rewards.listed_as_losses(scenario.machines)
    return replace(scenario, machines=machines, machines_in="losses", rewards=scenario.rewards is not False)


def _seeded(given: Options, scenario: Scenario, default_seed: int | None) -> Options:
    if given.seed is not None or scenario.seed is not None:
        return given
    return replace(given, seed=default_seed)


def canonical_source(source: str) -> str:
    """Return the file or built-in name meant. A file wins over another spelling of a name, but not the name."""
    path = Path(source)
    is_a_bare_name = path.name == source and not path.suffix
    if source in BUILTIN_NAMES or not is_a_bare_name or os.path.lexists(path):
        return source
    if os.path.lexists(f"{source}.toml"):
        raise BanditError(f"unknown scenario {quoted(source)}. Did you mean the file {source}.toml?")
    titles = {name: (load_scenario(name).title,) for name in BUILTIN_NAMES}
    return canonical_name("scenario", source, titles)
