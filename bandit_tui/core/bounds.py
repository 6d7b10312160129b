"""What theory promises about regret, and when it promises nothing."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import kl
from bandit_tui.core.machines import Bernoulli, Gaussian, Machine, means_of
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.regret import gaps, pseudo_regret

GUARANTEED = ("ucb", "ucb-delta")


class Bound(msgspec.Struct, frozen=True, eq=False):
    pulls: Floats  # on E[n_i(T)]; NaN for a best machine
    regret: float  # on R_T


def obstacle(policy: Policy, valid_sigma: float, rounds: int) -> str | None:
    """The condition of this policy's guarantee that fails, if one does."""
    if policy.name not in GUARANTEED:
        return "none is stated here for this policy"
    given, failed = policy.parameters, []
    if policy.name == "ucb" and given["alpha"] <= 2:
        failed.append(f"α = {given['alpha']:g} is not above 2")
    if policy.name == "ucb-delta" and not math.isclose(given["delta"], rounds**-2):
        failed.append(f"δ = {given['delta']:g} is not 1/T²")
    if given["sigma"] < valid_sigma:
        failed.append(f"σ = {given['sigma']:g} is below the machines' {valid_sigma:g}")
    return " and ".join(failed) or None


def guarantee(policy: Policy, machines: Sequence[Machine], rounds: int) -> Bound | None:
    """The upper bounds for `ucb` and `ucb-delta`, where their conditions hold."""
    if obstacle(policy, max(machine.sigma for machine in machines), rounds):
        return None
    gap = gaps(means_of(machines))
    with np.errstate(all="ignore"):
        difficulty = (policy.parameters["sigma"] / gap) ** 2 * math.log(rounds)
        if policy.name == "ucb-delta":
            return _bound(16 * difficulty + 3, gap)
        alpha = policy.parameters["alpha"]
        return _bound(8 * alpha * difficulty + alpha / (alpha - 2), gap)


def lai_robbins(machines: Sequence[Machine], rounds: int) -> Bound | None:
    """The asymptotic floor for any consistent policy, times ln T. A finite game may lie below it."""
    means = means_of(machines)
    with np.errstate(all="ignore"):
        if all(isinstance(machine, Bernoulli) for machine in machines):
            divergence = kl(means, means.min())
        elif all(isinstance(machine, Gaussian) for machine in machines):
            divergence = np.square(gaps(means) / np.array([machine.sigma for machine in machines])) / 2
        else:
            return None
        return _bound(math.log(rounds) / divergence, gaps(means))


def worst_regret(machines: Sequence[Machine], rounds: int) -> float:
    """T·max Δ: the pseudo-regret of always pulling the worst machine."""
    return rounds * float(gaps(means_of(machines)).max())


def _bound(pulls: Floats, gap: Floats) -> Bound:
    return Bound(np.where(gap > 0, pulls, np.nan), float(pseudo_regret(np.where(gap > 0, pulls, 0), gap)))
