"""The lab's views and dials, and the state that they turn."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model.experiment import DEFAULT_DELTA, JACKPOT, LAB_FAMILIES, Lab, lab_in_rewards, make_lab
from bandit_tui.features.lab.model.findings import PARTNERS
from bandit_tui.features.lab.model.theory import best_lambda, ucb_risk
from bandit_tui.kit.dials import Dial, Stop, next_in_circle, next_stop
from bandit_tui.kit.numbers import short

VIEWS = {
    "bonus": "1 UCB",
    "tails": "2 Tails",
    "psi": "3 Sub-Gaussian",
    "confidence": "4 Confidence",
    "chernoff": "5 Best λ",
    "sums": "6 Sums",
}
FIRST_DIALS = dict.fromkeys(VIEWS, "n") | {"chernoff": "lambda", "sums": "second"}

_VIEWS_OF_SAMPLES = [view for view in VIEWS if view != "sums"]
_VIEWS_OF_DELTA = ("bonus", "confidence")


def _decades(factors: Sequence[float], low: float, high: float) -> list[float]:
    """Return each factor times each power of ten. The values are read from text, since 3 * 0.1 is not 0.3."""
    values = [float(f"{factor}e{power}") for power in range(-9, 10) for factor in factors]
    return [value for value in values if low <= value <= high]


# Where the dials stop, in rising order.
_SAMPLE_SIZES = [int(size) for size in _decades((1, 2, 3, 5), 1, limits.MAX_SAMPLE_SIZE)]
_ROUNDS = _SAMPLE_SIZES[1:]  # round 1 would make δ = 1
_SCALES = _decades((1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9), limits.SMALLEST_SCALE, limits.MAX_NUMBER)
_RISKS = [*_decades((1, 2, 5), 1e-9, 0.2), 0.3, 0.5, 0.7, 0.9]
_CHANCES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99]
_MEANS = [halves / 2 for halves in range(-20, 21)]
_SHARES_OF_BEST_LAMBDA = [tenths / 10 for tenths in range(23)]

_FIRST_BONUS_ROUND = 10


class LabControls(msgspec.Struct, frozen=True):
    """The positions of all the lab's dials."""

    lab: Lab
    t: int | None = None  # the round, while δ is tied to one
    free_delta: float = DEFAULT_DELTA  # what δ goes back to
    share_of_best_lambda: float = 0.3  # so that λ stays in the picture when another dial turns
    second: Machine | None = Gaussian(0, 0.5)  # in the sum
    third: Machine | None = Uniform(0, 1)
    shows_exponential: bool = False

    @property
    def lam(self) -> float:
        return self.share_of_best_lambda * best_lambda(self.lab.sigma, self.lab.n, self.lab.epsilon)

    @property
    def added(self) -> list[Machine]:
        """The machines that the sum adds to the lab's own."""
        return [machine for machine in (self.second, self.third) if machine is not None]

    def with_lab(self, **changes: Any) -> "LabControls":
        return replace(self, lab=replace(self.lab, **changes))

    def reseeded(self) -> "LabControls":
        return self.with_lab(seed=(self.lab.seed + 1) % (limits.MAX_SEED + 1))

    def in_round(self, t: int) -> "LabControls":
        return replace(self.with_lab(delta=ucb_risk(t)), t=t)


def _lab_dial(word: str, symbol: str, field: str, stops: Sequence[Stop], views: Sequence[str]) -> Dial[LabControls]:
    """Return a dial that turns one field of the lab."""

    def turned(controls: LabControls, step: int) -> LabControls:
        return controls.with_lab(**{field: next_stop(stops, getattr(controls.lab, field), step)})

    return Dial(word, lambda controls: f"{symbol} {short(getattr(controls.lab, field))}", turned, views)


def _partner_dial(field: str) -> Dial[LabControls]:
    """Return a dial that chooses a machine to add to the sum."""

    def reading(controls: LabControls) -> str:
        machine = getattr(controls, field)
        return f"+ {machine.family_name()} σ {short(machine.sigma)}" if machine else "+ nothing"

    def turned(controls: LabControls, step: int) -> LabControls:
        return replace(controls, **{field: next_in_circle(PARTNERS, getattr(controls, field), step)})

    return Dial("", reading, turned, ("sums",))


def _turn_family(controls: LabControls, step: int) -> LabControls:
    lab = controls.lab
    family = next_in_circle(LAB_FAMILIES, lab.family, step)
    return replace(controls, lab=make_lab(family, n=lab.n, delta=lab.delta, seed=lab.seed, rewards=lab.rewards))


def _turn_mean(controls: LabControls, step: int) -> LabControls:
    lab = controls.lab
    if lab.family == JACKPOT:
        return controls
    if lab.rewards:
        step = -step  # a higher reward is a lower loss
    stops = _CHANCES if lab.machine.kind == "bernoulli" else _MEANS
    return controls.with_lab(machine=replace(lab.machine, mean=next_stop(stops, lab.machine.mean, step)))


def _turn_round(controls: LabControls, step: int) -> LabControls:
    return controls.in_round(next_stop(_ROUNDS, controls.t or _FIRST_BONUS_ROUND, step))


def _turn_tie(controls: LabControls, _step: int) -> LabControls:
    if controls.t is None:
        return replace(controls, free_delta=controls.lab.delta).in_round(_FIRST_BONUS_ROUND)
    return replace(controls.with_lab(delta=controls.free_delta), t=None)


def _turn_lambda(controls: LabControls, step: int) -> LabControls:
    share = next_stop(_SHARES_OF_BEST_LAMBDA, controls.share_of_best_lambda, step)
    return replace(controls, share_of_best_lambda=share)


def _turn_exponential(controls: LabControls, _step: int) -> LabControls:
    return replace(controls, shows_exponential=not controls.shows_exponential)


_RISK = _lab_dial("level", "δ", "delta", _RISKS, _VIEWS_OF_DELTA)
DIALS: dict[str, Dial[LabControls]] = {
    "family": Dial("", lambda now: now.lab.family, _turn_family),
    "mean": Dial("", lambda now: f"mean {short(lab_in_rewards(now.lab).machine.mean)}", _turn_mean),
    "n": _lab_dial("pulls", "n", "n", _SAMPLE_SIZES, _VIEWS_OF_SAMPLES),
    "epsilon": _lab_dial("deviation", "ε", "epsilon", _SCALES, ("tails", "chernoff")),
    "delta": dataclasses.replace(_RISK, applies=lambda now: now.t is None),
    "round": Dial("round", lambda now: f"t {now.t:,}", _turn_round, _VIEWS_OF_DELTA, lambda now: now.t is not None),
    "tie": Dial("", lambda now: "δ = t^(−α)" if now.t else "δ fixed", _turn_tie, _VIEWS_OF_DELTA),
    "sigma": _lab_dial("assumed", "σ", "sigma", _SCALES, _VIEWS_OF_SAMPLES),
    "lambda": Dial("", lambda now: f"λ {short(now.lam)}", _turn_lambda, ("chernoff",)),
    "exponential": Dial(
        "", lambda now: "+ exponential" if now.shows_exponential else "no exponential", _turn_exponential, ("psi",)
    ),
    "second": _partner_dial("second"),
    "third": _partner_dial("third"),
}
