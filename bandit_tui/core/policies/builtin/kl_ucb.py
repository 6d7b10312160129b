"""UCB with the Kullback–Leibler bound, which is tight for losses in [0, 1]."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import kl_lower_bound
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Reason, untried_first


class KLUCB(BuiltinPolicy, frozen=True):
    """Takes as a machine's index the smallest q in [0, m̂] with n·kl(m̂, q) ≤ ln t."""

    name = "kl-ucb"
    title = "KL-UCB"
    full_name = "Kullback–Leibler Upper Confidence Bound"
    summary = "plays UCB with a tighter bonus, for values in [0, 1]"

    @classmethod
    def unsuited(cls, rules: Rules) -> str | None:
        if rules.kind == "real":
            return f"{cls.name} needs every loss to lie in [0, 1], and these machines can go outside it"
        return None

    def formula(self, seen: Observed) -> Floats:
        return untried_first(seen, kl_lower_bound(seen.means, np.log(seen.t) / seen.counts))

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.BEST_CASE)
