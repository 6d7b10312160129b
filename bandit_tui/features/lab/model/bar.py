"""UCB's bar: how long a risk makes it, and how often it falls short of the true mean."""

import math

import msgspec
import numpy as np

from bandit_tui.core import confidence
from bandit_tui.core.machines.concentration import Spread
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.dials import Bonus
from bandit_tui.features.lab.model.experiment import Lab

_LATER = 200  # times the pulls: a round long after them


class BarTrial(msgspec.Struct, frozen=True):
    length: float
    promised: float  # if σ holds
    too_short: float  # the share of the samples
    t: int | None = None  # the round in which UCB draws this bar


class BarTrials(msgspec.Struct, frozen=True):
    half: BarTrial
    chosen: BarTrial
    ucb: tuple[BarTrial, ...]


def try_bars(lab: Lab, spread: Spread) -> BarTrials:
    """`spread` is in losses, where a bar falls short if the average is too high."""

    def trial(length: float, t: int | None = None) -> BarTrial:
        reach = np.array([length])
        _, too_high = spread.tails(reach)
        return BarTrial(length, theory.chernoff(lab.sigma, lab.n, reach).item() / 2, too_high.item(), t)

    def in_round(t: int) -> BarTrial:
        return trial(float(confidence.width(lab.sigma, -math.log(Bonus(t).delta), lab.n)), t)

    return BarTrials(trial(lab.width / 2), trial(lab.width), (in_round(2 * lab.n), in_round(_LATER * lab.n)))
