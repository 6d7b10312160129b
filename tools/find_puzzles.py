"""Finds the puzzles with stakes in random records, and makes up the sets of five. Run it from the project's folder.

With --single-pulls, it first finds the puzzles of single pulls again, in games that Thompson sampling played.
"""

import itertools
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.core.observed import Tally
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.puzzles.model.puzzle import (
    MOST_MACHINES,
    MOST_PUZZLES,
    SET_SIZE,
    Position,
    Puzzle,
    PuzzleSet,
    grouped,
    read_bank,
    solve,
)

BANK = Path("bandit_tui/features/puzzles/model/bank.jsonl")
STAKES_BANK = BANK.with_name("stakes.jsonl")
GAMES = 1_000  # for each number of machines
ROUNDS_PLAYED = range(4, 41, 2)
ROUNDS_LEFT = (1, 2, 3, 5, 10, 20, 30, 50, 75, 100)
MOST_SOLVED = 3  # of a line of the bank of single pulls, by any one rule of thumb
HARDEST_TO_MISS = 0.25  # a puzzle whose second-best machine costs more than this is too easy

RECORDS_WITH_STAKES = 11_000
PULLS_ON_RECORD = ((12, 40), (0, 3), (3, 10), (1, 6))  # of each machine
WIDEST_SPREAD = 0.3  # of the believed means
STAKES = (1, 2, 3, 5, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500)
SMALL_STAKES = STAKES[:6]
MARGINS_IN_PARS = (0.25, 2)  # from clear to too easy
# For each of `solved_by_any_rule`. The last two rules read the clock, so they can solve both of a pair, as is meant.
MOST_SOLVED_WHEN_DEALT = np.array([2, 2, 2, 2, 2, 2, 3, 3])

Pool = dict[tuple[bool, ...], list[Puzzle]]

chance = random.Random(0)


def simulated_records(arms: int) -> list[Position]:
    settings = make_settings(Options(seed=0, arms=arms, rival="thompson"))
    runs = Runs(settings, np.arange(GAMES, dtype=np.int64))
    found = {}
    for t in range(1, ROUNDS_PLAYED[-1] + 1):
        runs.pull(settings.rival_policy.choose(runs.seen(t)), t)
        if t in ROUNDS_PLAYED:
            for counts, sums in zip(runs.tally.counts, runs.tally.sums, strict=True):
                position = Position.of(Tally(counts, sums), rounds_left=1)
                found[position.key] = position
    return list(found.values())


def clear_puzzles(records: list[Position]) -> Iterator[list[Puzzle]]:
    """Yield each record's puzzles that have one clear answer and are not too easy, by rising rounds left."""
    solved = solve([Position(record.wins, record.losses, left) for record in records for left in ROUNDS_LEFT])
    for start in range(0, len(solved), len(ROUNDS_LEFT)):
        puzzles = solved[start : start + len(ROUNDS_LEFT)]
        yield [puzzle for puzzle in puzzles if puzzle.is_clear and puzzle.margin <= HARDEST_TO_MISS]


@cache
def solved_by_rules_of_thumb(puzzle: Puzzle) -> np.ndarray:
    """Tell which of four rules picks the answer, or ties for it: lowest believed mean, greedy, UCB, fewest pulls."""
    seen = puzzle.seen
    settings = make_settings(Options(seed=0, arms=len(puzzle.wins)))
    observed = settings.observed(Tally(seen.counts[None], seen.sums[None]), int(seen.counts.sum()))
    policies = [settings.policy(name).index(observed)[0] for name in ("greedy", "ucb")]
    return np.array([index[puzzle.answer] == index.min() for index in (puzzle.believed_means, *policies, seen.counts)])


def sort_into_kinds(arms: int) -> tuple[list[list[Puzzle]], list[Puzzle], list[Puzzle]]:
    """Return pairs, puzzles that call for exploring, and puzzles that do not. No record is used twice."""
    pairs, exploring, settling = [], [], []
    for puzzles in clear_puzzles(simulated_records(arms)):
        explores = [puzzle for puzzle in puzzles if puzzle.calls_for_exploring]
        settles = [puzzle for puzzle in puzzles if not puzzle.calls_for_exploring]
        if explores and settles and chance.random() < 0.5:
            pairs.append([chance.choice(settles), chance.choice(explores)])
        elif explores:
            exploring.append(chance.choice(explores))
        elif settles:
            settling.append(chance.choice(settles))
    return pairs, exploring, settling


def mixed(lists: list[list]) -> Iterator:
    """Take items from the shuffled lists in turn, so that every number of machines is common while it lasts."""
    for items in lists:
        chance.shuffle(items)
    return (item for row in itertools.zip_longest(*lists) for item in row if item is not None)


def find_sets() -> list[list[Puzzle]]:
    kinds = [sort_into_kinds(arms) for arms in range(2, MOST_MACHINES + 1)]
    pairs, exploring, settling = (list(mixed(list(lists))) for lists in zip(*kinds, strict=True))
    sets: list[list[Puzzle]] = []
    for found in pairs:
        for source in (exploring, [exploring, settling][len(sets) % 2], settling):
            room = MOST_SOLVED - sum(solved_by_rules_of_thumb(puzzle).astype(int) for puzzle in found)
            if fitting := next((puzzle for puzzle in source if (solved_by_rules_of_thumb(puzzle) <= room).all()), None):
                source.remove(fitting)
                found.append(fitting)
        if len(found) == SET_SIZE:
            sets.append(found)
        if len(sets) * SET_SIZE == MOST_PUZZLES:
            return sets
    raise SystemExit("Too few puzzles fit together; raise GAMES.")


