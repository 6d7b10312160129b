"""The concentration lab: one machine, many samples of n real draws, and theory beside them."""

import math
from collections.abc import Iterator

import msgspec
import numpy as np

from bandit_tui.analysis.lab import theory
from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.machines.concentration import Spread
from bandit_tui.core.machines.families.discrete import Discrete
from bandit_tui.core.machines.families.gaussian import Gaussian
from bandit_tui.core.machines.families.uniform import Uniform
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.options import Options, make_settings
from bandit_tui.storage.scenarios import load_scenario

LAB_FAMILIES = (*SIMPLE_FAMILIES, "jackpot")
_MOST_SAMPLES = 100_000
_MOST_DRAWS = 20_000_000
_DRAWS_AT_ONCE = 50_000


class Lab(msgspec.Struct, frozen=True):
    family: str
    machine: Machine
    sigma: float  # assumed
    n: int
    epsilon: float
    delta: float
    seed: int

    def __post_init__(self) -> None:
        limits.check_whole("n", self.n, 1, limits.MAX_SAMPLE_SIZE)
        limits.check_risk("delta", self.delta)
        for name, value in (("noise", self.machine.sigma), ("sigma", self.sigma), ("epsilon", self.epsilon)):
            limits.check_positive(name, value)
            if value < limits.SMALLEST_SCALE:
                raise BanditError(f"{name} must be at least 1e-9 in the lab, not {value:g}")

    @property
    def samples(self) -> int:
        return min(_MOST_SAMPLES, _MOST_DRAWS // self.n)

    @property
    def width(self) -> float:
        return float(width(self.sigma, -math.log(self.delta), self.n))

    @property
    def sigma_holds(self) -> bool:
        return self.sigma**2 >= theory.variance_proxy(self.machine) * (1 - 1e-9)


class Tails(msgspec.Struct, frozen=True):
    """Probabilities are of |m̂ − m| ≥ ε; `_low` and `_high` are its two sides. Bounds may exceed 1."""

    family: str
    mean: float
    sigma: float
    n: int
    epsilon: float
    delta: float
    seed: int
    samples: int
    measured: float
    measured_low: float
    measured_high: float
    exact: float | None
    exact_low: float | None
    exact_high: float | None
    markov: float
    chebyshev: float
    chernoff: float
    clt: float
    clt_closed_form: float
    variance: float
    variance_proxy: float
    hoeffding: float | None
    variance_of_mean: float  # measured
    width: float
    miss_rate: float  # m̂ too high by `width` or more: the side on which UCB's index would mislead
    miss_rate_low: float


def make_lab(
    family: str = "bernoulli",
    mean: float | None = None,
    noise: float | None = None,
    sigma: float | None = None,
    n: int = 50,
    epsilon: float | None = None,
    delta: float = 0.05,
    seed: int = 0,
) -> Lab:
    if family in SIMPLE_FAMILIES:
        means = ((0.3 if family == "bernoulli" else 0.0) if mean is None else mean,) * 2
        options = Options(family=family, means=means)
    elif family != "jackpot":
        raise unknown("family", family, LAB_FAMILIES)
    elif mean is not None or noise is not None:
        raise BanditError("the jackpot machine is fixed: it takes neither a mean nor a noise")
    else:
        jackpot = next(m for m in load_scenario("jackpot").machines or () if isinstance(m, Discrete))
        options = Options(machines=(jackpot,) * 2)
    # Made as a game's machine, so that noise and sigma mean what they mean there.
    settings = make_settings(msgspec.structs.replace(options, seed=seed, noise=noise, sigma=sigma))
    assert settings.listed is not None
    machine = settings.listed[0]
    if epsilon is None:
        epsilon = max(float(f"{math.sqrt(theory.variance(machine)) / 3 or 0.15:.2g}"), limits.SMALLEST_SCALE)
    return Lab(family, machine, settings.sigma, n, epsilon, delta, seed)


def draw_deviations(lab: Lab) -> Iterator[Floats]:
    """m̂ − m of the lab's samples, a millisecond's worth at a time."""
    machine = lab.machine
    if isinstance(machine, Gaussian | Uniform):  # a large mean would swallow small noise
        machine = msgspec.structs.replace(machine, mean=0.0)
    step, k = _DRAWS_AT_ONCE // lab.n, np.arange(lab.n)
    for start in range(0, lab.samples, step):
        sample = np.arange(start, min(start + step, lab.samples))[:, None]
        yield machine.loss(draws.bits(lab.seed, draws.Purpose.SAMPLE, sample, k)).mean(axis=1) - machine.mean


def measured_spread(deviations: Floats) -> Spread:
    return Spread(np.sort(deviations), np.ones(len(deviations)))


def measure(lab: Lab, spread: Spread) -> Tails:
    machine, n, epsilon = lab.machine, lab.n, np.array([lab.epsilon])
    (low, missed_low), (high, missed_high) = spread.tails(np.array([lab.epsilon, lab.width]))
    exact = theory.exact_tails(machine, n, epsilon)
    return Tails(
        family=lab.family,
        mean=machine.mean,
        sigma=lab.sigma,
        n=n,
        epsilon=lab.epsilon,
        delta=lab.delta,
        seed=lab.seed,
        samples=len(spread.deviations),
        measured=float(low + high),
        measured_low=float(low),
        measured_high=float(high),
        exact=(exact[0] + exact[1]).item() if exact else None,
        exact_low=exact[0].item() if exact else None,
        exact_high=exact[1].item() if exact else None,
        markov=theory.markov(machine, n, epsilon).item(),
        chebyshev=theory.chebyshev(machine, n, epsilon).item(),
        chernoff=theory.chernoff(lab.sigma, n, epsilon).item(),
        clt=theory.central_limit(machine, n, epsilon).item(),
        clt_closed_form=theory.central_limit_closed_form(machine, n, epsilon).item(),
        variance=theory.variance(machine),
        variance_proxy=theory.variance_proxy(machine),
        hoeffding=theory.hoeffding(machine),
        variance_of_mean=float(spread.deviations.var()),
        width=lab.width,
        miss_rate=float(missed_high),
        miss_rate_low=float(missed_low),
    )


def run_lab(lab: Lab) -> Tails:
    return measure(lab, measured_spread(np.concatenate(list(draw_deviations(lab)))))
