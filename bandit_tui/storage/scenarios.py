"""Scenarios: a game's options in a TOML file, with a title and a lesson."""

import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits, rewards
from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name, printable
from bandit_tui.storage.scenario_file import Scenario, read_scenario
from bandit_tui.storage.session import Lesson

BUILTIN_SCENARIOS = ("close-race", "needle", "greedy-trap", "jackpot", "overconfident", "testbed")

HIGH_STAKES = "high-stakes"
BUILTIN_SETS = (HIGH_STAKES, "horizon")
BUILTIN_NAMES = (*BUILTIN_SCENARIOS, *BUILTIN_SETS)

_LONGEST_LESSON = 300
_BUILTIN_FOLDER = Path(__file__).with_name("builtin")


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
