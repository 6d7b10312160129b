"""The one kind of game that is rated."""

import random
from datetime import date

from bandit_tui.core import draws
from bandit_tui.core.game import Show
from bandit_tui.core.limits import MAX_SEED
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings

RATED_FORMAT = 1  # stored in each rated game; give other rules a new number
RATED_ROUNDS = 40
RATED_SHOW: Show = "blind"


def rated_settings(seed: int | None = None) -> Settings:
    """Return the settings of a rated game: five dealt Bernoulli machines, against UCB."""
    return make_settings(Options(seed=seed, rounds=RATED_ROUNDS))


def daily_seed(day: date) -> int:
    """Return the seed of a day's daily. It has a key of its own, so the date is no way to look its machines up."""
    date_as_number = day.year * 10_000 + day.month * 100 + day.day
    return int(draws.bits(date_as_number, draws.Purpose.DAILY)[0]) % (MAX_SEED + 1)


def secret_seed() -> int:
    """Return a random seed that is too large to be found by trying them all."""
    return random.SystemRandom().randrange(10**15, MAX_SEED)
