"""The policy that plans ahead to the last round, by the finite-horizon Gittins index of each machine.


It is the lowest E[loss paid] / E[pulls made] over all rules that pull the machine at least once
and at most h times. Dinkelbach's iteration finds it: price each pull at the current ratio, find the
best stopping rule by backward induction, take that rule's ratio, and repeat until it stands still.
"""

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.limits import MAX_GITTINS_ROUNDS
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Reason
from bandit_tui.core.text import counted

_SIDE = MAX_GITTINS_ROUNDS + 2
_BATCH = 256  # keeps the induction's arrays in the processor's cache
# Indices already found, by (rounds left, wins, losses); 0 means not yet. Untouched pages cost no memory.
_known = np.zeros(_SIDE**3)


class Gittins(BuiltinPolicy, frozen=True):
    """Takes as a machine's index the lowest E[loss] / E[pulls] over all rules for when to quit the machine."""

    name = "gittins"
    title = "Gittins"
    other_names = ("gittins-index",)
    summary = "plans ahead to the last round, almost perfectly"
    plans_ahead = True
    index_precision = 1e-3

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
        return Reason(IndexKind.ESTIMATE, (f"With {left} left, machine {{machine}} has my {{best}} index.",))


def gittins_index(wins: Floats, losses: Floats, rounds_left: int | Ints) -> Floats:
    states = ((rounds_left * _SIDE + wins) * _SIDE + losses).astype(np.int64)
    missing = np.unique(states[_known[states] == 0])[::-1]
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        left, won, lost = np.unravel_index(batch, (_SIDE,) * 3)
        _known[batch] = _solve(won + 1.0, lost + 1.0, left).round(6)
    return _known[states]


def _solve(won: Floats, lost: Floats, left: Ints) -> Floats:
    """Return the Gittins indices of Beta(lost, won) beliefs, which must come in falling order of `left`."""
    ratio = lost / (won + lost)
    moving = np.arange(len(ratio))
    while moving.size:
        saving, pulls = _best_rule(won[moving], lost[moving], left[moving], ratio[moving])
        step = saving / pulls
        ratio[moving] -= step
        moving = moving[step > 1e-10]
    return ratio


def _best_rule(won: Floats, lost: Floats, left: Ints, ratio: Floats) -> tuple[Floats, Floats]:
    """Return what the best stopping rule expects to save against paying `ratio` a pull, and its expected pulls."""
    depths = int(left[0])
    # ahead[0, j] and ahead[1, j]: the saving and the pulls still to come after j more losses.
    ahead = np.zeros((2, depths + 1, len(ratio)))
    losses = lost + np.arange(depths)[:, None]
    pulled = won + lost
    for depth in reversed(range(depths)):
        alive = np.count_nonzero(left > depth)
        chance_of_loss = losses[: depth + 1, :alive] / (pulled[:alive] + depth)
        here = ahead[:, : depth + 1, :alive]
        after_a_loss = ahead[:, 1 : depth + 2, :alive]
        here += chance_of_loss * (after_a_loss - here)
        here[0] += ratio[:alive] - chance_of_loss
        here[1] += 1
        if depth > 0:  # the first pull is compulsory; a later one is made only if it saves something
            here *= here[0] > 0
    return ahead[0, 0], ahead[1, 0]
