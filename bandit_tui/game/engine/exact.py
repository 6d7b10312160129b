"""Exact prices for a game with stakes on Bernoulli machines, by working back from the last move.

With s the records, μ the believed mean, b the stake, and s + (a, j) the records after j losses in b pulls of a:

    Q(s, a) = b·μ(s_a) + Σ_j P(j)·V′(s + (a, j))        V = min_a Q, and V′ is V at the next move

Positions are grouped by their *spread*: how many pulls each machine has had since the start. The positions of one
spread differ only in each machine's losses, so they form one array, with an axis for each machine, stored flat.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import beta_binomial_chances
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import chance_of_loss

_Spread: TypeAlias = tuple[int, ...]

_POSITIONS_TIMES_MACHINES = 2_000_000
_CHANCES_AT_ONCE = 500_000
_REACH = 4  # after n pulls, a belief moves by over _REACH/√n with a chance below 1e-13


def most_positions(arms: int) -> int:
    return _POSITIONS_TIMES_MACHINES // arms


@lru_cache(maxsize=64)
def is_solvable(arms: int, stakes: tuple[int, ...]) -> bool:
    """Tell, without solving anything, whether the game is within the limit on positions."""
    positions = 0
    spreads = {(0,) * arms}
    for stake in stakes[:-2]:  # the last two moves add no positions
        reached = set()
        for spread in _after_a_move(spreads, stake):
            if spread not in reached:
                reached.add(spread)
                positions += math.prod(pulls + 1 for pulls in spread)
            if positions > most_positions(arms):
                return False
        spreads = reached
    return True


def expected_totals(seen: Tally, stakes: Sequence[int], progress: Progress = silent) -> Floats:
    """Return Q for each machine: the loss to expect from these stakes if it gets the first and play is then best."""
    if len(stakes) == 1:
        return stakes[0] * chance_of_loss(seen.counts, seen.sums)
    start = (0,) * len(seen.counts)
    levels = [{start}]
    for stake in stakes[:-2]:
        levels.append(set(_after_a_move(levels[-1], stake)))
    totals = _totals_of_the_last_two(seen, levels.pop(), stakes[-2], stakes[-1], progress)
    while levels:
        values = {spread: of_machines.min(axis=0) for spread, of_machines in totals.items()}
        spreads = levels.pop()
        totals = _totals_of_a_move(seen, spreads, stakes[len(levels)], values, progress)
    return totals[start][:, 0]


def _after_a_move(spreads: set[_Spread], stake: int) -> Iterator[_Spread]:
    return (_plus(spread, machine, stake) for spread in spreads for machine in range(len(spread)))


def _plus(spread: _Spread, machine: int, stake: int) -> _Spread:
    return (*spread[:machine], spread[machine] + stake, *spread[machine + 1 :])


def _around(spread: _Spread, machine: int) -> tuple[int, int, int]:
    """Return a shape for a spread's positions whose middle axis is this machine's losses."""
    sizes = [pulls + 1 for pulls in spread]
    return math.prod(sizes[:machine]), sizes[machine], math.prod(sizes[machine + 1 :])


def _records(seen: Tally, machine: int, more_pulls: int) -> tuple[int, Floats]:
    """Return a machine's pulls after so many more, and each number of losses that it may then have."""
    return int(seen.counts[machine]) + more_pulls, seen.sums[machine] + np.arange(more_pulls + 1)


def _by_record(spreads: set[_Spread]) -> dict[tuple[int, int], list[_Spread]]:
    """Group the spreads by each machine and its pulls, since these alone decide the chances of its next losses."""
    groups = defaultdict(list)
    for spread in spreads:
        for machine, pulls in enumerate(spread):
            groups[machine, pulls].append(spread)
    return groups


