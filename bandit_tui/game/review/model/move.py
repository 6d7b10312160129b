"""One move with what its player knew, and runs of like moves."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import Game
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import Model
from bandit_tui.game.engine.bernoulli import BernoulliModel
from bandit_tui.game.engine.coverage import model_for
from bandit_tui.game.engine.exploring import would_explore
from bandit_tui.game.engine.prices import grade_of, seen_before_each_round
from bandit_tui.game.engine.stakes import Weighing, grades_from, weigh
from bandit_tui.game.engine.whittle import expected_losses, prices_of
from bandit_tui.storage.session import Session

NEGLIGIBLE = 0.005  # a price that would be shown as 0.00
_LATE = 10  # rounds left, from which on little can be gained by learning
_LONGEST_PAUSE = 3  # good moves between two visits that still belong to one run
_LONGEST_VISIT = 2  # costly moves on one machine; more make a stay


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
    game: Game
    row: int
    model: Model
    seen: Tally
    prices: Floats  # of every machine
    ucb_pull: int | None  # what UCB would pull in the player's place; None in a rated game, which is judged alone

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
        return int(grade_of(self.prices, self.model.grade_from)[self.pull])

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
    def is_insurance(self) -> bool:
        """Whether this is a flagged move that UCB would have made too, since UCB plays as if the game never ended."""
        return self.grade > 0 and self.pull == self.ucb_pull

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
            if self._just_had_one_bad_pull():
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


class StakeMove(Move, frozen=True, eq=False):
    """A move in a game with stakes. Its `row` is that of its first round."""

    number: int  # from 0
    weighing: Weighing
    par: float  # of its table

    @property
    def stake(self) -> int:
        return self.weighing.stakes[0]

    @property
    def grade(self) -> int:
        return int(grade_of(self.prices, grades_from(self.par))[self.pull])

    @property
    def kind(self) -> Kind:
        """The kind of move, where a whole stake is not taken for one bad pull."""
        kind = super().kind
        return Kind.LEFT_A_GOOD_MACHINE if kind is Kind.LEFT_AFTER_ONE_BAD_PULL else kind

    @property
    def difficulty(self) -> float:
        """The price of the worse of the two greedy choices."""
        return float(self.prices[list(self.weighing.greedy_pulls)].max())

    @property
    def was_hard_and_right(self) -> bool:
        """Whether the move was good although a greedy one would have been flagged."""
        return self.grade == 0 and self.difficulty >= grades_from(self.par)[0]


def stake_moves(session: Session, progress: Progress = silent) -> list[StakeMove]:
    """Price every move of a game with stakes that has prices."""
    game = session.game
    stakes = game.settings.stakes or ()
    seen = seen_before_each_round(game, "you", session.header.show)
    picks = ucb_pulls(game).tolist() if session.shows_advice else [None] * game.played
    moves: list[StakeMove] = []
    for number, row in enumerate(game.move_rows.tolist()):
        weighing = weigh(seen[row], stakes[number:], progress)
        par = moves[0].par if moves else weighing.par
        moves.append(
            StakeMove(game, row, BernoulliModel(), seen[row], weighing.prices, picks[row], number, weighing, par)
        )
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
    return Move(game, row, model, seen[0], prices_of(totals[0]), int(ucb_pulls(game)[row]))


class MoveRun(msgspec.Struct, frozen=True, eq=False):
    """Costly moves that follow closely on one another, and are alike. It may be a single move."""

    moves: tuple[Move, ...]

    @property
    def price(self) -> float:
        return sum(move.price for move in self.moves)

    @property
    def costliest(self) -> Move:
        return max(self.moves, key=lambda move: move.price)

    @property
    def machines(self) -> set[int]:
        return {move.pull for move in self.moves}


def costly_runs(moves: Sequence[Move]) -> list[MoveRun]:
    """Group the costly moves into runs, the costliest first.

    A run is one stay on a machine, or a string of visits to machines that looked worse.
    """
    runs: list[MoveRun] = []
    last_was_a_visit = False
    for _, on_one_machine in groupby(moves, key=lambda move: move.pull):
        costly = tuple(move for move in on_one_machine if move.price >= NEGLIGIBLE)
        if not costly:
            continue
        is_a_visit = _is_a_visit(costly)
        if is_a_visit and last_was_a_visit and _goes_on(runs[-1].moves[-1], costly[0]):
            runs[-1] = MoveRun(runs[-1].moves + costly)
        else:
            runs.append(MoveRun(costly))
        last_was_a_visit = is_a_visit
    return sorted(runs, key=lambda run: run.price, reverse=True)


def _is_a_visit(costly: Sequence[Move]) -> bool:
    return len(costly) <= _LONGEST_VISIT and all(move.looks_worse_than(move.best_pull) for move in costly)


def _goes_on(before: Move, after: Move) -> bool:
    becomes_late = after.kind is Kind.LATE_EXPLORING and before.kind is not Kind.LATE_EXPLORING
    return after.row - before.row - 1 <= _LONGEST_PAUSE and not becomes_late
