"""The lab's dials, and what a turn of each does."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from bandit_tui.analysis.lab.experiment import LAB_FAMILIES, Lab, make_lab
from bandit_tui.core import limits
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.discrete import Discrete
from bandit_tui.core.settings import DEFAULT_ALPHA

DIALS = ("machine", "mean", "n", "epsilon", "delta", "sigma")


def _decades(factors: Sequence[float], low: float, high: float) -> list[float]:
    values = (float(f"{factor}e{power}") for power in range(-9, 10) for factor in factors)
    return [value for value in values if low <= value <= high]


_WHOLE = _decades((1, 2, 3, 5), 1, limits.MAX_SAMPLE_SIZE)
_SCALES = _decades((1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9), limits.SMALLEST_SCALE, limits.MAX_NUMBER)
_RISKS = [*_decades((1, 2, 5), 1e-9, 0.2), 0.3, 0.5, 0.7, 0.9]
_CHANCES = [0.01, 0.02, 0.05, *(k / 10 for k in range(1, 10)), 0.95, 0.98, 0.99]
_MEANS = [k / 2 for k in range(-20, 21)]


def _next(stops: Sequence[float], value: float, step: int) -> float:
    """The nearest stop beyond `value`, or `value` at the end of the dial."""
    beyond = [stop for stop in stops if (stop - value) * step > 0]
    return min(beyond, key=lambda stop: abs(stop - value), default=value)


class LabControls(msgspec.Struct, frozen=True):
    lab: Lab
    t: int | None = None  # while δ is tied to a round, its dial turns t
    free_delta: float = 0.05  # what δ goes back to

    @property
    def as_bonus(self) -> tuple[int, float] | None:
        return None if self.t is None else (self.t, DEFAULT_ALPHA)

    def turned(self, dial: str, step: int) -> "LabControls":
        if dial == "delta" and self.t is not None:
            return self._in_round(int(_next(_WHOLE[1:], self.t, step)))
        return replace(self, lab=_turned(self.lab, dial, step))

    def with_bonus_toggled(self) -> "LabControls":
        if self.t is None:
            return replace(self, free_delta=self.lab.delta)._in_round(10)
        return LabControls(replace(self.lab, delta=self.free_delta))

    def reseeded(self) -> "LabControls":
        return replace(self, lab=replace(self.lab, seed=(self.lab.seed + 1) % (limits.MAX_SEED + 1)))

    def _in_round(self, t: int) -> "LabControls":
        return replace(self, lab=replace(self.lab, delta=t**-DEFAULT_ALPHA), t=t)


def _turned(lab: Lab, dial: str, step: int) -> Lab:
    machine = lab.machine
    match dial:
        case "machine":
            family = LAB_FAMILIES[(LAB_FAMILIES.index(lab.family) + step) % len(LAB_FAMILIES)]
            return make_lab(family, n=lab.n, delta=lab.delta, seed=lab.seed)
        case "mean" if not isinstance(machine, Discrete):
            mean = _next(_CHANCES if isinstance(machine, Bernoulli) else _MEANS, machine.mean, step)
            return replace(lab, machine=replace(machine, mean=mean))
        case "n":
            return replace(lab, n=int(_next(_WHOLE, lab.n, step)))
        case "epsilon":
            return replace(lab, epsilon=_next(_SCALES, lab.epsilon, step))
        case "delta":
            return replace(lab, delta=_next(_RISKS, lab.delta, step))
        case "sigma":
            return replace(lab, sigma=_next(_SCALES, lab.sigma, step))
    return lab
