"""What each machine is worth in a position with stakes, and the score that follows from a table's prices."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game
from bandit_tui.core.observed import Tally, empirical_means
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import chance_of_loss
from bandit_tui.game.engine.exact import expected_totals
from bandit_tui.game.engine.prices import prices_of

_MOST_REMEMBERED = 20_000
# Q by position. Everyone in a class faces the same positions, and a game's verdict is asked for more than once.
_solved: dict[tuple[tuple[float, ...], ...], Floats] = {}


class Weighing(msgspec.Struct, frozen=True, eq=False, dict=True):
    """One position with stakes, solved exactly. Each array has an entry for each machine that might get the stake."""

    seen: Tally
    stakes: tuple[int, ...]  # this move's, and those to come
    totals: Floats  # the loss to expect from all of them, if play is best after this move

    @cached_property
    def believed_means(self) -> Floats:
        return chance_of_loss(self.seen.counts, self.seen.sums)

    @cached_property
    def prices(self) -> Floats:
        return prices_of(self.totals)

    @property
    def best_pull(self) -> int:
        return int(self.prices.argmin())

    @property
    def leader(self) -> int:
        """The machine that looks best."""
        return int(self.believed_means.argmin())

    @property
    def costs_now(self) -> Floats:
        """How much more this stake is expected to cost on each machine than on the leader."""
        return costs_now(self.seen, self.stakes[0])

    @property
    def worths(self) -> Floats:
        """How much the later stakes are expected to cost less than on today's leader, by what is then learnt."""
        later = self.totals - self.stakes[0] * self.believed_means
        return np.asarray(sum(self.stakes[1:]) * self.believed_means.min() - later)

    @property
    def edge(self) -> float:
        """The mean total price of random play from here."""
        return float(sum(self.stakes) * self.believed_means.mean() - self.totals.min())

    @property
    def par(self) -> float:
        """The total price that halves the score of a table that starts here."""
        return max(1.0, self.edge / 20)


def weigh(seen: Tally, stakes: Sequence[int], progress: Progress = silent) -> Weighing:
    """Solve a position on Bernoulli machines, from which these stakes are still to be played."""
    position = (tuple(seen.counts.tolist()), tuple(seen.sums.tolist()), tuple(stakes))
    totals = _solved.get(position)
    if totals is None:
        totals = expected_totals(seen, stakes, progress)
        if len(_solved) >= _MOST_REMEMBERED:
            _solved.clear()
        _solved[position] = totals
    return Weighing(seen, tuple(stakes), totals)


def plain_averages(seen: Tally) -> Floats:
    """Return each machine's average loss, and −∞ for an untried one, so that the lowest is greedy's choice."""
    return np.where(seen.counts == 0, -np.inf, empirical_means(seen.counts, seen.sums))


def tally_of_records(records: Sequence[Sequence[int]]) -> Tally:
    """Convert each machine's wins and losses."""
    wins, losses = np.array(records, np.float64).T
    return Tally(wins + losses, losses)


def grades_from(par: float) -> tuple[float, float, float]:
    """Return the prices from which a move is an inaccuracy, a mistake and a blunder."""
    return par / 10, par / 2, 1.5 * par


def table_score(prices: Iterable[float], par: float) -> float:
    """Return 100·2^(−P/par), where P is the total price of the moves that are not good."""
    flagged = sum(price for price in prices if price >= grades_from(par)[0])
    return float(100 * 2 ** (-flagged / par))


def prices_of_a_policy(game: Game, policy: Policy, progress: Progress = silent) -> list[float]:
    """Return the price of each move of a policy that places a game's stakes, and sees only its own pulls."""
    settings = game.settings
    stakes = settings.stakes or ()
    tally = Tally.empty(settings.arms)
    prices = []
    for move, row in enumerate(game.move_rows.tolist()):
        weighing = weigh(tally + game.opening.tally if game.opening else tally, stakes[move:], progress)
        machine = int(policy.choose(settings.observed(tally, row, game.opening))[0])
        prices.append(float(weighing.prices[machine]))
        losses = game.losses[row : row + stakes[move], machine]
        tally = tally + Tally.of(np.full(len(losses), machine), losses, settings.arms)
    return prices


def costs_now(seen: Tally, stake: int) -> Floats:
    """Return how much more a stake is expected to cost on each Bernoulli machine than on the one that looks best."""
    believed = chance_of_loss(seen.counts, seen.sums)
    return np.asarray(stake * (believed - believed.min()))


class TradeOff(msgspec.Struct, frozen=True, eq=False):
    """Splits the prices of a position into what each machine costs now, and what its lesson is worth later.

    Both are counted from the machine that has least of them. The best move has the most worth less cost.
    """

    costs: Floats
    worths: Floats
    prices: Floats
    is_last: bool  # whether no move is left to learn for

    @classmethod
    def of(cls, seen: Tally, stake: int, rounds_left: int, prices: Floats) -> Self:
        costs = costs_now(seen, stake)
        worths = costs - prices
        return cls(costs, worths - worths.min(), prices, is_last=stake == rounds_left)
