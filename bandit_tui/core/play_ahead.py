"""Plays a policy with a plain bonus in Python's own numbers, which for one game are much faster than NumPy's.

A plain bonus is a factor of the round times a factor of the machine's pulls, so two tables from the policy's formula
hold it. Their product rounds differently from the formula, so the pulls are a guess, which `rollout.py` checks.
"""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy

_ROUNDS_PER_LOOK = 64  # ahead, to how low each index can fall


def play_ahead(policy: BuiltinPolicy, seen: Observed, losses: Floats) -> Ints:
    """Guess a pull for each row of `losses`, in one game of at most 256 machines that has `seen` this so far."""
    rounds = len(losses)
    counts, sums, means = (table[0].tolist() for table in (seen.counts, seen.sums, seen.means))
    growth, coming_bonuses = _tables(policy, seen, rounds)
    bonuses = [next(coming) for coming in coming_bonuses]
    costs = [column.data for column in losses.T]  # a memoryview hands out Python's floats
    pulls = bytearray(rounds)

    def indices(row: int) -> list[float]:
        return [mean - growth[row] * bonus for mean, bonus in zip(means, bonuses, strict=True)]

    now = 0
    while now < rounds:
        # An index only falls while its machine waits. So up to the round `look`, none is below its floor.
        look = min(now + _ROUNDS_PER_LOOK, rounds)
        floors = indices(look)
        while now < look:
            lowest, others = sorted(floors)[:2]
            machine = floors.index(lowest)
            if means[machine] - growth[now] * bonuses[machine] >= others:  # too close for the floors to tell
                exact = indices(now)
                machine = exact.index(min(exact))
                others = lowest

            # Stay on the machine for as long as its index is below the floors of all the others.
            count = counts[machine]
            total = sums[machine]
            cost = costs[machine]
            for bonus in coming_bonuses[machine]:
                pulls[now] = machine
                total += cost[now]
                count += 1.0
                now += 1
                if now == look or total / count - growth[now] * bonus >= others:
                    break
            counts[machine] = count
            sums[machine] = total
            means[machine] = total / count
            bonuses[machine] = bonus
            floors[machine] = means[machine] - growth[look] * bonus
    return np.array(pulls, np.int64)


def _tables(policy: BuiltinPolicy, seen: Observed, rounds: int) -> tuple[list[float], list[Iterator[float]]]:
    """Return a factor for each coming round, and for each machine its bonuses after 0, 1, … more pulls."""

    def bonus(counts: Floats, t: int | Ints) -> Floats:
        no_losses = np.zeros_like(counts)
        return -policy.index(replace(seen, counts=counts, sums=no_losses, means=no_losses, t=t))

    ahead = np.arange(rounds + 1)[:, None]
    by_round = bonus(np.ones((rounds + 1, 1)), seen.t + ahead)[:, 0]
    by_pulls = bonus((seen.counts.T + ahead.T).T, seen.t + rounds)
    growth = by_round / by_round[-1] if by_round[-1] else np.ones(rounds + 1)
    return growth.tolist(), [iter(column.data) for column in by_pulls.T]
