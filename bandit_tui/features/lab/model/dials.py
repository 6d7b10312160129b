"""The lab's dials, and what a turn of each does."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.features.lab.model.experiment import DEFAULT_DELTA, LAB_FAMILIES, Lab, make_lab
from bandit_tui.features.lab.model.machines import JACKPOT
from bandit_tui.features.lab.model.sums import PARTNERS
from bandit_tui.features.lab.model.theory import best_lambda
from bandit_tui.kit.dials import next_stop

DIALS = ("machine", "mean", "n", "epsilon", "delta", "sigma", "lambda", "second", "third")


def _decades(factors: Sequence[float], low: float, high: float) -> list[float]:
    """Each factor times each power of ten. They are read from text, since 3 * 0.1 is not 0.3."""
    values = [float(f"{factor}e{power}") for power in range(-9, 10) for factor in factors]
    return [value for value in values if low <= value <= high]


# Where the dials stop, in rising order.
_SAMPLE_SIZES = _decades((1, 2, 3, 5), 1, limits.MAX_SAMPLE_SIZE)
_ROUNDS = _SAMPLE_SIZES[1:]  # round 1 would make δ = 1
_SCALES = _decades((1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9), limits.SMALLEST_SCALE, limits.MAX_NUMBER)
_RISKS = [*_decades((1, 2, 5), 1e-9, 0.2), 0.3, 0.5, 0.7, 0.9]
_CHANCES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99]
_MEANS = [halves / 2 for halves in range(-20, 21)]
_SHARES_OF_BEST_LAMBDA = [tenths / 10 for tenths in range(23)]

_FIRST_BONUS_ROUND = 10


class Bonus(msgspec.Struct, frozen=True):
    """With δ = t^−α, an interval's width is UCB's bonus in round t."""

    t: int
    alpha: float = DEFAULT_ALPHA

    @property
    def delta(self) -> float:
        return float(self.t**-self.alpha)


class LabControls(msgspec.Struct, frozen=True):
    lab: Lab
    t: int | None = None  # while δ is tied to a round, its dial turns t
    free_delta: float = DEFAULT_DELTA  # what δ goes back to
    share_of_best_lambda: float = 0.3  # so that λ stays in the picture when another dial turns
    second: Machine | None = Gaussian(0, 0.5)  # in the sum
    third: Machine | None = Uniform(0, 1)

    @property
    def lam(self) -> float:
        return self.share_of_best_lambda * best_lambda(self.lab.sigma, self.lab.n, self.lab.epsilon)

    @property
    def added(self) -> list[Machine]:
        """To the lab's machine, in the sum."""
        return [machine for machine in (self.second, self.third) if machine is not None]

    @property
    def as_bonus(self) -> Bonus | None:
        if self.t is None:
            return None
        return Bonus(self.t)

    def turned(self, dial: str, step: int) -> "LabControls":
        """`step` is 1 for up, and −1 for down."""
        if dial == "delta" and self.t is not None:
            return self._in_round(int(next_stop(_ROUNDS, self.t, step)))
        if dial == "lambda":
            share = next_stop(_SHARES_OF_BEST_LAMBDA, self.share_of_best_lambda, step)
            return replace(self, share_of_best_lambda=share)
        if dial == "second":
            return replace(self, second=_next_partner(self.second, step))
        if dial == "third":
            return replace(self, third=_next_partner(self.third, step))
        return replace(self, lab=_turned(self.lab, dial, step))

    def with_bonus_toggled(self) -> "LabControls":
        if self.t is None:
            remembering = replace(self, free_delta=self.lab.delta)
            return remembering._in_round(_FIRST_BONUS_ROUND)
        return replace(self, lab=replace(self.lab, delta=self.free_delta), t=None)

    def reseeded(self) -> "LabControls":
        seed = (self.lab.seed + 1) % (limits.MAX_SEED + 1)
        return replace(self, lab=replace(self.lab, seed=seed))

    def _in_round(self, t: int) -> "LabControls":
        lab = replace(self.lab, delta=Bonus(t).delta)
        return replace(self, lab=lab, t=t)


def _turned(lab: Lab, dial: str, step: int) -> Lab:
    match dial:
        case "machine":
            position = (LAB_FAMILIES.index(lab.family) + step) % len(LAB_FAMILIES)
            return make_lab(LAB_FAMILIES[position], n=lab.n, delta=lab.delta, seed=lab.seed, rewards=lab.rewards)
        case "mean":
            return _with_mean_turned(lab, step)
        case "n":
            return replace(lab, n=int(next_stop(_SAMPLE_SIZES, lab.n, step)))
        case "epsilon":
            return replace(lab, epsilon=next_stop(_SCALES, lab.epsilon, step))
        case "delta":
            return replace(lab, delta=next_stop(_RISKS, lab.delta, step))
        case "sigma":
            return replace(lab, sigma=next_stop(_SCALES, lab.sigma, step))
    return lab


def _with_mean_turned(lab: Lab, step: int) -> Lab:
    if lab.family == JACKPOT:
        return lab
    if lab.rewards:
        step = -step  # a higher reward is a lower loss
    stops = _CHANCES if lab.machine.kind == "bernoulli" else _MEANS
    mean = next_stop(stops, lab.machine.mean, step)
    return replace(lab, machine=replace(lab.machine, mean=mean))


def _next_partner(machine: Machine | None, step: int) -> Machine | None:
    return PARTNERS[(PARTNERS.index(machine) + step) % len(PARTNERS)]
