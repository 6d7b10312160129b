"""A machine with a table of losses and their weights."""

import math

import numpy as np

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.concentration import TwoPoints
from bandit_tui.core.machines.machine import Machine


class Discrete(Machine, frozen=True):
    values: tuple[float, ...]
    weights: tuple[float, ...] | None = None  # None makes all values equally likely

    def __post_init__(self) -> None:
        limits.check_whole("the number of values", len(self.values), 1, limits.MAX_VALUES)
        if len(self.odds) != len(self.values):
            raise BanditError(f"{len(self.values)} values need as many weights, not {len(self.odds)}")
        for value, weight in zip(self.values, self.odds, strict=True):
            limits.check_number("each value", value)
            limits.check_positive("each weight", weight)

    @property
    def odds(self) -> tuple[float, ...]:
        if self.weights is None:
            return (1.0,) * len(self.values)
        return self.weights

    @property
    def mean(self) -> float:
        weighted = math.fsum(value * weight for value, weight in zip(self.values, self.odds, strict=True))
        return weighted / math.fsum(self.odds)

    @property
    def support(self) -> tuple[float, float]:
        return min(self.values), max(self.values)

    def loss(self, h: Bits) -> Floats:
        running = np.cumsum(self.odds)
        drawn = np.searchsorted(running[:-1], draws.unit(h) * running[-1], side="right")
        return np.asarray(np.take(self.values, drawn), np.float64)

    @property
    def concentration(self) -> TwoPoints | None:
        if len(set(self.values)) != 2:
            return None
        low, high = self.support
        return TwoPoints(span=high - low, p=(self.mean - low) / (high - low))
