"""Plans ahead to the last round, for each machine on its own."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.limits import MAX_GITTINS_ROUNDS
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.gittins_index import gittins_index
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.policies.reason import IndexKind, Reason
from bandit_tui.core.text import counted


class Gittins(BuiltinPolicy, frozen=True):
    """The lowest E[loss] / E[pulls] over all rules for when to quit the machine"""

    name = "gittins"
    title = "Gittins"
    other_names = ("gittins-index",)
    summary = "plans ahead to the last round, almost perfectly"
    plans_ahead = True

    @classmethod
    def unsuited(cls, rules: Rules) -> str | None:
        if rules.kind != "bernoulli":
            return f"{cls.name} plays Bernoulli machines only"
        if rules.horizon > MAX_GITTINS_ROUNDS:
            return f"{cls.name} plans at most {MAX_GITTINS_ROUNDS} rounds, not {rules.horizon:,}"
        return None

    def formula(self, seen: Observed) -> Floats:
        wins = seen.counts - seen.sums
        rounds_left = np.maximum(seen.horizon - seen.t + 1, 1)  # after the last round, as if one were left
        return gittins_index(wins, seen.sums, rounds_left)

    def reason(self, seen: Observed) -> Reason:
        left = counted(seen.horizon - int(seen.t) + 1, "round")
        return Reason(IndexKind.ESTIMATE, (f"With {left} left, machine {{machine}} promises most per pull.",))
