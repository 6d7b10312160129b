"""Turns a scenario with tables, or a seed for the dealer, into a set to play."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bandit_tui.core import draws, limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Show
from bandit_tui.core.options import Options, option_words, random_seed
from bandit_tui.core.text import printable
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.storage.scenarios import (
    HIGH_STAKES,
    Scenario,
    canonical_source,
    lesson_of,
    load_scenario,
    over_scenario,
    resolve_game,
    table_of,
)
from bandit_tui.storage.session import Aids, GameSet, Table

_ORDER, _SEED = range(2)  # keys of the draws of a set's tables


def requested_game(given: Options, source: str | None, usual_show: Show = "open") -> NewGame:
    """Return the game or the set that these options describe, on top of the scenario at `source` if there is one."""
    if source is None:
        return NewGame(resolve_game(given, None).settings, usual_show)
    source = canonical_source(source)
    return game_of_scenario(given, load_scenario(source), source, usual_show)


def game_of_scenario(given: Options, scenario: Scenario, source: str, usual_show: Show = "open") -> NewGame:
    """Return the game or the set that these options describe on top of a scenario, whose name is `source`."""
    if scenario.tables is not None:
        return _requested_set(given, replace(scenario, show=scenario.show or usual_show), source)
    resolved = over_scenario(given, scenario, source, limits.GAME, None)
    return NewGame(resolved.settings, resolved.scenario.show or usual_show, Aids(lesson=resolved.lesson))


def _requested_set(given: Options, scenario: Scenario, source: str) -> NewGame:
    seed = next(seed for seed in (given.seed, scenario.seed, random_seed()) if seed is not None)
    limits.check_whole("the seed", seed, 0, limits.MAX_SEED)
    game = _dealt(scenario, source, seed, replace(given, seed=None))
    assert game.set
    options = ("--scenario", printable(source), *option_words(replace(given, seed=seed)))
    return replace(game, set=replace(game.set, seed=seed, options=options))


def rated_set(secret: int) -> NewGame:
    """Return a high-stakes set for a rated game. Its seed is beyond what `--seed` takes, so no option can show it."""
    seed = secret | 2**63
    return replace(_dealt(load_scenario(HIGH_STAKES), HIGH_STAKES, seed, Options()), rated=True)


def _dealt(scenario: Scenario, source: str, seed: int, given: Options) -> NewGame:
    tables = []
    for place, table in enumerate(_tables_in_order(scenario, source, seed)):
        if table.seed is None:
            table = replace(table, seed=table_seed(seed, place))
        settings = over_scenario(given, table, f"{source}, table {place + 1}", limits.GAME, None).settings
        show = "blind" if scenario.quiet else table.show or "open"
        tables.append(Table(replace(settings, scenario=None), show, table.title[: limits.MAX_NAME]))
    if sum(table.settings.rounds for table in tables) > limits.GAME.rounds:
        raise BanditError(f"the tables of {source} may have at most {limits.GAME.rounds:,} rounds in all")
    game_set = GameSet(
        scenario.title[: limits.MAX_NAME] or printable(Path(source).stem), tuple(tables), quiet=scenario.quiet
    )
    aids = Aids(no_hints=scenario.quiet or source == HIGH_STAKES)
    if source != HIGH_STAKES:
        aids = replace(aids, lesson=lesson_of(scenario))
    return NewGame(tables[0].settings, tables[0].show, aids, set=game_set)


def _tables_in_order(scenario: Scenario, source: str, seed: int) -> list[Scenario]:
    written = scenario.tables or ()
    if source == HIGH_STAKES:
        from bandit_tui.game.sets.dealer import deal_positions  # most games start without the dealer

        written = tuple(
            Scenario(title=each.kind, records=each.records, stakes=each.stakes) for each in deal_positions(seed)
        )
    for table in written:
        limits.check_whole("repeat", table.repeat, 1, limits.MAX_TABLES)
    limits.check_whole("the number of tables", sum(table.repeat for table in written), 1, limits.MAX_TABLES)
    tables = [table_of(scenario, table) for table in written for _ in range(table.repeat)]
    if not scenario.shuffle_tables:
        return tables
    return [tables[place] for place in shuffled_places(seed, len(tables))]


def table_seed(seed: int, place: int) -> int:
    """Return the seed that a set's seed gives the table at this place, from 0."""
    return int(draws.bits(seed, draws.Purpose.TABLE, _SEED, place)[0]) % (limits.MAX_SEED + 1)


def shuffled_places(seed: int, tables: int) -> list[int]:
    """Return the order into which a set's seed shuffles so many tables."""
    lots = draws.bits(seed, draws.Purpose.TABLE, _ORDER, np.arange(tables))
    places: list[int] = lots.argsort(kind="stable").tolist()
    return places
