"""One move with what its player knew, and runs of like moves."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import FINISH, Game
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import BernoulliModel, Model
from bandit_tui.game.engine.coverage import model_for
from bandit_tui.game.engine.prices import expected_losses, grade_of, prices_of, seen_before_each_round, would_explore
from bandit_tui.game.engine.stakes import TradeOff, grades_from, plain_averages, weigh
from bandit_tui.storage.session import Session

NEGLIGIBLE = 0.005  # a price that would be shown as 0.00
_LATE = 10  # rounds left, from which on little can be gained by learning


class Kind(Enum):
    """The kinds of move. Facts of the position define each, so that its sentence is true."""

    # Moves that cost nothing.
    LOOKED_BEST = auto()
    WORTH_EXPLORING = auto()
    NOTHING_KNOWN = auto()
    # The machine looked at least as good as the best pull, which was less known.
    NOT_EXPLORING = auto()
    NO_SECOND_CHANCE = auto()
    # The machine looked worse than the best pull.
    LATE_EXPLORING = auto()
    LEFT_AFTER_ONE_BAD_PULL = auto()
    LEFT_A_GOOD_MACHINE = auto()
    STAYED_ON_A_POOR_MACHINE = auto()
    NEEDLESS_EXPLORING = auto()
    # None of these.
    WORSE_BET = auto()


class Move(msgspec.Struct, frozen=True, eq=False):
    """A single pull or a whole stake, with what had been seen before it and the price of every machine."""

    game: Game
    row: int  # of its first round
    model: Model
    seen: Tally
    prices: Floats  # of every machine
    ucb_pull: int | None  # what UCB would pull in the player's place; None in a rated game, which is judged alone
    grade_from: tuple[float, float, float]  # the prices of an inaccuracy, a mistake and a blunder

    @property
    def number(self) -> int:
        """Its place among the game's moves, from 0."""
        return self.game.settings.move_at(self.row)

    @property
    def stakes(self) -> tuple[int, ...]:
        """This move's stake and those to come, or none in a game of single pulls."""
        return (self.game.settings.stakes or ())[self.number :]

    @property
    def trade_off(self) -> TradeOff | None:
        """What each machine costs now and teaches for later, where there are stakes."""
        return TradeOff.of(self.seen, self.stakes[0], self.rounds_left, self.prices) if self.stakes else None

    @property
    def pull(self) -> int:
        return int(self.game.pulls["you"][self.row])

    @property
    def best_pull(self) -> int:
        return int(self.prices.argmin())

    @property
    def price(self) -> float:
        return float(self.prices[self.pull])

    @property
    def grade(self) -> int:
        return int(grade_of(self.prices, self.grade_from)[self.pull])

    @property
    def rounds_left(self) -> int:
        """The rounds left, counting this move's."""
        return self.game.settings.rounds - self.row

    @property
    def best_looking(self) -> int:
        return int(self.model.believed_means(self.seen).argmin())

    @property
    def pools_both_players(self) -> bool:
        """Whether what was seen holds pulls of the rival's."""
        return bool(self.seen.counts.sum() > self.game.settings.rules.opening_pulls + self.row)

    @property
    def is_by_finish(self) -> bool:
        """Whether this is one of the single pulls that the Finish key played."""
        return bool(self.game.by[self.row] == FINISH) and not self.stakes

    @property
    def was_hard_and_right(self) -> bool:
        """Whether it was good, where both the best average and the best belief pointed to a mistake."""
        obvious = [self.best_looking, int(plain_averages(self.seen).argmin())]
        return self.grade == 0 and bool(self.prices[obvious].min() >= self.grade_from[1])

    @property
    def stays_on_a_known_machine(self) -> bool:
        """Whether it repeats the last pull, on a machine known at least as well as the best pull."""
        repeats = self.row > 0 and self.game.pulls["you"][self.row - 1] == self.pull
        return bool(repeats and self.seen.counts[self.pull] >= self.seen.counts[self.best_pull])

    @property
    def explores(self) -> bool:
        return would_explore(self.model, self.seen, self.pull)

    def looks_worse_than(self, other: int) -> bool:
        believed = self.model.believed_means(self.seen)
        return bool(believed[self.pull] > believed[other])

    @property
    def has_a_misleading_average(self) -> bool:
        """Whether a short record gives some machine a better average than the one that looks best."""
        averages = plain_averages(self.seen)
        compared = [self.pull] if self.price >= NEGLIGIBLE else range(len(averages))
        favourite = self.best_pull if self.price >= NEGLIGIBLE else self.best_looking
        believed = self.model.believed_means(self.seen)
        return any(-np.inf < averages[i] < averages[favourite] and believed[i] > believed[favourite] for i in compared)

    @property
    def kind(self) -> Kind:
        if self.price < NEGLIGIBLE:
            return self._kind_of_good_move()
        if self.looks_worse_than(self.best_pull):
            return self._kind_of_worse_looking_move()
        counts = self.seen.counts
        if self.explores or counts[self.best_pull] >= counts[self.pull]:
            return Kind.WORSE_BET
        you_pulled_it = self.best_pull in self.game.pulls["you"][: self.row]
        if you_pulled_it and counts[self.best_pull] == 1 and self._is_bad(self.seen.sums[self.best_pull]):
            return Kind.NO_SECOND_CHANCE
        return Kind.NOT_EXPLORING

    def _kind_of_good_move(self) -> Kind:
        if not self.seen.counts.any():
            return Kind.NOTHING_KNOWN
        if self.looks_worse_than(self.best_looking):
            return Kind.WORTH_EXPLORING
        return Kind.LOOKED_BEST

    def _kind_of_worse_looking_move(self) -> Kind:
        earlier_pulls = self.game.pulls["you"][: self.row].tolist()
        is_less_known = self.seen.counts[self.pull] < self.seen.counts[self.best_pull]
        if self.stays_on_a_known_machine:
            return Kind.STAYED_ON_A_POOR_MACHINE
        if is_less_known and self.rounds_left <= _LATE:
            return Kind.LATE_EXPLORING
        if earlier_pulls[-1:] == [self.best_pull]:
            if not self.stakes and self._just_had_one_bad_pull():
                return Kind.LEFT_AFTER_ONE_BAD_PULL
            return Kind.LEFT_A_GOOD_MACHINE
        if is_less_known:
            return Kind.NEEDLESS_EXPLORING
        return Kind.WORSE_BET

    def _just_had_one_bad_pull(self) -> bool:
        """Tell whether your latest pull of the best machine was bad, and the one before it was not."""
        rows = np.flatnonzero(self.game.pulls["you"][: self.row] == self.best_pull)
        latest = self.game.losses[rows[-2:], self.best_pull]
        return [self._is_bad(loss) for loss in latest] == [False, True]

    def _is_bad(self, loss: float) -> bool:
        return bool(loss > self.model.prior_mean)


