"""Deals a game's machines and losses from its settings and its seed."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.draws import Purpose
from bandit_tui.core.machines.machine import Machine, means_of
from bandit_tui.core.settings import Settings


def deal_order(settings: Settings, seeds: int | Ints) -> Ints:
    """Return which listed machine stands at each position on screen, in shape (seeds, arms)."""
    lots = _one_draw_per_machine(settings, seeds, Purpose.SHUFFLE)
    if settings.shuffle and settings.listed is not None:
        return np.argsort(lots, axis=1, kind="stable")
    return np.broadcast_to(np.arange(settings.arms), lots.shape)


def deal_means(settings: Settings, seeds: int | Ints) -> Floats:
    """Return the true means in screen order, in shape (seeds, arms)."""
    if settings.listed is not None:
        return means_of(settings.listed)[deal_order(settings, seeds)]
    return settings.machine_class.deal_means(_one_draw_per_machine(settings, seeds, Purpose.MEAN))


def deal_machines(settings: Settings) -> tuple[Machine, ...]:
    if settings.listed is not None:
        return tuple(settings.listed[i] for i in deal_order(settings, settings.seed)[0])
    means = deal_means(settings, settings.seed)[0]
    return tuple(settings.machine(mean) for mean in means.tolist())


def deal_losses(seed: int, machines: Sequence[Machine], rounds: int) -> Floats:
    """Return the loss of every machine in every round, in shape (rounds, arms)."""
    t = np.arange(1, rounds + 1)
    columns = [machine.loss(draws.bits(seed, Purpose.LOSS, i, t)) for i, machine in enumerate(machines)]
    return np.column_stack(columns)


def _one_draw_per_machine(settings: Settings, seeds: int | Ints, purpose: Purpose) -> Bits:
    return draws.absorb(draws.streams(seeds, purpose, settings.arms), 0)


def dealt_once(settings: Settings) -> Settings:
    """Return the same game with its machines listed in place, so that another seed changes only the losses."""
    return with_machines(settings, deal_machines(settings))


def with_machines(settings: Settings, machines: Sequence[Machine]) -> Settings:
    """Return the settings with these machines, in this order. They must be of the game's own families."""
    if settings.machines is None:
        listed = replace(settings, means=tuple(machine.mean for machine in machines), shuffle=False)
    else:
        listed = replace(settings, machines=tuple(machines), shuffle=False)
    if settings.reward_offset is None:
        return listed
    return listed.with_reward_offset(settings.reward_offset)
