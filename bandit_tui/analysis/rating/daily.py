"""Which daily games were played."""

from collections.abc import Sequence
from datetime import date, timedelta

from bandit_tui.core.rated import daily_seed
from bandit_tui.storage.history import Summary

_ONE_DAY = timedelta(days=1)


def streak(games: Sequence[Summary], today: date) -> int:
    """The days in a row whose daily is finished. It is not broken while today's can still be played."""
    days = {game.daily for game in games if game.rated and game.result}
    day = today
    if day not in days:
        day -= _ONE_DAY
    length = 0
    while day in days:
        length += 1
        day -= _ONE_DAY
    return length


def game_of_day(day: date, games: Sequence[Summary]) -> Summary | None:
    """Return the day's rated daily, or else any game on its machines."""
    seed = daily_seed(day)
    on_its_machines = [game for game in games if game.daily == day or game.seed == seed]
    return max(on_its_machines, key=lambda game: game.rated, default=None)
