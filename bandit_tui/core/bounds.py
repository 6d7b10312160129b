"""Upper and lower bounds on regret, and the conditions under which they hold."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.machine import Machine, common_family, means_of
from bandit_tui.core.policies.policy import GuaranteedPolicy, Policy
from bandit_tui.core.regret import gaps, pseudo_regret


class Bound(msgspec.Struct, frozen=True, eq=False):
    pulls: Floats  # on E[n_i(T)]; NaN for a best machine
    regret: float  # on R_T

    @classmethod
    def from_pulls(cls, pulls: Floats, gap: Floats) -> "Bound":
        regret = pseudo_regret(np.where(gap > 0, pulls, 0), gap)
        return cls(np.where(gap > 0, pulls, np.nan), float(regret))


def failed_conditions(policy: GuaranteedPolicy, valid_sigma: float, rounds: int) -> str | None:
    """Return why the policy's guarantee does not hold, or None if it does."""
    failed = []
    if condition := policy.failed_condition(rounds):
        failed.append(condition)
    if policy.sigma < valid_sigma:
        failed.append(f"σ = {policy.sigma:g} is below the machines' {valid_sigma:g}")
    return " and ".join(failed) or None


def guarantee(policy: Policy, machines: Sequence[Machine], rounds: int) -> Bound | None:
    """Return the policy's upper bound on regret, if it has one and its conditions hold."""
    if not isinstance(policy, GuaranteedPolicy):
        return None
    if failed_conditions(policy, max(machine.sigma for machine in machines), rounds):
        return None
    gap = gaps(means_of(machines))
    with np.errstate(all="ignore"):
        difficulty = (policy.sigma / gap) ** 2 * math.log(rounds)
        return Bound.from_pulls(policy.most_pulls(difficulty), gap)


def lai_robbins(machines: Sequence[Machine], rounds: int) -> Bound | None:
    """Return Lai and Robbins's lower bound for consistent policies. It is asymptotic, so a game may lie below it."""
    means = means_of(machines)
    with np.errstate(all="ignore"):
        divergences = [machine.divergence_from(means.min()) for machine in machines]
        if common_family(machines) is None or None in divergences:
            return None
        return Bound.from_pulls(math.log(rounds) / np.array(divergences), gaps(means))


def worst_regret(machines: Sequence[Machine], rounds: int) -> float:
    """Return T·max Δ, the pseudo-regret of always pulling the worst machine."""
    return rounds * float(gaps(means_of(machines)).max())
