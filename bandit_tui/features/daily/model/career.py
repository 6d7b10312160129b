"""Where a player stands, from their stored games: their rated games, their streak and today's daily."""

from collections.abc import Sequence
from datetime import date, timedelta

import msgspec

from bandit_tui.core import clock
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.rated import daily_seed
from bandit_tui.features.daily.model.rating import GAMES_IN_A_RATING, Rating, rating_of
from bandit_tui.game.review.model.verdict import Verdict, verdicts_by_file
from bandit_tui.storage.history import History, Summary
from bandit_tui.storage.store import FILES, Store

GAMES_IN_THE_CHART = 100
_ONE_DAY = timedelta(days=1)


class RatedGame(msgspec.Struct, frozen=True):
    summary: Summary
    accuracy: float
    verdict: Verdict


class Career(msgspec.Struct, frozen=True):
    history: History
    today: date
    rated_games: int  # finished ones
    latest: list[RatedGame]  # some of those, the oldest first

    @property
    def rating(self) -> Rating | None:
        return self.rating_after(len(self.latest))

    def rating_after(self, games: int) -> Rating | None:
        """Return the rating after the first so many of the `latest` games."""
        return rating_of([game.accuracy for game in self.latest[:games]])

    def place_of(self, file: str) -> int | None:
        """Return the position of this file's game among the `latest`, if it is one of them."""
        return next((place for place, game in enumerate(self.latest) if game.summary.file == file), None)

    @property
    def streak(self) -> int:
        return streak(self.history.sessions, self.today)

    @property
    def todays_game(self) -> Summary | None:
        return game_of_day(self.today, self.history.sessions)


def career_of(history: History, progress: Progress = silent, ratings: int = 1, store: Store = FILES) -> Career:
    """Work out where a player stands. Only the games that the last so many `ratings` rest on are priced."""
    finished = [game for game in reversed(history.sessions) if game.rated and game.result]
    wanted = finished[-(GAMES_IN_A_RATING + ratings - 1) :]
    verdicts = verdicts_by_file(wanted, progress, store)
    latest = []
    for summary in wanted:
        verdict = verdicts.get(summary.file)
        if verdict and verdict.prices and verdict.prices.you.accuracy is not None:
            latest.append(RatedGame(summary, verdict.prices.you.accuracy, verdict))
    return Career(history, clock.today(), len(finished), latest)


def streak(games: Sequence[Summary], today: date) -> int:
    """Count the days in a row whose daily is finished. Today's does not break it while it can be played."""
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


def read_career(progress: Progress = silent, ratings: int = 1, store: Store = FILES) -> Career:
    return career_of(store.history(progress), progress, ratings, store)
