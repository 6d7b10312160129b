"""Finds the bank of puzzles in games that Thompson sampling played. Run it from the project's folder."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.core.observed import Tally
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, Position, Puzzle, solve
from bandit_tui.features.puzzles.model.run import MOST_PUZZLES, SET_SIZE

BANK = Path("bandit_tui/features/puzzles/model/bank.jsonl")
GAMES = 1_000  # for each number of machines
ROUNDS_PLAYED = range(4, 41, 2)
ROUNDS_LEFT = (1, 2, 3, 5, 10, 20, 30, 50, 75, 100)
MOST_SOLVED = 3  # of a set, by any one rule of thumb
HARDEST_TO_MISS = 0.25  # a puzzle whose second-best machine costs more than this is too easy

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
        yield [puzzle for puzzle in puzzles if puzzle.is_clear and sorted(puzzle.prices)[1] <= HARDEST_TO_MISS]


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
    pairs, exploring, settling = (mixed(list(lists)) for lists in zip(*kinds, strict=True))
    sets = []
    for number in range(MOST_PUZZLES // SET_SIZE):
        found = next(pairs)
        for source in (exploring, [exploring, settling][number % 2], settling):
            solved = sum(solved_by_rules_of_thumb(puzzle).astype(int) for puzzle in found)
            found.append(next(p for p in source if (solved + solved_by_rules_of_thumb(p)).max() <= MOST_SOLVED))
        sets.append(found)
    return sets


if __name__ == "__main__":
    BANK.write_bytes(msgspec.json.Encoder().encode_lines(find_sets()))
