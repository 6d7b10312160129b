"""The concentration lab: one machine, many samples of n real draws, and theory beside them."""

import math
from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import confidence, draws, limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.concentration import Concentration, Spread
from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.machines import (
    has_added_noise,
    lab_families,
    lab_settings,
    mean_as_loss,
    parse_lab_family,
)

LAB_FAMILIES = lab_families()
DEFAULT_DELTA = 0.05

_MOST_SAMPLES = 100_000
_MOST_DRAWS = 20_000_000
_DRAWS_AT_ONCE = 50_000
_EPSILON_WITHOUT_NOISE = 0.15


class Lab(msgspec.Struct, frozen=True):
    family: str
    machine: Machine
    sigma: float  # assumed
    n: int
    epsilon: float
    delta: float
    seed: int
    rewards: bool = False  # what the views speak of; the machine always gives losses

    def __post_init__(self) -> None:
        limits.check_whole("n", self.n, 1, limits.MAX_SAMPLE_SIZE)
        limits.check_risk("delta", self.delta)
        _check_scale("noise", self.machine.sigma)
        _check_scale("sigma", self.sigma)
        _check_scale("epsilon", self.epsilon)

    @property
    def concentration(self) -> Concentration:
        return concentration_of(self.machine)

    @property
    def samples(self) -> int:
        return min(_MOST_SAMPLES, _MOST_DRAWS // self.n)

    @property
    def width(self) -> float:
        """Of a confidence interval, on each side of m̂."""
        return float(confidence.width(self.sigma, -math.log(self.delta), self.n))

    @property
    def sigma_holds(self) -> bool:
        return self.sigma**2 >= theory.variance_proxy(self.concentration) * (1 - 1e-9)


def _check_scale(name: str, value: float) -> None:
    limits.check_positive(name, value)
    if value < limits.SMALLEST_SCALE:
        raise BanditError(f"{name} must be at least 1e-9 in the lab, not {value:g}")


def concentration_of(machine: Machine) -> Concentration:
    concentration = machine.concentration
    if concentration is None:
        raise BanditError(f"the lab has no theory for this {machine.family_name()} machine")
    return concentration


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
    delta: float = DEFAULT_DELTA,
    seed: int = 0,
    rewards: bool = False,
) -> Lab:
    """With `rewards`, a given `mean` is a mean reward."""
    family = parse_lab_family(family)
    if rewards and mean is not None:
        mean = mean_as_loss(family, mean)
    settings = lab_settings(family, mean, noise, sigma, seed)
    assert settings.listed is not None
    machine = settings.listed[0]
    if epsilon is None:
        epsilon = _default_epsilon(machine)
    return Lab(family, machine, settings.sigma, n, epsilon, delta, seed, rewards)


def _default_epsilon(machine: Machine) -> float:
    """A third of the standard deviation, to two figures."""
    third = math.sqrt(concentration_of(machine).variance) / 3
    if third == 0:
        return _EPSILON_WITHOUT_NOISE
    return max(float(f"{third:.2g}"), limits.SMALLEST_SCALE)


def draw_deviations(lab: Lab) -> Iterator[Floats]:
    """m̂ − m of the lab's samples, a millisecond's worth at a time."""
    machine = lab.machine
    if has_added_noise(lab.family):
        machine = replace(machine, mean=0.0)  # a large mean would round small noise away
    samples_at_once = _DRAWS_AT_ONCE // lab.n
    draw_numbers = np.arange(lab.n)
    for start in range(0, lab.samples, samples_at_once):
        sample_numbers = np.arange(start, min(start + samples_at_once, lab.samples))
        bits = draws.bits(lab.seed, draws.Purpose.SAMPLE, sample_numbers[:, None], draw_numbers)
        yield machine.loss(bits).mean(axis=1) - machine.mean


def measured_spread(deviations: Floats) -> Spread:
    return Spread(np.sort(deviations), np.ones(len(deviations)))


def measure(lab: Lab, spread: Spread) -> Tails:
    concentration = lab.concentration
    variance = concentration.variance
    epsilon = np.array([lab.epsilon])
    low, high = spread.tails(epsilon)
    missed_low, missed_high = spread.tails(np.array([lab.width]))
    tails = Tails(
        family=lab.family,
        mean=lab.machine.mean,
        sigma=lab.sigma,
        n=lab.n,
        epsilon=lab.epsilon,
        delta=lab.delta,
        seed=lab.seed,
        samples=len(spread.deviations),
        measured=(low + high).item(),
        measured_low=low.item(),
        measured_high=high.item(),
        exact=None,
        exact_low=None,
        exact_high=None,
        markov=theory.markov(concentration, lab.n, epsilon).item(),
        chebyshev=theory.chebyshev(variance, lab.n, epsilon).item(),
        chernoff=theory.chernoff(lab.sigma, lab.n, epsilon).item(),
        clt=theory.central_limit(variance, lab.n, epsilon).item(),
        clt_closed_form=theory.central_limit_closed_form(variance, lab.n, epsilon).item(),
        variance=variance,
        variance_proxy=theory.variance_proxy(concentration),
        hoeffding=theory.hoeffding(lab.machine),
        variance_of_mean=float(spread.deviations.var()),
        width=lab.width,
        miss_rate=missed_high.item(),
        miss_rate_low=missed_low.item(),
    )
    exact = concentration.exact_tails(lab.n, epsilon)
    if exact is None:
        return tails
    low, high = exact
    return replace(tails, exact=(low + high).item(), exact_low=low.item(), exact_high=high.item())


def run_lab(lab: Lab) -> Tails:
    deviations = np.concatenate(list(draw_deviations(lab)))
    return measure(lab, measured_spread(deviations))