def ucb_in_your_place(session: Session) -> Sequence[int | None]:
    """Return what UCB would have pulled in each round, or None for each in a rated game."""
    if session.header.was_begun_as_rated:
        return [None] * session.game.played
    picks: list[int] = ucb_pulls(session.game).tolist()
    return picks


def stake_moves(session: Session, progress: Progress = silent) -> list[Move]:
    """Price every move of a game with stakes that has prices."""
    game = session.game
    stakes = game.settings.stakes or ()
    seen = seen_before_each_round(game, "you", session.header.show)
    picks = ucb_in_your_place(session)
    grade_from = grades_from(weigh(seen[0], stakes, progress).par)
    moves = []
    for number, row in enumerate(game.move_rows.tolist()):
        prices = weigh(seen[row], stakes[number:], progress).prices
        moves.append(Move(game, row, BernoulliModel(), seen[row], prices, picks[row], grade_from))
    return moves


def ucb_pulls(game: Game) -> Ints:
    """Return, for each round, what UCB would have pulled after the player's own pulls."""
    return np.concatenate([game.settings.ucb.choose(seen) for _, seen in game.before_each_round("you")])


def price_last_move(session: Session, progress: Progress = silent) -> Move:
    """Return the last move of a game that has prices, with its price."""
    game = session.game
    if game.settings.stakes:
        return stake_moves(session, progress)[-1]
    model = model_for(game.settings)
    assert model is not None
    row = game.played - 1
    seen = seen_before_each_round(game, "you", session.header.show)[row:]
    totals = expected_losses(model, seen, np.array([game.settings.rounds - row]), progress)
    return Move(game, row, model, seen[0], prices_of(totals[0]), int(ucb_pulls(game)[row]), model.grade_from)


class MoveRun(msgspec.Struct, frozen=True, eq=False):
    """Moves on one machine that are judged together. It may be a single move."""

    moves: Sequence[Move]

    @property
    def price(self) -> float:
        return sum(move.price for move in self.moves)

    @property
    def costliest(self) -> Move:
        return max(self.moves, key=lambda move: move.price)


def costly_runs(moves: Sequence[Move]) -> list[MoveRun]:
    """Group the costly pulls of each stay on a machine, the costliest stay first. Each stake stands alone."""
    runs = []
    for _, stay in groupby(moves, key=lambda move: (move.pull, move.stakes)):
        if costly := [move for move in stay if move.price >= NEGLIGIBLE]:
            runs.append(MoveRun(costly))
    return sorted(runs, key=lambda run: run.price, reverse=True)
