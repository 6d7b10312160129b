"""Deals the starting positions of a high-stakes set, so that a player has to read each one.

For each table it first draws the stakes, and which machine is to deserve the first of them. It then draws thousands of
records, ranks them by cheap tests, and solves the first few exactly, until that machine is clearly right.

Nothing here may ever change: everyone's daily depends on it. So that every platform deals alike, the cheap tests use
only arithmetic and square roots, which are the same everywhere, and whatever else is compared is rounded first.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Bools, Floats, Ints
from bandit_tui.core.draws import Purpose
from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.beliefs import chance_of_loss
from bandit_tui.game.engine.stakes import plain_averages, weigh
from bandit_tui.game.sets.rules_of_thumb import hopeful_means, timed_deviations

_Item = TypeVar("_Item")


class StartingPosition(msgspec.Struct, frozen=True):
    """One table before its first move."""

    records: tuple[tuple[int, int], ...]  # each machine's wins and losses
    stakes: tuple[int, ...]
    kind: str = ""  # a name for the shape of the stakes


class _Answer(IntEnum):
    """The machine that deserves the first stake."""

    LEADER = 0
    LEAST_TRIED = 1
    RUNNER_UP = 2  # of the others


class _Shape(msgspec.Struct, frozen=True):
    """A kind of table. Its last stake is whatever the earlier ones leave of its rounds."""

    name: str
    early_stakes: tuple[tuple[int, ...], ...]  # the choices for each
    rounds: tuple[int, ...]
    odds: tuple[int, int, int]  # of each answer
    machines: tuple[int, ...] = (3,)  # the choices
    most_pulls: int = 40  # on any record
    margin: float = 0.25  # the least price of a wrong first move, in pars
    bait: float = 0.5  # the chance that the best average is meant to mislead; if it always did, that would be a tell


class _Draw(IntEnum):
    """The key that keeps the dealer's draws apart."""

    SHAPE = 0
    ANSWER = 1
    STAKE = 2
    PULLS = 3
    LOSSES = 4
    PLACE = 5
    ORDER = 6
    BAIT = 7
    MACHINES = 8


# A leader that deserves even a tiny first stake tends to deserve them all, which is dull, so there its odds are low.
_FIRST_SHAPES = (
    _Shape("Warm-up", ((3, 4, 5, 6), (10, 15, 20)), (60, 80, 100), (0, 1, 3), (2, 3), 20, margin=0.35),
    _Shape("Short fuse", ((15, 20, 25), (4, 5, 6)), (80, 100), (6, 1, 1), (2, 3), 20, margin=0.35),
)
_SMALL_STARTS = (
    _Shape("Staircase", ((3, 4, 5, 6), (8, 10, 12), (20, 25, 30, 40)), (150, 200, 300), (0, 1, 1), (3, 4)),
    _Shape("Camel", ((5, 6, 8, 10), (30, 40, 50), (4, 5, 8)), (150, 200, 250), (0, 1, 2), (3, 4)),
    _Shape("Plateau", ((10, 12, 15), (10, 12, 15), (15, 20, 25)), (100, 120, 150), (1, 1, 4), (3, 4)),
)
_BIG_STARTS = (
    _Shape("Deep end", ((30, 40, 50, 60), (4, 5, 6, 8), (10, 15, 20)), (200, 250, 300), (4, 1, 1)),
    _Shape("Countdown", ((25, 30, 40), (10, 12, 15), (3, 4, 5)), (120, 150, 200), (4, 1, 0), (3, 4)),
)
_LAST_SHAPES = (
    _Shape("Skyscraper", ((4, 5, 6), (10, 12, 15), (50, 75, 100)), (600, 750, 1000), (0, 2, 1), margin=0.2, bait=1),
    _Shape("Long haul", ((10, 12, 15), (75, 100), (20, 25, 30)), (1000, 1200, 1500), (0, 1, 3), margin=0.2, bait=1),
    _Shape("Ski jump", ((50, 60, 75, 100), (8, 10, 12), (20, 25, 40)), (1000, 1200), (6, 1, 1), margin=0.2),
)

