"""The sum of one draw from each of several independent machines: their ψ add, and so their σ² do."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import parabola
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model.experiment import concentration_of

# What can be added to the lab's machine. Each is symmetric, so it is the same in losses and in rewards.
PARTNERS = (None, Bernoulli(0.5), Gaussian(0, 0.5), Gaussian(0, 1), Gaussian(0, 2), Uniform(0, 1), Uniform(0, 2))

_POINTS = 241
_REACH = 4  # of λ, in units of 1/σ


class SumCurves(msgspec.Struct, frozen=True, eq=False):
    sigma_squared: float  # the machines' own, added
    variance: float
    lam: Floats
    psi: Floats
    parabola: Floats


def sum_curves(machines: Sequence[Machine]) -> SumCurves:
    concentrations = [concentration_of(machine) for machine in machines]
    sigma_squared = sum(machine.sigma**2 for machine in machines)
    reach = _REACH / math.sqrt(sigma_squared)
    lam = np.linspace(-reach, reach, _POINTS)
    psi = np.sum([concentration.psi(lam) for concentration in concentrations], axis=0)
    return SumCurves(
        sigma_squared=sigma_squared,
        variance=sum(concentration.variance for concentration in concentrations),
        lam=lam,
        psi=psi.round(12),  # so that ψ(0) is exactly 0 on every system
        parabola=parabola(sigma_squared, lam),
    )
