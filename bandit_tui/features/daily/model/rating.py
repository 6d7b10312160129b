"""The rating, the rules of thumb to pass, and the habits behind a player's mistakes."""

import math
import statistics
from collections.abc import Iterable, Sequence

import msgspec

from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB, RuleOfThumb

GAMES_IN_A_RATING = 10
GAMES_UNTIL_FIRM = 5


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
