"""A machine that costs 1 with chance `mean`, and is free otherwise."""

from typing import Self

import numpy as np

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.confidence import kl
from bandit_tui.core.machines.concentration import TwoPoints
from bandit_tui.core.machines.machine import LossKind, SimpleMachine


class Bernoulli(SimpleMachine, frozen=True):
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
