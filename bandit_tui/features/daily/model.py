"""The rating, the streak, and which rated game a player gets."""

import math
import statistics
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from types import MappingProxyType

import msgspec
from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.rated import RATED_FORMAT, daily_seed, secret_seed
from bandit_tui.game.review.model.verdict import Verdict, verdicts_by_file
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB, RuleOfThumb
from bandit_tui.storage.history import History, Summary
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import FILES, Store

GAMES_IN_A_RATING = 10
GAMES_UNTIL_FIRM = 5
GAMES_IN_THE_CHART = 100
_ONE_DAY = timedelta(days=1)


class Rating(msgspec.Struct, frozen=True):
    value: float
    standard_error: float | None  # one game has none
    games: int

    @property
    def is_provisional(self) -> bool:
        return self.games < GAMES_UNTIL_FIRM

    def has_passed(self, score: float) -> bool:
        """Tell whether it is above a score and, once it is firm, by more than its standard error."""
        margin = 0 if self.is_provisional else self.standard_error or 0
        return self.value - margin > score


def rating_of(scores: Sequence[float]) -> Rating | None:
    """Return the rating that these scores give, the oldest first, or None if there are none."""
    latest = scores[-GAMES_IN_A_RATING:]
    if not latest:
        return None
    standard_error = None
    if len(latest) > 1:
        standard_error = statistics.stdev(latest) / math.sqrt(len(latest))
    return Rating(statistics.fmean(latest), standard_error, len(latest))


def next_to_pass(rating: Rating) -> RuleOfThumb | None:
    """Return the weakest rule of thumb that is not passed, or None if all are."""
    return next((rule for rule in RULES_OF_THUMB if not rating.has_passed(rule.mean_score)), None)


class Habits(msgspec.Struct, frozen=True):
    """The total price of moves, in two parts."""

    exploring: float
    not_exploring: float

    @property
    def total(self) -> float:
        return self.exploring + self.not_exploring


def habits_of(games: Iterable[Verdict]) -> Habits:
    moves = [move for game in games for table in game.tables for move in table.moves]
    exploring = sum(move.price for move in moves if move.explores)
    return Habits(exploring, sum(move.price for move in moves) - exploring)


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


def unfinished_rated_game(history: History) -> Summary | None:
    """Return the rated game that was left, which comes before any other so that none can be dodged."""
    for game in reversed(history.sessions):
        if game.counts_for_the_rating and game.result is None:
            return game
    return None


def rated_game(player: Player, held: GameSession | None = None) -> GameSession:
    """Return the rated game that the player gets: one that they left unfinished, or else a new one."""
    return _resumed(player.store.history(), player, held) or new_rated_game(player)


def daily_game(player: Player, held: GameSession | None = None) -> GameSession | Session:
    """Return the game to play for someone who asks for the daily or, if they have played today's, its session."""
    history = player.store.history()
    today = game_of_day(clock.today(), history.sessions)
    if today and today.result:
        return player.store.read(Path(today.file))
    return _resumed(history, player, held) or new_daily(player)


def _resumed(history: History, player: Player, held: GameSession | None) -> GameSession | None:
    unfinished = unfinished_rated_game(history)
    if unfinished is None:
        return None
    game = GameSession.resume_unless_held(Path(unfinished.file), held, player.store)
    game.go_to_next_table()
    game.notice = "You left this rated game unfinished, so it comes before any other."
    if unfinished.daily == clock.today():
        game.notice = "This is today's daily, where you left it."
    return game


def new_rated_game(player: Player) -> GameSession:
    return _begin(rated_set(secret_seed()), player)


def new_daily(player: Player) -> GameSession:
    today = clock.today()
    return _begin(replace(rated_set(daily_seed(today)), daily=today), player)


def _begin(game: NewGame, player: Player) -> GameSession:
    if not player.saves:
        raise BanditError("A rated game has to be saved. Start bandit-tui without --no-save to play one.")
    return GameSession.new(game, player)
