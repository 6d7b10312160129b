"""P(|m̂ − m| ≥ ε) as ε grows, and how the inequalities compare."""

import math
from typing import Literal, TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.machines.concentration import Spread
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import Lab, Tails

Bound: TypeAlias = Literal["markov", "chebyshev", "chernoff"]

_STANDARD_ERRORS_SHOWN = 5


class TailCurves(msgspec.Struct, frozen=True, eq=False):
    """An entry for each ε. Bounds may exceed 1."""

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
        measured=_both(spread.tails(epsilon)),
        exact=None if exact is None else _both(exact),
        markov=theory.markov(concentration, lab.n, epsilon),
        chebyshev=theory.chebyshev(concentration.variance, lab.n, epsilon),
        chernoff=theory.chernoff(lab.sigma, lab.n, epsilon),
        central_limit=theory.central_limit(concentration.variance, lab.n, epsilon),
    )


def _both(tails: tuple[Floats, Floats]) -> Floats:
    low, high = tails
    return low + high


def tightest_bound(lab: Lab, tails: Tails) -> Bound:
    """At the chosen ε. Chernoff's is a bound only if σ holds."""
    bounds: dict[Bound, float] = {"markov": tails.markov, "chebyshev": tails.chebyshev}
    if lab.sigma_holds:
        bounds["chernoff"] = tails.chernoff
    return min(bounds, key=lambda name: bounds[name])


def central_limit_too_low(tails: Tails) -> bool:
    """At the chosen ε."""
    return bool(_below_the_truth(tails.clt, tails.exact, tails.measured, tails.samples))


def _below_the_truth(
    approximation: float | Floats, exact: float | Floats | None, measured: float | Floats, samples: int
) -> Bools:
    """Without an exact value, only by more than the measurement's own error."""
    truth = exact
    if truth is None:
        truth = measured - 3 * np.sqrt(measured / samples)
    return np.asarray(approximation < truth * (1 - 1e-9))