def random_record(luck: random.Random) -> Tally:
    """Draw the records of two to four machines that look about as good as one another."""
    arms = luck.choice((2, 3, 3, 3, 3, 4, 4, 4))
    while True:
        counts = [luck.randint(*pulls) for pulls in PULLS_ON_RECORD[:arms]]
        seen = Tally(np.array(counts, np.float64), np.array([luck.randint(0, n) for n in counts], np.float64))
        if np.ptp(Position.of(seen, 1).believed_means) <= WIDEST_SPREAD:
            return seen


def random_stakes(luck: random.Random) -> list[tuple[int, ...]]:
    """Draw stakes to try on one record: rising and falling ones, and ones of no shape."""
    two = sorted(luck.sample(STAKES, 2))
    three = sorted(luck.sample(STAKES[:-3], 3))
    four = sorted(luck.sample(SMALL_STAKES, 2)) + sorted(luck.sample(STAKES[len(SMALL_STAKES) :], 2))
    return [tuple(stakes) for stakes in (two, two[::-1], three, luck.sample(three, 3), four)]


def candidates_with_stakes(luck: random.Random, bank: list[Puzzle]) -> tuple[list[list[Puzzle]], list[Puzzle]]:
    """Return pairs and lone puzzles that are clear and not too easy. No record is used twice."""
    used = {Position.of(puzzle.seen, 1).key for puzzle in bank}
    least, most = MARGINS_IN_PARS
    pairs, lone = [], []
    for _ in range(RECORDS_WITH_STAKES):
        seen = random_record(luck)
        if (key := Position.of(seen, 1).key) in used:
            continue
        used.add(key)
        solved = solve([Position.of(seen, sum(stakes), stakes) for stakes in random_stakes(luck)])
        clear = [puzzle for puzzle in solved if least <= puzzle.margin / puzzle.weighing.par <= most]
        if differing := [[a, b] for a, b in itertools.combinations(clear, 2) if a.answer != b.answer]:
            pairs.append(luck.choice(differing))
        elif clear:
            lone.append(luck.choice(clear))
    return pairs, lone


@cache
def solved_by_any_rule(puzzle: Puzzle) -> np.ndarray:
    """Add four rules: wins less twice the losses, two kinds of fixed optimism, and probing while it is cheap."""
    means = puzzle.believed_means
    counts = puzzle.seen.counts
    doubt = np.sqrt(means * (1 - means) / (counts + 3))
    stake = puzzle.stakes[0] if puzzle.stakes else 1
    indices = (
        2 * np.array(puzzle.losses) - puzzle.wins,
        means - doubt,
        means - 1.5 * doubt if stake < puzzle.rounds_left else means,
        counts if 10 * stake <= puzzle.rounds_left else means,
    )
    return np.append(solved_by_rules_of_thumb(puzzle), [index[puzzle.answer] == index.min() for index in indices])


def by_rules(puzzles: list[Puzzle]) -> Pool:
    """Sort puzzles by which rules solve them."""
    pool = defaultdict(list)
    for puzzle in puzzles:
        pool[tuple(solved_by_any_rule(puzzle))].append(puzzle)
    return pool


def filled_up(pair: list[Puzzle], pools: Sequence[Pool]) -> list[Puzzle] | None:
    """Add to a pair a puzzle from each of three pools, so that no rule solves too many, or return None if none fit."""
    kinds = [sorted(filter(pool.get, pool), key=lambda kind: -len(pool[kind])) for pool in pools]
    first, second, third = (np.array(each, np.int8) for each in kinds)
    room = MOST_SOLVED_WHEN_DEALT - sum(map(solved_by_any_rule, pair))
    fits = (first[:, None, None] + second[:, None] + third <= room).all(axis=-1)
    for places in np.argwhere(fits):
        sources = [pool[each[place]] for pool, each, place in zip(pools, kinds, places, strict=True)]
        if sources[1] is not sources[2] or len(sources[1]) > 1:
            return pair + [source.pop() for source in sources]
    return None


def find_sets_with_stakes(bank: list[Puzzle]) -> list[PuzzleSet]:
    """Make as many sets around a pair with stakes as around a pair of single pulls. Each set holds both kinds."""
    pairs, lone = candidates_with_stakes(random.Random(0), bank)
    with_stakes = by_rules(lone)
    pools = (by_rules([group[0] for group in grouped(bank) if len(group) == 1]), with_stakes, with_stakes)
    around_pulls = (filled_up(pair, pools) for pair in grouped(bank) if len(pair) == 2)
    around_stakes = (filled_up(pair, pools) for pair in pairs)
    in_turn = zip(filter(None, around_pulls), filter(None, around_stakes), strict=False)
    sets = [found for two in in_turn for found in two]
    places = {puzzle: place for place, puzzle in enumerate(bank)}
    return [
        PuzzleSet([places[each] for each in found if not each.stakes], [each for each in found if each.stakes])
        for found in sets
    ]


if __name__ == "__main__":
    encoder = msgspec.json.Encoder()
    if "--single-pulls" in sys.argv:
        BANK.write_bytes(encoder.encode_lines(find_sets()))
    STAKES_BANK.write_bytes(encoder.encode_lines(find_sets_with_stakes(read_bank())))
