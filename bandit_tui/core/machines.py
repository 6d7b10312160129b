"""The four families of slot machine. Each turns random bits into a loss."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.errors import BanditError

# The families that a mean and a noise describe, so that options can name them.
Family: TypeAlias = Literal["bernoulli", "gaussian", "uniform"]
FAMILIES: tuple[Family, ...] = get_args(Family)
DEFAULT_NOISE: dict[Family, float] = {"gaussian": 1.0, "uniform": 0.5}

# What a policy may assume: every machine is Bernoulli, every loss is in [0, 1], or neither.
LossKind: TypeAlias = Literal["bernoulli", "unit", "real"]


def family_loss(family: Family, h: Bits, mean: float | Floats, noise: float = 0.0) -> Floats:
    if family == "bernoulli":
        return (draws.unit(h) < mean).astype(np.float64)
    if family == "gaussian":
        return mean + noise * draws.normal(h)
    return mean + noise * (2 * draws.unit(h) - 1)


class _Machine(msgspec.Struct, frozen=True, tag_field="family", tag=str.lower):
    """Every family has a `mean`, a sub-Gaussian `sigma`, a `support` and a `loss`."""

    @property
    def family(self) -> str:
        return type(self).__name__.lower()


class Bernoulli(_Machine, frozen=True):
    mean: float

    def __post_init__(self) -> None:
        limits.check_probability("a Bernoulli machine's mean", self.mean)

    @property
    def sigma(self) -> float:
        return 0.5

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def loss(self, h: Bits) -> Floats:
        return family_loss("bernoulli", h, self.mean)


class Gaussian(_Machine, frozen=True):
    mean: float
    sd: float = DEFAULT_NOISE["gaussian"]

    def __post_init__(self) -> None:
        limits.check_number("mean", self.mean)
        limits.check_positive("sd", self.sd)

    @property
    def sigma(self) -> float:
        return self.sd

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def loss(self, h: Bits) -> Floats:
        return family_loss("gaussian", h, self.mean, self.sd)


class Uniform(_Machine, frozen=True):
    mean: float
    half_width: float = DEFAULT_NOISE["uniform"]

    def __post_init__(self) -> None:
        limits.check_number("mean", self.mean)
        limits.check_positive("half_width", self.half_width)

    @property
    def sigma(self) -> float:
        return self.half_width

    @property
    def support(self) -> tuple[float, float]:
        return self.mean - self.half_width, self.mean + self.half_width

    def loss(self, h: Bits) -> Floats:
        return family_loss("uniform", h, self.mean, self.half_width)


class Discrete(_Machine, frozen=True):
    values: tuple[float, ...]
    weights: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        limits.check_whole("the number of values", len(self.values), 1, limits.MAX_VALUES)
        if len(self.odds) != len(self.values):
            raise BanditError(f"{len(self.values)} values need as many weights, not {len(self.odds)}")
        for value, weight in zip(self.values, self.odds, strict=True):
            limits.check_number("each value", value)
            limits.check_positive("each weight", weight)

    @property
    def odds(self) -> tuple[float, ...]:
        return (1.0,) * len(self.values) if self.weights is None else self.weights

    @property
    def mean(self) -> float:
        return math.fsum(v * w for v, w in zip(self.values, self.odds, strict=True)) / math.fsum(self.odds)

    @property
    def sigma(self) -> float:
        return (max(self.values) - min(self.values)) / 2

    @property
    def support(self) -> tuple[float, float]:
        return min(self.values), max(self.values)

    def loss(self, h: Bits) -> Floats:
        running = np.cumsum(self.odds)
        drawn = np.searchsorted(running[:-1], draws.unit(h) * running[-1], side="right")
        return np.asarray(np.take(self.values, drawn), np.float64)


Machine: TypeAlias = Bernoulli | Gaussian | Uniform | Discrete


def make_machine(family: Family, mean: float, noise: float | None) -> Machine:
    if family == "bernoulli":
        return Bernoulli(mean)
    shape = Gaussian if family == "gaussian" else Uniform
    return shape(mean, DEFAULT_NOISE[family] if noise is None else noise)


def loss_kind(machines: Sequence[Machine]) -> LossKind:
    if all(isinstance(machine, Bernoulli) for machine in machines):
        return "bernoulli"
    if all(machine.support[0] >= 0 and machine.support[1] <= 1 for machine in machines):
        return "unit"
    return "real"


def means_of(machines: Sequence[Machine]) -> Floats:
    return np.array([machine.mean for machine in machines], np.float64)


def reward_offset(kind: LossKind) -> float:
    """A reward is this offset minus the loss."""
    return 0.0 if kind == "real" else 1.0


def flip_means(means: Sequence[float], kind: LossKind) -> tuple[float, ...]:
    """Reward means as loss means, or back. Rounded, so that 1 − 0.7 is the 0.3 that one would type."""
    return tuple(round(reward_offset(kind) - mean, 12) for mean in means)
