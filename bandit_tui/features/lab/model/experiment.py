"""The lab's experiment: one machine, many samples of n real draws, and theory beside them."""

import math
from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import confidence, draws, limits, rewards
from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES, family_names
from bandit_tui.core.machines.concentration import Concentration, Spread
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.rewards import flip_machines
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name
from bandit_tui.features.lab.model import theory
from bandit_tui.storage.scenarios import load_scenario

JACKPOT = "jackpot"  # no family, but one fixed machine from the scenario of that name

_DEFAULT_MEANS = {"bernoulli": 0.3}  # 0 for any other family
DEFAULT_DELTA = 0.05
_MOST_SAMPLES = 100_000
_MOST_DRAWS = 20_000_000
_DRAWS_AT_ONCE = 50_000
_EPSILON_WITHOUT_NOISE = 0.15


def lab_families() -> tuple[str, ...]:
    """Return the names of the machines that the lab has theory for."""
    names = [name for name, family in SIMPLE_FAMILIES.items() if family.concentration is not Machine.concentration]
    return (*names, JACKPOT)


def parse_lab_family(text: str) -> str:
    names = family_names(name for name in lab_families() if name != JACKPOT)
    return canonical_name("family", text, {**names, JACKPOT: ()})


def has_added_noise(family: str) -> bool:
    """Tell whether a family's loss is its mean plus a noise that does not depend on the mean."""
    return family != JACKPOT and SIMPLE_FAMILIES[family].default_noise is not None


def reward_offset(family: str) -> float:
    """Return the number from which a loss is taken to give a reward. Turning the mean does not change it."""
    return rewards.reward_offset("bernoulli" if family == Bernoulli.family_name() else "real")


def mean_as_loss(family: str, mean_reward: float) -> float:
    if family == Bernoulli.family_name():
        Bernoulli(mean_reward)  # so that an impossible mean is refused as it was typed
    return rewards.flip(reward_offset(family), mean_reward)


def lab_settings(family: str, mean: float | None, noise: float | None, sigma: float | None, seed: int) -> Settings:
    """Return a game on two copies of the lab's machine, so that noise and sigma mean what they do in a game."""
    if family == JACKPOT:
        if mean is not None or noise is not None:
            raise BanditError("the jackpot machine is fixed: it takes neither a mean nor a noise")
        jackpot = _jackpot_machine()
        return make_settings(Options(machines=(jackpot, jackpot), sigma=sigma, seed=seed))
    if mean is None:
        mean = _DEFAULT_MEANS.get(family, 0.0)
    return make_settings(Options(family=family, means=(mean, mean), noise=noise, sigma=sigma, seed=seed))


def _jackpot_machine() -> Machine:
    machines = load_scenario(JACKPOT).machines or ()
    return next(machine for machine in machines if machine.family_name() == "discrete")


LAB_FAMILIES = lab_families()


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
        """The reach of a confidence interval on each side of m̂."""
        return float(confidence.width(self.sigma, -math.log(self.delta), self.n))

    def draws_like(self, other: "Lab") -> bool:
        return (self.machine, self.n, self.seed) == (other.machine, other.n, other.seed)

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
    """What `--json` prints. Chances are of |m̂ − m| ≥ ε, with the sides `_low` and `_high`. Bounds may exceed 1."""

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
    """Return a lab with its defaults filled in. With `rewards`, a given `mean` is a mean reward."""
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
    """Return a third of the standard deviation, to two figures."""
    third = math.sqrt(concentration_of(machine).variance) / 3
    if third == 0:
        return _EPSILON_WITHOUT_NOISE
    return max(float(f"{third:.2g}"), limits.SMALLEST_SCALE)


def draw_deviations(lab: Lab) -> Iterator[Floats]:
    """Yield m̂ − m for the lab's samples, a millisecond's worth at a time."""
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


def sample_means(mean: float, n: int, count: int, seed: int) -> Floats:
    """Return the averages of the first `count` samples of a Bernoulli machine."""
    drawn = []
    for deviations in draw_deviations(make_lab(mean=float(mean), n=n, seed=seed)):
        drawn.append(deviations)
        if sum(len(part) for part in drawn) >= count:
            break
    return np.concatenate(drawn)[:count] + mean


def lab_in_rewards(lab: Lab) -> Lab:
    """Return the lab as it is drawn: under `--rewards`, the mirror image of the lab that is computed in losses."""
    if not lab.rewards:
        return lab
    (machine,) = flip_machines([lab.machine], reward_offset(lab.family))
    return replace(lab, machine=machine)


def shown_deviations(lab: Lab, deviations: Floats) -> Floats:
    return -deviations if lab.rewards else deviations


def shown_spread(lab: Lab) -> Spread:
    deviations = np.concatenate(list(draw_deviations(lab)))
    return measured_spread(shown_deviations(lab, deviations))
