"""The simulator's inner loop: one policy plays a block of seeds side by side."""

from collections.abc import Callable

import msgspec
import numpy as np

from bandit_tui.core import draws, regret
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.deal import deal_means, deal_order
from bandit_tui.core.draws import Purpose
from bandit_tui.core.observed import Observed, empirical_means
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings

# Curves are summed over groups of this many runs, so their rounding never depends on the blocks.
GROUP = 50
_ENTRIES = 48_000  # runs × machines of a block that stays in the processor's cache
_ROUNDS_PER_TICK = 16


class Batch(msgspec.Struct, frozen=True):
    settings: Settings
    policy: Policy
    seeds: range
    checkpoints: tuple[int, ...] = ()


class Played(msgspec.Struct, frozen=True, eq=False):
    total_loss: Floats  # per run
    regret: Floats
    pseudo_regret: Floats
    counts: Floats  # summed over the runs, in the listed order
    counts_by_rank: Floats  # the same, from the best machine to the worst
    curves: Floats  # pseudo-regret summed per group, of shape (groups, checkpoints)


def split_seeds(seeds: range, arms: int, workers: int = 1) -> list[range]:
    """Blocks of whole groups and nearly equal size, as many for each worker."""
    groups = -(-len(seeds) // GROUP)
    turns = -(-groups // (max(_ENTRIES // (arms * GROUP), 1) * workers))
    count = min(turns * workers, groups)
    return [seeds[GROUP * (groups * k // count) : GROUP * (groups * (k + 1) // count)] for k in range(count)]


def play_block(block: Batch, tick: Callable[[int], None], rounds: int | None = None) -> Played:
    """Play to the horizon, or stop after `rounds`. `tick` hears of the pulls made since its last call."""
    _keep_freed_memory()
    settings, seeds = block.settings, np.arange(block.seeds.start, block.seeds.stop)
    runs, rounds = len(seeds), settings.rounds if rounds is None else rounds
    true_means, order = deal_means(settings, seeds), deal_order(settings, seeds)
    gaps, draw_loss = regret.gaps(true_means), _loss_drawer(settings, seeds, true_means, order)
    # Stored machine by machine, so that whole-array operations run along the long axis.
    flat_counts, flat_sums, flat_means = flat = np.zeros((3, runs * settings.arms))
    counts, sums, means = (column.reshape(settings.arms, runs).T for column in flat)
    streams = np.asfortranarray(draws.streams(seeds, Purpose.POLICY, settings.arms))
    run, groups = np.arange(runs), np.arange(0, runs, GROUP)
    checkpoints, curves = set(block.checkpoints), []
    for t in range(1, rounds + 1):
        pulled = block.policy.choose(Observed(counts, sums, means, t, settings.rules, streams)) * runs + run
        flat_counts[pulled] = count = flat_counts[pulled] + 1
        flat_sums[pulled] = total = flat_sums[pulled] + draw_loss(pulled, t)
        flat_means[pulled] = empirical_means(count, total)
        if t in checkpoints:
            curves.append(np.add.reduceat(regret.pseudo_regret(counts, gaps), groups))
        if t % _ROUNDS_PER_TICK == 0:
            tick(runs * _ROUNDS_PER_TICK)
    tick(runs * (rounds % _ROUNDS_PER_TICK))
    total_loss = np.ascontiguousarray(sums).sum(axis=1)
    return Played(
        total_loss=total_loss,
        regret=regret.regret(total_loss, rounds, true_means.min(axis=1)),
        pseudo_regret=regret.pseudo_regret(counts, gaps),
        counts=_summed_in_order(counts, order),
        counts_by_rank=_summed_in_order(counts, true_means),
        curves=np.array(curves).reshape(len(curves), len(groups)).T,
    )


def _keep_freed_memory() -> None:
    """Once glibc has freed a large array, it stops handing each round's small ones back to the system.

    Faulting them in again took two thirds of Thompson's time.
    """
    np.empty(16 * 2**20, np.uint8)


def _summed_in_order(counts: Floats, key: Floats | Ints) -> Floats:
    return np.asarray(np.take_along_axis(counts, key.argsort(axis=1, kind="stable"), axis=1).sum(axis=0))


def _loss_drawer(settings: Settings, seeds: Ints, means: Floats, order: Ints) -> Callable[[Ints, int], Floats]:
    """Draws only the entries of ℓ_t that were pulled, given their positions in the flat arrays."""
    streams: Bits = draws.streams(seeds, Purpose.LOSS, settings.arms).ravel("F")
    flat_means, listed_as = means.ravel("F"), order.ravel("F")

    def draw(pulled: Ints, t: int) -> Floats:
        h = draws.absorb(streams[pulled], t)
        if settings.family is not None:
            return settings.machine_class.losses(h, flat_means[pulled], settings.noise or 0.0)
        losses, which = np.empty(len(h)), listed_as[pulled]
        for number, machine in enumerate(settings.machines or ()):
            losses[which == number] = machine.loss(h[which == number])
        return losses

    return draw
