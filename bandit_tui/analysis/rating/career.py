"""Where a player stands, from the games in the sessions folder."""

from datetime import date

import msgspec

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.analysis.rating.daily import game_of_day, streak
from bandit_tui.analysis.rating.rating import GAMES_IN_A_RATING, Rating, rating_of
from bandit_tui.analysis.review.past_games import verdicts_by_file
from bandit_tui.analysis.review.verdict import Verdict
from bandit_tui.core import clock
from bandit_tui.storage.history import History, Summary

GAMES_IN_THE_CHART = 100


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
        """After so many of the `latest`."""
        return rating_of([game.accuracy for game in self.latest[:games]])

    def place_of(self, file: str) -> int | None:
        """Among the `latest`."""
        return next((place for place, game in enumerate(self.latest) if game.summary.file == file), None)

    @property
    def streak(self) -> int:
        return streak(self.history.sessions, self.today)

    @property
    def todays_game(self) -> Summary | None:
        return game_of_day(self.today, self.history.sessions)


def career_of(history: History, progress: Progress = silent, ratings: int = 1) -> Career:
    """Only the games that the last so many `ratings` rest on are priced."""
    finished = [game for game in reversed(history.sessions) if game.rated and game.result]
    wanted = finished[-(GAMES_IN_A_RATING + ratings - 1) :]
    verdicts = verdicts_by_file(wanted, progress)
    latest = []
    for summary in wanted:
        verdict = verdicts.get(summary.file)
        if verdict and verdict.prices and verdict.prices.you.accuracy is not None:
            latest.append(RatedGame(summary, verdict.prices.you.accuracy, verdict))
    return Career(history, clock.today(), len(finished), latest)
