"""Machines whose losses are spread around their mean, normally or evenly."""

import math
from typing import Self

import numpy as np

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats
from bandit_tui.core.machines.concentration import Concentration, normal_tail, parabola, standard_score
from bandit_tui.core.machines.machine import SimpleMachine


class Gaussian(SimpleMachine, frozen=True):
    other_names = ("normal", "gauss")
    default_noise = 1.0
    noise_label = "sd"
    dealt_from = negated_dealt_from = "from a standard normal"
    usual_means = (-2.0, 2.0)

    mean: float
    sd: float = default_noise

    def __post_init__(self) -> None:
        limits.check_number("mean", self.mean)
        limits.check_positive("sd", self.sd)

    @classmethod
    def of(cls, mean: float, noise: float) -> Self:
        return cls(mean, noise)

    @staticmethod
    def losses(h: Bits, mean: float | Floats, noise: float) -> Floats:
        return mean + noise * draws.normal(h)

    @staticmethod
    def deal_means(h: Bits) -> Floats:
        return draws.normal(h)

    def loss(self, h: Bits) -> Floats:
        return self.losses(h, self.mean, self.sd)

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def sigma(self) -> float:
        return self.sd

    def divergence_from(self, best_mean: float) -> float:
        return float(np.square((self.mean - best_mean) / self.sd) / 2)

    @property
    def concentration(self) -> Concentration:
        return _Normal(self.sd)


class _Normal(Concentration, frozen=True):
    sd: float

    @property
    def variance(self) -> float:
        return self.sd**2

    def psi(self, lam: Floats) -> Floats:
        return parabola(self.variance, lam)

    def mean_deviation(self, n: int) -> float:
        return math.sqrt(self.variance / n) * math.sqrt(2 / math.pi)

    def exact_tails(self, n: int, epsilon: Floats) -> tuple[Floats, Floats]:
        one_side = normal_tail(standard_score(self.variance, n, epsilon))
        return one_side, one_side


class Uniform(SimpleMachine, frozen=True):
    default_noise = 0.5
    noise_label = "±"

    mean: float
    half_width: float = default_noise

    def __post_init__(self) -> None:
        limits.check_number("mean", self.mean)
        limits.check_positive("half_width", self.half_width)

    @classmethod
    def of(cls, mean: float, noise: float) -> Self:
        return cls(mean, noise)

    @staticmethod
    def losses(h: Bits, mean: float | Floats, noise: float) -> Floats:
        return mean + noise * (2 * draws.unit(h) - 1)

    def loss(self, h: Bits) -> Floats:
        return self.losses(h, self.mean, self.half_width)

    @property
    def support(self) -> tuple[float, float]:
        return self.mean - self.half_width, self.mean + self.half_width

    @property
    def sigma(self) -> float:
        """The σ of Hoeffding's lemma, taken from the half-width because a large mean would round the support."""
        return self.half_width

    @property
    def concentration(self) -> Concentration:
        return _Flat(self.half_width)


class _Flat(Concentration, frozen=True):
    half_width: float

    @property
    def variance(self) -> float:
        return self.half_width**2 / 3

    def psi(self, lam: Floats) -> Floats:
        """Return ln(sinh x / x) for x = λ·half_width, in a form that does not overflow."""
        x = np.maximum(abs(lam) * self.half_width, 1e-100)
        return np.asarray(x + np.log(-np.expm1(-2 * x) / (2 * x)))

    def mean_deviation(self, n: int) -> float:
        """Return E|m̂ − m| from E|Z| = (2/π)·∫ (1 − φ(u))/u² du over u > 0, for Z's characteristic function φ."""
        step = 0.05
        end = 400
        u = np.arange(step / 2, end, step)
        phi = np.sinc(u * math.sqrt(3 / n) / math.pi) ** n
        integral = float(((1 - phi) / u**2).sum() * step + 1 / end)
        standard_error = math.sqrt(self.variance / n)
        return standard_error * 2 / math.pi * integral
