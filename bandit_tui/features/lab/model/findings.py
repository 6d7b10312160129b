"""What each of the lab's views finds: bonuses that fall short, tails, ψ under its parabola, and sums."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import msgspec
import numpy as np

from bandit_tui.core import confidence
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.machines.concentration import Spread, parabola, threshold
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import Lab, Tails, concentration_of

_LATER = 200  # times the pulls: a round long after them
Inequality: TypeAlias = Literal["markov", "chebyshev", "chernoff"]
_STANDARD_ERRORS_SHOWN = 5
# What can be added to the lab's machine. Each is symmetric, so it is the same in losses and in rewards.
PARTNERS = (None, Bernoulli(0.5), Gaussian(0, 0.5), Gaussian(0, 1), Gaussian(0, 2), Uniform(0, 1), Uniform(0, 2))
_SUM_POINTS = 241
_SUM_REACH = 4  # of λ, in units of 1/σ


class BonusTrial(msgspec.Struct, frozen=True):
    length: float
    promised: float  # if σ holds
    too_short: float  # the share of the samples
    t: int | None = None  # the round in which UCB has this bonus


class BonusTrials(msgspec.Struct, frozen=True):
    half: BonusTrial
    chosen: BonusTrial
    ucb: tuple[BonusTrial, ...]


def try_bonuses(lab: Lab, spread: Spread) -> BonusTrials:
    """Measure how often bonuses of several sizes fall short. In `spread`, of losses, that takes too high an average."""

    def trial(length: float, t: int | None = None) -> BonusTrial:
        reach = np.array([length])
        _, too_high = spread.tails(reach)
        return BonusTrial(length, theory.chernoff(lab.sigma, lab.n, reach).item() / 2, too_high.item(), t)

    def in_round(t: int) -> BonusTrial:
        return trial(float(confidence.width(lab.sigma, -math.log(theory.ucb_risk(t)), lab.n)), t)

    return BonusTrials(trial(lab.width / 2), trial(lab.width), (in_round(2 * lab.n), in_round(_LATER * lab.n)))


class Intervals(msgspec.Struct, frozen=True, eq=False):
    """m̂ ± width, with every value measured from the true mean m."""

    centres: Floats
    width: float

    @property
    def missed(self) -> Bools:
        return abs(self.centres) >= threshold(self.width)

    @property
    def reach(self) -> float:
        """How far the farthest end lies from m."""
        return float(abs(self.centres).max()) + self.width


class TailCurves(msgspec.Struct, frozen=True, eq=False):
    """The chance of straying by each method, with an entry for each ε. Bounds may exceed 1."""

    end: float  # the ε lie evenly between 0 and this
    samples: int
    epsilon: Floats
    measured: Floats
    exact: Floats | None
    markov: Floats
    chebyshev: Floats
    chernoff: Floats
    central_limit: Floats

    @property
    def chebyshev_beats_chernoff(self) -> Bools:
        return self.chebyshev < np.minimum(self.chernoff, 1)

    @property
    def central_limit_too_low(self) -> Bools:
        return _below_the_truth(self.central_limit, self.exact, self.measured, self.samples)


def tail_curves(lab: Lab, spread: Spread, points: int) -> TailCurves:
    concentration = lab.concentration
    standard_error = math.sqrt(concentration.variance / lab.n)
    end = max(_STANDARD_ERRORS_SHOWN * standard_error, 1.1 * lab.epsilon)
    epsilon = (np.arange(points) + 0.5) / points * end
    exact = concentration.exact_tails(lab.n, epsilon)
    return TailCurves(
        end=end,
        samples=len(spread.deviations),
        epsilon=epsilon,
        measured=np.add(*spread.tails(epsilon)),
        exact=None if exact is None else np.add(*exact),
        markov=theory.markov(concentration, lab.n, epsilon),
        chebyshev=theory.chebyshev(concentration.variance, lab.n, epsilon),
        chernoff=theory.chernoff(lab.sigma, lab.n, epsilon),
        central_limit=theory.central_limit(concentration.variance, lab.n, epsilon),
    )


def tightest_bound(lab: Lab, tails: Tails) -> Inequality:
    """Return the lowest bound at the chosen ε. Chernoff's counts only if σ holds."""
    bounds: dict[Inequality, float] = {"markov": tails.markov, "chebyshev": tails.chebyshev}
    if lab.sigma_holds:
        bounds["chernoff"] = tails.chernoff
    return min(bounds, key=lambda name: bounds[name])


def central_limit_too_low(tails: Tails) -> bool:
    """Tell whether the central limit theorem understates the chance at the chosen ε."""
    return bool(_below_the_truth(tails.clt, tails.exact, tails.measured, tails.samples))


def _below_the_truth(
    approximation: float | Floats, exact: float | Floats | None, measured: float | Floats, samples: int
) -> Bools:
    """Tell where an approximation is below the exact chance, or else clearly below the measured one."""
    truth = exact
    if truth is None:
        truth = measured - 3 * np.sqrt(measured / samples)
    return np.asarray(approximation < truth * (1 - 1e-9))


class PsiCurves(msgspec.Struct, frozen=True, eq=False):
    """ψ and its parabola for the mean of n draws, with an entry for each λ."""

    n: int
    reach: float  # the λ lie evenly between −reach and reach
    highest_psi: float  # ψ cannot exceed this within reach
    lam: Floats
    psi: Floats
    parabola: Floats  # of the assumed σ
    exponential: Floats  # ψ of an exponential loss, for comparison; it may be infinite
    breaks_through: Bools  # where ψ lies above the parabola


def psi_curves(lab: Lab, n: int, points: int) -> PsiCurves:
    concentration = lab.concentration
    proxy = theory.variance_proxy(concentration) or lab.sigma**2  # a machine without noise has no scale of its own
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
    """Return the mean of the exponential loss that has the same variance as the lab's machine."""
    return math.sqrt(lab.concentration.variance) or lab.sigma


class SumCurves(msgspec.Struct, frozen=True, eq=False):
    sigma_squared: float  # the machines' own, added
    variance: float
    lam: Floats
    psi: Floats
    parabola: Floats


def sum_curves(machines: Sequence[Machine]) -> SumCurves:
    """Return ψ and its parabola for the sum of one draw from each machine. Their ψ add, and so do their σ²."""
    concentrations = [concentration_of(machine) for machine in machines]
    sigma_squared = sum(machine.sigma**2 for machine in machines)
    reach = _SUM_REACH / math.sqrt(sigma_squared)
    lam = np.linspace(-reach, reach, _SUM_POINTS)
    psi = np.sum([concentration.psi(lam) for concentration in concentrations], axis=0)
    return SumCurves(
        sigma_squared=sigma_squared,
        variance=sum(concentration.variance for concentration in concentrations),
        lam=lam,
        psi=psi.round(12),  # so that ψ(0) is exactly 0 on every system
        parabola=parabola(sigma_squared, lam),
    )
