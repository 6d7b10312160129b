"""Where a player stands, from their stored games: their rated games, their streak and today's daily."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from types import MappingProxyType

import msgspec

from bandit_tui.core import clock
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.rated import RATED_FORMAT
from bandit_tui.features.daily.model.rating import GAMES_IN_A_RATING, Rating, rating_of
from bandit_tui.game.review.model.verdict import Verdict, verdicts_by_file
from bandit_tui.storage.history import History, Summary
from bandit_tui.storage.store import FILES, Store

GAMES_IN_THE_CHART = 100
_ONE_DAY = timedelta(days=1)


class RatedGame(msgspec.Struct, frozen=True):
    summary: Summary
    score: float
    verdict: Verdict | None  # None where the score was known without one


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
        return rating_of([game.score for game in self.latest[:games]])

    @property
    def streak(self) -> int:
        return streak(self.history.sessions, self.today)

    @property
    def todays_game(self) -> Summary | None:
        return game_of_day(self.today, self.history.sessions)


def career_of(
    history: History,
    progress: Progress = silent,
    ratings: int = 1,
    store: Store = FILES,
    known_scores: Mapping[str, float] = MappingProxyType({}),
) -> Career:
    """Work out where a player stands. Only the games that the last so many `ratings` rest on are priced.

    Of those, the games whose files are in `known_scores` are not priced again.
    """
    finished = [game for game in reversed(history.sessions) if game.counts_for_the_rating and game.result]
    wanted = finished[-(GAMES_IN_A_RATING + ratings - 1) :]
    verdicts = verdicts_by_file([game for game in wanted if game.file not in known_scores], progress, store)
    latest = []
    for summary in wanted:
        verdict = verdicts.get(summary.file)
        score = verdict.score if verdict else known_scores.get(summary.file)
        if score is not None:
            latest.append(RatedGame(summary, score, verdict))
    return Career(history, clock.today(), len(finished), latest)


def streak(games: Sequence[Summary], today: date) -> int:
    """Count the days in a row whose daily is finished. Today's does not break it while it can be played."""
    finished = [game for game in games if game.daily and game.result]
    days = {game.daily for game in finished if game.daily and game.rated_format == RATED_FORMAT}
    last = today if today in days else today - _ONE_DAY
    length = _days_in_a_row(days, last)
    first = last - (length - 1) * _ONE_DAY if length else today
    if any(day < first for day in days):
        return length
    return length + _streak_of_format_1([game for game in finished if game.rated_format != RATED_FORMAT], first)


def _streak_of_format_1(games: list[Summary], goes_on: date) -> int:
    """Count the streak of dailies that went by UTC's day, if a daily on the local day `goes_on` continues it."""
    if not games:
        return 0
    last = max(games, key=lambda game: game.daily or date.min)
    assert last.daily
    last_chance = datetime.combine(last.daily + _ONE_DAY, time.max, UTC)
    played_on = clock.day_of(last.started)
    if goes_on > clock.day_of(last_chance):
        return 0
    by_utc = _days_in_a_row({game.daily for game in games}, last.daily)
    by_calendar = _days_in_a_row({clock.day_of(game.started) for game in games}, played_on)
    return max(by_utc, by_calendar)


def _days_in_a_row(days: Collection[date | None], last: date) -> int:
    length = 0
    while last - length * _ONE_DAY in days:
        length += 1
    return length


def game_of_day(day: date, games: Sequence[Summary]) -> Summary | None:
    """Return the day's daily that counts for the rating, if it has been begun."""
    return next((game for game in games if game.daily == day and game.counts_for_the_rating), None)


def read_career(progress: Progress = silent, ratings: int = 1, store: Store = FILES) -> Career:
    return career_of(store.history(progress), progress, ratings, store)