_CANDIDATES = 5_000
_MOST_SOLVED = 6  # for each table, which bounds the time
# By the rough index, how far the wrong machines are behind the right one.
_CLEAR_GAP = 0.02
_CLOSE_GAP = 0.07
_HOPELESS_GAP = 0.15
_LUCK = (-1, 0, 1)  # a good, a middling and a bad first stake, in standard deviations


def deal_positions(seed: int) -> tuple[StartingPosition, ...]:
    """Deal the four tables of a set: a short one, two of different shapes, and the biggest."""
    state = draws.bits(seed, Purpose.DEALER)
    first, *middle, last = (
        _one_of(shapes, _keyed(state, _Draw.SHAPE, group))
        for group, shapes in enumerate((_FIRST_SHAPES, _SMALL_STARTS, _BIG_STARTS, _LAST_SHAPES))
    )
    in_order = (first, *_shuffled(middle, _keyed(state, _Draw.ORDER)), last)
    return tuple(_deal_table(state, table, shape) for table, shape in enumerate(in_order))


def _keyed(state: Bits, *keys: int | Ints) -> Bits:
    for key in keys:
        state = draws.absorb(state, key)
    return state


def _shuffled(items: Sequence[_Item], state: Bits) -> list[_Item]:
    lots = draws.absorb(state, np.arange(len(items)))
    return [items[i] for i in np.argsort(lots, kind="stable")]


def _one_of(items: Sequence[_Item], state: Bits) -> _Item:
    return _shuffled(items, state)[0]


def _deal_table(state: Bits, table: int, shape: _Shape) -> StartingPosition:
    machines = _one_of(shape.machines, _keyed(state, _Draw.MACHINES, table))
    answers = [answer for answer in list(_Answer)[:machines] for _ in range(shape.odds[answer])]
    answer = _one_of(answers, _keyed(state, _Draw.ANSWER, table))
    stakes = _draw_stakes(_keyed(state, _Draw.STAKE, table), shape)
    candidates = _draw_records(state, table, machines, shape.most_pulls)
    is_baited = draws.unit(_keyed(state, _Draw.BAIT, table)).item() < shape.bait
    seen = _first_clear(_ranked(candidates, stakes, answer, is_baited), stakes, answer, shape.margin)
    records = [(int(pulls - losses), int(losses)) for pulls, losses in zip(seen.counts, seen.sums, strict=True)]
    return StartingPosition(tuple(_shuffled(records, _keyed(state, _Draw.PLACE, table))), stakes, shape.name)


def _draw_stakes(state: Bits, shape: _Shape) -> tuple[int, ...]:
    lists = (*shape.early_stakes, shape.rounds)
    *early, rounds = (_one_of(choices, _keyed(state, i)) for i, choices in enumerate(lists))
    return (*early, rounds - sum(early))


def _draw_records(state: Bits, table: int, machines: int, most_pulls: int) -> Tally:
    """Draw candidates, a row for each, that are easy to read. The first machine is well tried, and the last least."""
    entries = np.arange(_CANDIDATES * machines).reshape(-1, machines)
    fewest = np.array([12, *[3] * (machines - 2), 0])
    most = np.array([most_pulls, *[10] * (machines - 2), 4])
    pulls = fewest + np.floor(draws.unit(_keyed(state, _Draw.PULLS, table, entries)) * (most - fewest + 1))
    losses = np.floor(draws.unit(_keyed(state, _Draw.LOSSES, table, entries)) * (pulls + 1))
    means = chance_of_loss(pulls, losses)
    lowest, second, highest = np.sort(means)[:, [0, 1, -1]].T
    has_a_leader = (second - lowest >= 0.015) & (means[:, -1] > lowest)
    is_close = (highest - lowest <= 0.35) & (lowest >= 0.25) & (lowest <= 0.6)
    has_a_least_tried = pulls[:, :-1].min(axis=1) > pulls[:, -1]
    is_in_the_running = (pulls[:, -1] > 0) | (lowest >= 0.38)  # beside a strong leader, an untried machine just sits
    return Tally(pulls, losses)[np.flatnonzero(has_a_leader & is_close & has_a_least_tried & is_in_the_running)]


