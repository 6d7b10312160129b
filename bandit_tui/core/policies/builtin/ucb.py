"""The upper confidence bound and its variants. In losses, such a bound is a lower one: the machine's best case."""

import math

import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.confidence import kl_lower_bound, may_reach, ucb_bonus, width
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.policy import (
    ALPHA,
    SIGMA,
    BuiltinPolicy,
    GuaranteedPolicy,
    IndexKind,
    Parameter,
    Reason,
    is_a_large_batch,
    lowest,
    untried_first,
)


class UCB(GuaranteedPolicy, frozen=True):
    """Takes a machine's average less its bonus as its index: B = m̂ − σ√(2α·ln t / n)."""

    name = "ucb"
    title = "UCB"
    other_names = ("upper-confidence-bound",)
    full_name = "Upper Confidence Bound"
    textbook_variants = {"ucb1": "alpha=4,sigma=0.5"}
    summary = "judges each machine by its index: its best case"
    parameters = (ALPHA, SIGMA)
    statement = "E[{count}(T)] ≤ 8σ²α·ln T/Δᵢ² + α/(α − 2)"
    condition = "α > 2"
    has_a_plain_bonus = True
    has_a_bonus = True
    takes_log_of_time = True

    alpha: float

    def formula(self, seen: Observed) -> Floats:
        bonus = ucb_bonus(self.sigma, self.alpha, seen.t, seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(2α ln t/{count})")

    def failed_condition(self, rounds: int) -> str | None:
        if self.alpha > 2:
            return None
        return f"α = {self.alpha:g} is not above 2"

    def most_pulls(self, difficulty: Floats) -> Floats:
        return 8 * self.alpha * difficulty + self.alpha / (self.alpha - 2)


class UCBDelta(GuaranteedPolicy, frozen=True):
    """Takes m̂ − σ√(2·ln(1/δ) / n) as a machine's index, with one δ throughout, as Lattimore and Szepesvári do."""

    name = "ucb-delta"
    title = "UCB-δ"
    full_name = "Upper Confidence Bound at level δ"
    summary = "plays UCB with a bonus that time does not raise"
    parameters = (Parameter("delta", "δ", limits.check_risk, lambda rules: rules.horizon**-2), SIGMA)
    statement = "E[{count}(T)] ≤ 16σ²·ln T/Δᵢ² + 3"
    condition = "δ = 1/T²"
    has_a_plain_bonus = True
    has_a_bonus = True

    delta: float

    def formula(self, seen: Observed) -> Floats:
        bonus = width(self.sigma, -math.log(self.delta), seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(2 ln(1/δ)/{count})")

    def failed_condition(self, rounds: int) -> str | None:
        if math.isclose(self.delta, rounds**-2):
            return None
        return f"δ = {self.delta:g} is not 1/T²"

    def most_pulls(self, difficulty: Floats) -> Floats:
        return 16 * difficulty + 3


class KLUCB(BuiltinPolicy, frozen=True):
    """Takes as a machine's index the smallest q in [0, m̂] with n·kl(m̂, q) ≤ ln t + c·ln ln t."""

    name = "kl-ucb"
    title = "KL-UCB"
    full_name = "Kullback–Leibler Upper Confidence Bound"
    summary = "plays UCB with a tighter bonus, for values 0 to 1"
    parameters = (Parameter("c", "c", limits.check_not_negative, lambda rules: 0.0),)
    has_a_bonus = True
    takes_log_of_time = True
    index_precision = 1e-3

    c: float

    @classmethod
    def unsuited(cls, rules: Rules) -> str | None:
        if rules.kind == "real":
            return f"{cls.name} needs every loss to lie in [0, 1], and these machines can go outside it"
        return None

    def formula(self, seen: Observed) -> Floats:
        return untried_first(seen, kl_lower_bound(seen.means, self._budget(seen)))

    def steady_index(self, seen: Observed) -> Floats:
        """Give an untried machine the index 0, as the definition does. It then ties with one that has never lost."""
        return np.maximum(self.index(seen), 0)

    def _budget(self, seen: Observed) -> Floats:
        """Return (ln t + c·ln ln t)/n, or ln t/n in the first rounds, where that sum is not defined or not positive."""
        log_t = np.log(seen.t)
        with np.errstate(all="ignore"):
            level = log_t + self.c * np.log(log_t)
        return np.asarray(np.where(level > 0, level, log_t) / seen.counts)

    def choose(self, seen: Observed) -> Ints:
        """Compute the index of each run's most pulled machine, and then only those that may be as low."""
        if not is_a_large_batch(seen):
            return super().choose(seen)
        runs = len(seen.counts)
        budget = self._budget(seen)
        flat_means = seen.means.ravel("F")
        flat_budget = budget.ravel("F")
        index = np.full(budget.size, np.inf)
        with np.errstate(all="ignore"):
            favourites = lowest(-seen.counts) * runs + np.arange(runs)
            index[favourites] = kl_lower_bound(flat_means[favourites], flat_budget[favourites])
            is_contender = may_reach(seen.means, budget, index[favourites, None]).ravel("F")
            is_contender[favourites] = False
            contenders = np.flatnonzero(is_contender)
            index[contenders] = kl_lower_bound(flat_means[contenders], flat_budget[contenders])
        return lowest(index.reshape(budget.shape, order="F"))

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE)


class MOSS(BuiltinPolicy, frozen=True):
    """Takes m̂ − σ√((4/n)·ln max(1, T/(N·n))) as a machine's index, so the bonus ends after T/N pulls."""

    name = "moss"
    title = "MOSS"
    full_name = "Minimax Optimal Strategy in the Stochastic case"
    summary = "plays UCB, with no bonus for a well-tried machine"
    parameters = (SIGMA,)
    has_a_plain_bonus = True
    has_a_bonus = True

    sigma: float

    def formula(self, seen: Observed) -> Floats:
        arms = seen.counts.shape[1]
        neglect = np.maximum(1, seen.horizon / (arms * seen.counts))
        bonus = width(self.sigma, 2 * np.log(neglect), seen.counts)
        return untried_first(seen, seen.means - bonus)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE, bonus="σ√(4 ln max(1, T/N{count})/{count})")
