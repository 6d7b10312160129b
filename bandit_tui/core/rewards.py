"""Converts between losses and the rewards of most textbooks. A reward is an offset minus the loss."""

from collections.abc import Sequence
from functools import partial

from bandit_tui.core.machines.machine import LossKind, Machine, loss_kind


def reward_offset(kind: LossKind) -> float:
    """Return 1 for losses in [0, 1], which makes rewards in [0, 1], and 0 for others, which only change sign."""
    if kind == "real":
        return 0.0
    return 1.0


def offset_of_listed(machines: Sequence[Machine]) -> float:
    """Return the offset for machines that are listed in rewards. A Bernoulli machine needs an offset of 1."""
    if any(machine.kind == "bernoulli" for machine in machines):
        return 1.0
    return reward_offset(loss_kind(machines))


def flip(offset: float, value: float) -> float:
    """Turn a reward into a loss, or back. The result is rounded, so that 1 − 0.7 is the 0.3 that one would type."""
    return round(offset - value, 12)


def flip_means(means: Sequence[float], offset: float) -> tuple[float, ...]:
    return tuple(flip(offset, mean) for mean in means)


def flip_machines(machines: Sequence[Machine], offset: float) -> tuple[Machine, ...]:
    return tuple(machine.flipped(partial(flip, offset)) for machine in machines)


def listed_as_losses(machines: Sequence[Machine]) -> tuple[Machine, ...]:
    """Turn machines that someone has listed in rewards into losses."""
    return flip_machines(machines, offset_of_listed(machines))