def _answering(seen: Tally, answer: _Answer) -> Ints:
    """Return the machine that plays this part in each candidate. The last machine is the least tried."""
    others = np.argsort(chance_of_loss(seen.counts, seen.sums)[:, :-1], axis=1, kind="stable")
    if answer == _Answer.LEAST_TRIED:
        return np.full(len(others), others.shape[1])
    return others[:, 0 if answer == _Answer.LEADER else 1]


def _rough_index(seen: Tally, stakes: tuple[int, ...]) -> Floats:
    """Guess how the engine ranks the machines: doubt counts most in a cheap move, unless a cheaper one is to come."""
    cheapest_later = min(stakes[1:])
    deviations = math.log(sum(stakes) / stakes[0]) * cheapest_later / (stakes[0] + cheapest_later)
    return hopeful_means(seen, round(deviations, 2))


def _ranked(seen: Tally, stakes: tuple[int, ...], answer: _Answer, is_baited: bool) -> Tally:
    """Sort the candidates by cheap tests, of which the earlier count for more. Equals keep their random order."""
    right = _answering(seen, answer)
    is_right = right[:, None] == np.arange(seen.counts.shape[1])
    index = _rough_index(seen, stakes)
    behind = index[~is_right].reshape(len(index), -1) - index[is_right][:, None]
    nearer, further = behind.min(axis=1), behind.max(axis=1)
    exploring = _second_moves_that_explore(seen, stakes, is_right)
    by_average = plain_averages(seen).argmin(axis=1)
    if answer == _Answer.LEADER:
        tempts = _by_optimism(seen, 1.5) != right
        baits = (by_average != right) & (seen.counts[:, -1] > 0)  # an untried machine would be too plain a bait
    else:
        tempts = np.ones(len(right), bool)  # the leader always does
        baits = by_average == 0
    tests = (
        nearer > 0,
        nearer >= _CLEAR_GAP,
        tempts,
        exploring >= 1,
        baits | (not is_baited),
        _by_optimism(seen, timed_deviations(stakes)) == right,  # what the course teaches should work
        exploring >= 2,
        further < _HOPELESS_GAP,
        _by_optimism(seen, 1) != right,
        nearer <= _CLOSE_GAP,
    )
    return seen[np.lexsort(~np.array(tests[::-1]))]


def _by_optimism(seen: Tally, deviations: float) -> Ints:
    """Return the machine that so much optimism picks in each candidate."""
    return np.asarray(hopeful_means(seen, round(deviations, 2)).argmin(axis=1))


def _second_moves_that_explore(seen: Tally, stakes: tuple[int, ...], is_pulled: Bools) -> Ints:
    """Count the kinds of luck in the first stake after which the second seems not to belong on the leader."""
    count = np.zeros(len(is_pulled), np.int64)
    for luck in _LUCK:
        losses = np.rint(stakes[0] * hopeful_means(seen, -luck).clip(0, 1))
        after = seen + Tally(is_pulled * float(stakes[0]), is_pulled * losses)
        leader = chance_of_loss(after.counts, after.sums).argmin(axis=1)
        count += _rough_index(after, stakes[1:]).argmin(axis=1) != leader
    return count


def _first_clear(ranked: Tally, stakes: tuple[int, ...], answer: _Answer, wanted_margin: float) -> Tally:
    """Return the first candidate in which the answer is right by the margin, or else the clearest of those tried."""
    margins = []
    for row, machine in enumerate(_answering(ranked[:_MOST_SOLVED], answer)):
        weighing = weigh(ranked[row], stakes)
        prices = (weighing.prices / weighing.par).round(3)
        if np.delete(prices, machine).min() >= wanted_margin:
            return ranked[row]
        margins.append(np.sort(prices)[1])
    return ranked[int(np.argmax(margins))]
