"""Machines with a few possible losses: Bernoulli ones, and those with a table of values."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from msgspec.structs import force_setattr, replace

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.confidence import kl
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.concentration import TwoPoints
from bandit_tui.core.machines.machine import LossKind, Machine, SimpleMachine


class Bernoulli(SimpleMachine, frozen=True):
    """A machine that costs 1 with chance `mean`, and is free otherwise."""

    other_names = ("binary", "coin")

    mean: float

    def __post_init__(self) -> None:
        limits.check_probability("a Bernoulli machine's mean", self.mean)

    @classmethod
    def of(cls, mean: float, noise: float) -> Self:
        return cls(mean)

    @staticmethod
    def losses(h: Bits, mean: float | Floats, noise: float = 0.0) -> Floats:
        return (draws.unit(h) < mean).astype(np.float64)

    def loss(self, h: Bits) -> Floats:
        return self.losses(h, self.mean)

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def kind(self) -> LossKind:
        return "bernoulli"

    def divergence_from(self, best_mean: float) -> float:
        return kl(np.array([self.mean]), best_mean).item()

    @property
    def concentration(self) -> TwoPoints:
        return TwoPoints(span=1.0, p=self.mean)


class Discrete(Machine, frozen=True, dict=True):
    other_names = ("categorical",)

    values: tuple[float, ...]
    weights: tuple[float, ...] | None = None  # None makes all values equally likely

    def __post_init__(self) -> None:
        limits.check_whole("the number of values", len(self.values), 1, limits.MAX_VALUES)
        if len(self.odds) != len(self.values):
            raise BanditError(f"{len(self.values)} values need as many weights, not {len(self.odds)}")
        for value, weight in zip(self.values, self.odds, strict=True):
            limits.check_number("each value", value)
            limits.check_not_negative("each weight", weight)
        if not any(self.odds):
            raise BanditError("at least one weight must be greater than 0")
        if not all(self.odds):
            self._drop_impossible_values()

    def _drop_impossible_values(self) -> None:
        """Remove the values of weight 0, which would widen the support, and with it σ."""
        is_possible = [weight > 0 for weight in self.odds]
        force_setattr(self, "values", tuple(compress(self.values, is_possible)))
        force_setattr(self, "weights", tuple(compress(self.odds, is_possible)))

    @property
    def odds(self) -> tuple[float, ...]:
        if self.weights is None:
            return (1.0,) * len(self.values)
        return self.weights

    @cached_property
    def mean(self) -> float:
        weighted = math.fsum(value * weight for value, weight in zip(self.values, self.odds, strict=True))
        return weighted / math.fsum(self.odds)

    @cached_property
    def support(self) -> tuple[float, float]:
        return min(self.values), max(self.values)

    def flipped(self, flip: Callable[[float], float]) -> Self:
        return replace(self, values=tuple(flip(value) for value in self.values))

    # A simulation draws once a round, and making these arrays takes far longer than the draw.

    @cached_property
    def _running_odds(self) -> Floats:
        return np.cumsum(self.odds, dtype=np.float64)

    @cached_property
    def _value_array(self) -> Floats:
        return np.array(self.values, np.float64)

    def loss(self, h: Bits) -> Floats:
        running = self._running_odds
        drawn = running[:-1].searchsorted(draws.unit(h) * running[-1], side="right")
        return np.asarray(self._value_array[drawn])

    @property
    def concentration(self) -> TwoPoints | None:
        if len(set(self.values)) != 2:
            return None
        low, high = self.support
        return TwoPoints(span=high - low, p=(self.mean - low) / (high - low))
