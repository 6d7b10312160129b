"""Works out what a seed decides: a game's machines, its opening and its losses."""

from collections.abc import Sequence

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.beta import beta_draws
from bandit_tui.core.draws import Purpose
from bandit_tui.core.machines.machine import Machine, means_of
from bandit_tui.core.observed import Opening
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
    if settings.records:
        return _means_from_records(settings, seeds)
    return settings.machine_class.deal_means(_one_draw_per_machine(settings, seeds, Purpose.MEAN))


def _means_from_records(settings: Settings, seeds: int | Ints) -> Floats:
    """Draw each mean from Beta(1 + losses, 1 + wins), which is exactly what its record leads one to believe."""
    streams = draws.streams(seeds, Purpose.MEAN_FROM_RECORD, settings.arms)
    wins, losses = np.broadcast_to(np.array(settings.records, np.float64), (*streams.shape, 2)).transpose(2, 0, 1)
    return draws.rounded(beta_draws(1 + losses, 1 + wins, streams))


def deal_opening(settings: Settings, machines: Sequence[Machine] | None = None) -> Opening | None:
    """Return the losses that are on record before round 1, or None in a game without an opening."""
    if settings.records:
        return Opening(tuple(np.repeat([0.0, 1.0], record) for record in settings.records))
    if not settings.opening:
        return None
    order = deal_order(settings, settings.seed)[0]
    losses = []
    for i, machine in enumerate(machines or deal_machines(settings)):
        numbers = np.arange(1, settings.opening[order[i]] + 1)
        losses.append(machine.loss(draws.bits(settings.seed, Purpose.OPENING, i, numbers)))
    return Opening(tuple(losses))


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
    listed = with_machines(settings, deal_machines(settings))
    if not settings.opening_counts:
        return listed
    counts = np.array(settings.opening_counts)[deal_order(settings, settings.seed)[0]]
    return replace(listed, opening=tuple(counts.tolist()), records=UNSET)


def with_machines(settings: Settings, machines: Sequence[Machine]) -> Settings:
    """Return the settings with these machines, in this order. They must be of the game's own families."""
    if settings.machines is None:
        listed = replace(settings, means=tuple(machine.mean for machine in machines), shuffle=False)
    else:
        listed = replace(settings, machines=tuple(machines), shuffle=False)
    if settings.reward_offset is None:
        return listed
    return listed.with_reward_offset(settings.reward_offset)
