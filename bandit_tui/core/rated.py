"""The one kind of game that is rated."""

import random
from datetime import date

from bandit_tui.core import draws
from bandit_tui.core.limits import MAX_SEED

RATED_FORMAT = 2  # stored in each rated game; give other rules a new number. Format 1 was one game of 40 rounds.


def daily_seed(day: date) -> int:
    """Return the seed of a day's daily. It has a key of its own, so the date is no way to look its machines up."""
    date_as_number = day.year * 10_000 + day.month * 100 + day.day
    return int(draws.bits(date_as_number, draws.Purpose.DAILY)[0])


def secret_seed() -> int:
    """Return a random seed that is too large to be found by trying them all."""
    return random.SystemRandom().randrange(10**15, MAX_SEED)
