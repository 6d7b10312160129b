"""Most textbooks speak of rewards. Here a reward is an offset minus the loss."""

from collections.abc import Sequence

from bandit_tui.core.machines.machine import LossKind


def reward_offset(kind: LossKind) -> float:
    """Losses in [0, 1] make rewards in [0, 1]. Others change their sign."""
    if kind == "real":
        return 0.0
    return 1.0


def flip_means(means: Sequence[float], kind: LossKind) -> tuple[float, ...]:
    """Reward means as loss means, or back. Rounded, so that 1 − 0.7 is the 0.3 that one would type."""
    return tuple(round(reward_offset(kind) - mean, 12) for mean in means)
