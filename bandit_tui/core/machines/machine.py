"""The base classes of all machines, and facts about a set of machines."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Literal, Self, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.machines.concentration import Concentration

# What a policy may assume: every loss is 0 or 1, every loss is in [0, 1], or neither.
LossKind: TypeAlias = Literal["bernoulli", "unit", "real"]


class Machine(msgspec.Struct, frozen=True, tag_field="family", tag=str.lower):
    """A slot machine. Each subclass is a family, whose name and fields are keys in scenarios and sessions."""

    other_names: ClassVar[tuple[str, ...]] = ()  # that people may type for the family

    @classmethod
    def family_name(cls) -> str:
        return cls.__name__.lower()

    @property
    def mean(self) -> float:
        raise NotImplementedError

    @property
    def support(self) -> tuple[float, float]:
        """The lowest and the highest loss."""
        raise NotImplementedError

    def loss(self, h: Bits) -> Floats:
        """Return a loss for each entry of random bits."""
        raise NotImplementedError

    def flipped(self, flip: Callable[[float], float]) -> Self:
        """Return the machine that gives flip(x) where this one gives x. The default suits a `mean` field."""
        return replace(self, mean=flip(self.mean))

    @property
    def sigma(self) -> float:
        """A valid sub-Gaussian σ. For a bounded loss, Hoeffding's lemma gives this one."""
        low, high = self.support
        return (high - low) / 2

    @property
    def kind(self) -> LossKind:
        low, high = self.support
        if low >= 0 and high <= 1:
            return "unit"
        return "real"

    def divergence_from(self, best_mean: float) -> float | None:
        """Return the KL divergence from the same family's machine with the best mean, if a formula gives it."""
        return None

    @property
    def concentration(self) -> Concentration | None:
        """The laws of the machine's sample mean. A family that has None stays out of the lab."""
        return None


class SimpleMachine(Machine, frozen=True):
    """A machine that a mean and a noise describe, so that `--family` can name its family."""

    default_noise: ClassVar[float | None] = None  # None if the mean alone describes it
    noise_label: ClassVar[str] = ""
    dealt_from: ClassVar[str] = "uniformly from 0 to 1"  # what `deal_means` does, after "dealt"
    negated_dealt_from: ClassVar[str] = "uniformly from −1 to 0"  # the same, where a reward is −loss
    usual_means: ClassVar[tuple[float, float]] = (0.0, 1.0)  # between which it deals nearly all of them

    @classmethod
    def of(cls, mean: float, noise: float) -> Self:
        raise NotImplementedError

    @staticmethod
    def losses(h: Bits, mean: float | Floats, noise: float) -> Floats:
        """Turn random bits into losses. The simulator passes a mean for each entry."""
        raise NotImplementedError

    @staticmethod
    def deal_means(h: Bits) -> Floats:
        return draws.unit(h)


def loss_kind(machines: Sequence[Machine]) -> LossKind:
    kinds = {machine.kind for machine in machines}
    if kinds == {"bernoulli"}:
        return "bernoulli"
    if "real" in kinds:
        return "real"
    return "unit"


def means_of(machines: Sequence[Machine]) -> Floats:
    return np.array([machine.mean for machine in machines], np.float64)


def common_family(machines: Sequence[Machine]) -> type[Machine] | None:
    """Return the family of all these machines, or None if they are mixed."""
    families = {type(machine) for machine in machines}
    if len(families) > 1:
        return None
    return families.pop()
