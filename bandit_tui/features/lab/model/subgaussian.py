"""ψ(λ) beside the parabola λ²σ²/2, and the candidates for σ²."""

import math

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.machines.concentration import parabola
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import Lab


class PsiCurves(msgspec.Struct, frozen=True, eq=False):
    """For the mean of n draws, with an entry for each λ."""

    n: int
    reach: float  # the λ lie evenly between −reach and reach
    highest_psi: float  # ψ cannot exceed this within reach
    lam: Floats
    psi: Floats
    parabola: Floats  # of the assumed σ
    exponential: Floats  # ψ of an exponential loss, for comparison; it may be infinite
    breaks_through: Bools  # where ψ lies above the parabola


class Variances(msgspec.Struct, frozen=True):
    """Of the mean of n draws. Each of the first three is at most the next."""

    variance: float
    proxy: float
    hoeffding: float | None  # None for an unbounded loss
    assumed: float


def psi_curves(lab: Lab, n: int, points: int) -> PsiCurves:
    concentration = lab.concentration
    proxy = theory.variance_proxy(concentration)
    if proxy == 0:
        proxy = lab.sigma**2  # a machine without noise has no scale of its own
    # Far enough to show where ψ comes closest to the parabola, and to show that both bend.
    reach = n * max(1.4 * abs(concentration.tightest_lambda), 2.5 / math.sqrt(proxy))
    highest_psi = float(parabola(proxy / n, np.array(reach)))

    shares = (np.arange(points) + 0.5) / points
    lam = (2 * shares - 1) * reach
    psi = theory.psi_of_mean(concentration, n, lam)
    assumed = parabola(lab.sigma**2 / n, lam)
    breaks_through = psi > assumed + 1e-12 * highest_psi
    if lab.sigma_holds:
        breaks_through[:] = False  # only rounding could say otherwise
    return PsiCurves(
        n=n,
        reach=reach,
        highest_psi=highest_psi,
        lam=lam,
        psi=psi,
        parabola=assumed,
        exponential=theory.exponential_psi(exponential_mean(lab), lam, n),
        breaks_through=breaks_through,
    )


def exponential_mean(lab: Lab) -> float:
    """Of the exponential loss that has the same variance as the lab's machine."""
    variance = lab.concentration.variance
    if variance == 0:
        return lab.sigma
    return math.sqrt(variance)


def variances(lab: Lab, n: int) -> Variances:
    hoeffding = theory.hoeffding(lab.machine)
    return Variances(
        variance=lab.concentration.variance / n,
        proxy=theory.variance_proxy(lab.concentration) / n,
        hoeffding=None if hoeffding is None else hoeffding / n,
        assumed=lab.sigma**2 / n,
    )
