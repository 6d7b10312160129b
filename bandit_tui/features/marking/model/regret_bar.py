"""Decides whether a policy's mean pseudo-regret is below a bar, from as many games as it takes to be sure.

In each game, let x be the bar less the policy's pseudo-regret. Imagine betting on x game after game, so that one's
wealth is multiplied by 1 + λx. The stake λ is chosen from the earlier games, and is small enough that no game can take
all the wealth. If the true mean of x is 0 or less, the bet is at best fair. By Ville's inequality the wealth then ever
grows a thousandfold with probability at most 1 in 1,000, however often one looks, and however skewed the regrets are.
The same bet on −x shows that the policy is above the bar.

In a long game the worst possible regret is so large that no stake could grow. There the bet takes it that no game is
worse than ten times the bar, or than the worst that was seen. Only rarer and larger disasters than that can mislead it.
"""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.runs.own_policies import Games
from bandit_tui.core.runs.runner import play_policies
from bandit_tui.core.settings import Settings

LEAST_LEAD = 0.05  # over a policy; with none, no number of games could fail a copy of it
WRONG_VERDICT_ODDS = 1_000
_MOST_GAMES = 20_000
_MOST_PULLS = 30_000_000
_MOST_MACHINES = 1_000_000  # of all the games together, which are dealt at once
_WORST_IN_BARS = 10
_MOST_AT_RISK = 0.95  # the share of the wealth that the worst possible game would take
_TINY = 1e-100
_FIRST_GAMES = 400  # that the policy to beat plays in one go


class RegretComparison(msgspec.Struct, frozen=True):
    """A student's mean pseudo-regret beside the one to beat."""

    games: int
    mean: float
    bar: float  # the number, or the other policy's mean in the same games
    needed: float  # what the mean must be below
    is_below: bool | None  # None if these games cannot tell


def most_games(settings: Settings) -> int:
    """Return how many games may be played before the answer is left undecided."""
    return min(_MOST_GAMES, _MOST_PULLS // settings.rounds, _MOST_MACHINES // settings.arms)


class RegretBar:
    """A number to stay below in some games, or a policy to beat in them."""

    def __init__(self, bar: BuiltinPolicy | float, games: Games) -> None:
        self._bar = bar
        self._games = games
        self._policys_regrets = np.empty(0)

    def compare(self, regrets: Sequence[float]) -> RegretComparison:
        """Compare the pseudo-regrets of the first games with the bar."""
        if isinstance(self._bar, BuiltinPolicy):
            bars = self._regrets_of(self._bar, len(regrets))
            needed = (1 - LEAST_LEAD) * bars
        else:
            bars = needed = np.full(len(regrets), self._bar)
        leads = needed - regrets
        is_below = bool(leads.mean() > 0)
        towards_the_verdict = leads if is_below else -leads
        worst = min(self._games.worst_pseudo_regret, _WORST_IN_BARS * bars.mean())
        worst = max(worst, -towards_the_verdict.min())
        is_sure = is_surely_positive(towards_the_verdict, worst, usual_mean=LEAST_LEAD * bars.mean())
        mean = float(np.mean(regrets))
        return RegretComparison(len(regrets), mean, bars.mean(), needed.mean(), is_below if is_sure else None)

    def is_settled_by(self, regrets: Sequence[float]) -> bool:
        return self.compare(regrets).is_below is not None

    def _regrets_of(self, policy: BuiltinPolicy, games: int) -> Floats:
        """Return the policy's pseudo-regrets in the first games, which it plays only once some student needs them."""
        known = len(self._policys_regrets)
        if known < games:
            seeds = self._games.seeds[known : max(2 * games, _FIRST_GAMES)]
            (runs,) = play_policies(self._games.settings_of(0), [policy], seeds, jobs=1)
            self._policys_regrets = np.concatenate([self._policys_regrets, runs.pseudo_regret])
        return self._policys_regrets[:games]


def is_surely_positive(values: Floats, most_below_zero: float, usual_mean: float) -> bool:
    """Tell whether betting on these values, one after the other, shows that their true mean is above 0."""
    if most_below_zero == 0:
        return bool(values.any())
    # The best stake is about mean(x) / mean(x²). Half the wealth goes by the mean so far, and half by the usual one.
    sums = np.array([values.cumsum(), usual_mean * np.arange(1, len(values) + 1)])
    best_stakes = sums / np.maximum((values**2).cumsum(), _TINY)
    stakes = best_stakes[:, :-1].clip(0, _MOST_AT_RISK / most_below_zero)
    log_wealth = np.logaddexp(*np.log1p(stakes * values[1:]).sum(axis=1)) - math.log(2)
    return bool(log_wealth >= math.log(WRONG_VERDICT_ODDS))
