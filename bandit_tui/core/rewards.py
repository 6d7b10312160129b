"""Most textbooks speak of rewards. Here a reward is an offset minus the loss."""

from collections.abc import Sequence
from functools import partial

from bandit_tui.core.machines.machine import LossKind, Machine, loss_kind


def reward_offset(kind: LossKind) -> float:
    """Losses in [0, 1] make rewards in [0, 1]. Others change their sign."""
    if kind == "real":
        return 0.0
    return 1.0


def offset_of_listed(machines: Sequence[Machine]) -> float:
    """For machines that are listed in rewards. Only an offset of 1 leaves a Bernoulli machine one."""
    if any(machine.kind == "bernoulli" for machine in machines):
        return 1.0
    return reward_offset(loss_kind(machines))


def flip(offset: float, value: float) -> float:
    """A reward as a loss, or back. Rounded, so that 1 − 0.7 is the 0.3 that one would type."""
    return round(offset - value, 12)


def flip_means(means: Sequence[float], offset: float) -> tuple[float, ...]:
    return tuple(flip(offset, mean) for mean in means)


def flip_machines(machines: Sequence[Machine], offset: float) -> tuple[Machine, ...]:
    return tuple(machine.flipped(partial(flip, offset)) for machine in machines)