def _totals_of_a_move(
    seen: Tally, spreads: set[_Spread], stake: int, next_values: dict[_Spread, Floats], progress: Progress
) -> dict[_Spread, Floats]:
    """Return Q by spread, of shape (machines, positions), from V at the next move."""
    totals: dict[_Spread, Floats] = {
        spread: np.empty((len(spread), math.prod(_around(spread, 0)))) for spread in spreads
    }
    for (machine, more_pulls), group in _by_record(spreads).items():
        progress(0)
        pulls, losses = _records(seen, machine, more_pulls)
        now = stake * chance_of_loss(pulls, losses)[:, None]
        chances = beta_binomial_chances(stake, pulls, losses)
        for spread in group:
            after = _plus(spread, machine, stake)
            values = next_values[after].reshape(_around(after, machine))
            by_outcome = sliding_window_view(values, stake + 1, axis=1)
            totals[spread][machine] = (now + np.einsum("ij,piqj->piq", chances, by_outcome)).ravel()
    return totals


def _totals_of_the_last_two(
    seen: Tally, spreads: set[_Spread], stake: int, last_stake: int, progress: Progress
) -> dict[_Spread, Floats]:
    """Return Q by spread at the move before the last.

    The last stake goes to the lowest believed mean, so only the pulled machine and the best of the others matter.
    """
    beliefs = {spread: _beliefs(seen, spread) for spread in spreads}
    totals = {spread: stake * beliefs[spread] for spread in spreads}
    for (machine, more_pulls), group in _by_record(spreads).items():
        others = [np.delete(beliefs[spread], machine, axis=0).min(axis=0) for spread in group]
        # The others do not depend on this machine's losses, so one slice along them holds them all.
        rivals = [best.reshape(_around(spread, machine))[:, 0] for spread, best in zip(group, others, strict=True)]
        all_rivals = np.concatenate([each.ravel() for each in rivals])
        lowest = _expected_lowest(*_records(seen, machine, more_pulls), stake, all_rivals, progress)
        parts = np.split(lowest, np.cumsum([each.size for each in rivals])[:-1], axis=1)
        for spread, of_rivals, part in zip(group, rivals, parts, strict=True):
            totals[spread][machine] += last_stake * part.reshape(-1, *of_rivals.shape).transpose(1, 0, 2).ravel()
    return totals


def _beliefs(seen: Tally, spread: _Spread) -> Floats:
    """Return each machine's believed mean in each position of a spread."""
    beliefs = np.empty((len(spread), math.prod(_around(spread, 0))))
    for machine, more_pulls in enumerate(spread):
        means = chance_of_loss(*_records(seen, machine, more_pulls))
        beliefs[machine].reshape(_around(spread, machine))[:] = means[:, None]
    return beliefs


def _expected_lowest(pulls: int, losses: Floats, stake: int, rivals: Floats, progress: Progress) -> Floats:
    """Return E min(the believed mean after the stake, a rival's), for each number of losses and each rival."""
    means = chance_of_loss(pulls, losses)
    lowest = np.minimum(means[:, None], rivals)
    within_reach = np.flatnonzero(abs(means[:, None] - rivals).min(axis=1) * math.sqrt(pulls) < _REACH)
    rows_at_once = max(_CHANCES_AT_ONCE // stake, 1)
    for start in range(0, len(within_reach), rows_at_once):
        progress(0)
        rows = within_reach[start : start + rows_at_once]
        chances = beta_binomial_chances(stake, pulls, losses[rows])
        after = chance_of_loss(pulls + stake, losses[rows, None] + np.arange(stake + 1))
        step = 1 / (2 + pulls + stake)  # by which each loss raises the believed mean
        outcomes_below = np.ceil((rivals - after[:, :1]) / step).clip(0, stake + 1).astype(np.int64)
        chance_below = np.take_along_axis(_running_sums(chances), outcomes_below, axis=1)
        mean_below = np.take_along_axis(_running_sums(chances * after), outcomes_below, axis=1)
        lowest[rows] = mean_below + (1 - chance_below) * rivals
    return lowest


def _running_sums(terms: Floats) -> Floats:
    """Return, for each row, the sum of its first 0, 1, 2, … terms."""
    sums = np.zeros((len(terms), terms.shape[1] + 1))
    np.cumsum(terms, axis=1, out=sums[:, 1:])
    return sums
