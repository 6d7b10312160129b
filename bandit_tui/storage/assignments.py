"""Reads an assignment: the tasks that students' policies are marked on, and what the course gives them."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, FileError, parser_cause, quoted
from bandit_tui.core.parsing import parse_number
from bandit_tui.core.policies.catalog import names_a_file
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.core.user_code.user_policy import USUAL_INTERFACE, Interface
from bandit_tui.storage.scenarios import TomlFile, read_options, read_toml, refuse_decimal_commas_in, resolve_game

DEFAULT_RUNS = 200
MOST_TASKS = 50
_MOST_VARIANTS = 20
_MOST_CHECKED_MOVES = 5_000_000  # runs × rounds × machines, which `plays_like` holds in memory


class OwnFunction(msgspec.Struct, frozen=True):
    """An array function in a file beside the assignment. Only marking loads it."""

    folder: Path
    spec: str  # such as solution.py:tuned


class Task(msgspec.Struct, frozen=True):
    """One thing that is marked. It has either `plays_like` or `regret_below`."""

    name: str
    points: float
    class_name: str | None
    settings: Settings  # of its first game
    runs: int
    plays_like: tuple[BuiltinPolicy | OwnFunction, ...]  # any one of them will do
    tolerance: float | None  # how far an index may be off
    regret_below: BuiltinPolicy | float | None


class Assignment(msgspec.Struct, frozen=True):
    title: str = ""
    given: tuple[Path, ...] = ()  # files that every submission gets a copy of
    interface: Interface = USUAL_INTERFACE
    tasks: tuple[Task, ...] = ()


NO_ASSIGNMENT = Assignment()


class _WrittenTask(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    points: float
    class_name: str | None = msgspec.field(default=None, name="class")
    game: dict[str, Any] = {}
    runs: int = DEFAULT_RUNS
    plays_like: str | tuple[str, ...] = ()
    tolerance: float | None = None
    regret_below: str | int | None = None  # a number with decimals arrives as text


class _WrittenAssignment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    given: tuple[str, ...] = ()
    interface: Interface = USUAL_INTERFACE
    tasks: tuple[_WrittenTask, ...] = ()


def read_assignment(path: Path, seed: int = 0) -> Assignment:
    """Read and check the whole file. Every task's games begin at `seed`."""
    file = read_toml(path, "assignment", limits.MAX_SCENARIO_MB)
    refuse_decimal_commas_in(file)
    try:
        written = msgspec.convert(file.table, _WrittenAssignment, strict=False)
    except msgspec.ValidationError as error:
        raise FileError(path, parser_cause(error)) from None
    if len(written.tasks) > MOST_TASKS:
        raise FileError(path, f"an assignment may have at most {MOST_TASKS} tasks")
    if len({task.name for task in written.tasks}) < len(written.tasks):
        raise FileError(path, "two tasks have the same name")
    given = tuple(path.parent / name for name in written.given)
    for name, each in zip(written.given, given, strict=True):
        if not os.path.isfile(each):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise FileError(path, f"given names {quoted(name)}, but there is no such file beside the assignment")
    tasks = []
    for task in written.tasks:
        try:
            tasks.append(_task(file, task, seed))
        except BanditError as error:
            cause = error.reason if isinstance(error, FileError) and error.path == path else error
            raise FileError(path, f"task {quoted(task.name)}: {cause}") from None
    return Assignment(printable(written.title or path.stem), given, written.interface, tuple(tasks))


def _task(file: TomlFile, task: _WrittenTask, seed: int) -> Task:
    if bool(task.plays_like) != (task.regret_below is None):
        raise BanditError("give either plays_like or regret_below")
    limits.check_positive("points", task.points)
    limits.check_whole("runs", task.runs, 2, limits.MAX_RUNS)
    settings = _settings(file, task.game, seed)
    specs = (task.plays_like,) if isinstance(task.plays_like, str) else task.plays_like
    if len(specs) > _MOST_VARIANTS:
        raise BanditError(f"plays_like may list at most {_MOST_VARIANTS} policies")
    if specs and task.runs * settings.rounds * settings.arms > _MOST_CHECKED_MOVES:
        raise BanditError(f"with plays_like, runs × rounds × machines may be at most {_MOST_CHECKED_MOVES:,}")
    if task.tolerance is not None:
        if not specs:
            raise BanditError("tolerance is how far an index may be off, so it goes only with plays_like")
        limits.check_not_negative("tolerance", task.tolerance)
    variants = tuple(
        OwnFunction(file.path.parent, printable(spec)) if names_a_file(spec) else settings.player_policy(spec)
        for spec in specs
    )
    bar = None if task.regret_below is None else _bar(str(task.regret_below), settings)
    return Task(printable(task.name), task.points, task.class_name, settings, task.runs, variants, task.tolerance, bar)


def _settings(file: TomlFile, game: dict[str, Any], seed: int) -> Settings:
    keys = dict(game)
    scenario = keys.pop("scenario", None)
    if scenario is not None:
        scenario = str(scenario)
        if Path(scenario).suffix:  # a file, and no built-in name
            scenario = str(file.path.parent / scenario)
    if "machines" in keys:
        raise BanditError("give the number of machines as arms, or list them in a file that scenario names")
    options = read_options(file, keys)
    if options.seed is not None:
        raise BanditError("students can read this file, so it takes no seed; give --seed when you mark")
    return resolve_game(replace(options, seed=seed), scenario, limits.SIMULATION).settings


def _bar(text: str, settings: Settings) -> BuiltinPolicy | float:
    if re.match(r"\s*[-+.\d]", text):
        bar = parse_number("regret_below", text)
        limits.check_positive("regret_below", bar)
        return bar
    return settings.player_policy(text)
