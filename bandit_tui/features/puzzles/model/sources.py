"""Where puzzles come from: the bank that ships with the game, and a player's own flagged moves.


They come in sets of five, of which no rule of thumb solves more than three. The first two of a set are a pair: the
same machines with other rounds left, and another answer.
"""

import math
from collections.abc import Iterable, Mapping
from importlib.resources import files

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.game import FINISH, HUMAN
from bandit_tui.core.progress import Progress, silent
from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, Position, Puzzle, solve
from bandit_tui.game.review.model.move import Move
from bandit_tui.game.review.model.verdict import Verdict

SET_SIZE = 5
MOST_PUZZLES = 1_000
_MOST_PER_GAME = 3


def read_bank() -> list[list[Puzzle]]:
    content = files(__package__).joinpath("bank.jsonl").read_bytes()
    return msgspec.json.Decoder(list[Puzzle]).decode_lines(content)


def deal_puzzles(seed: int, count: int) -> list[Puzzle]:
    """The two of a pair stay together, with their machines in the same order."""
    bank = read_bank()
    dealt: list[Puzzle] = []
    for number in _shuffled(len(bank), seed)[: math.ceil(count / SET_SIZE)]:
        first, second, *singles = bank[number]
        pair = [[first, second][place] for place in _shuffled(2, seed, number, 0)]
        in_this_set = [pair, *([single] for single in singles)]
        for place in _shuffled(len(in_this_set), seed, number, 1):
            group = in_this_set[place]
            machines = _shuffled(len(group[0].wins), seed, number, 2, place)
            dealt += [puzzle.reordered(machines) for puzzle in group]
    return dealt[:count]


def _shuffled(length: int, seed: int, *keys: int) -> list[int]:
    order: list[int] = draws.bits(seed, draws.Purpose.PUZZLE, *keys, np.arange(length)).argsort().tolist()
    return order


def waiting_puzzles(
    verdicts: Iterable[Verdict], asked: Mapping[str, bool], progress: Progress = silent
) -> list[Puzzle]:
    """`asked` says of each position so far whether it is solved. A missed one returns, also once its game is old."""
    waiting: dict[str, Puzzle] = {}
    for verdict in verdicts:
        for puzzle in _puzzles_in(verdict):
            if not asked.get(puzzle.key):
                waiting.setdefault(puzzle.key, puzzle)
    older = [Position.from_key(key) for key, solved in asked.items() if not solved and key not in waiting]
    for puzzle in solve([position for position in older if position], progress):
        if puzzle.is_clear:
            waiting[puzzle.key] = puzzle
    return sorted(waiting.values(), key=lambda puzzle: puzzle.key not in asked)


def _puzzles_in(verdict: Verdict) -> list[Puzzle]:
    """At most one from each run of like moves, the costliest first."""
    settings = verdict.game.settings
    if settings.kind != "bernoulli" or settings.arms > MOST_MACHINES:
        return []
    found = []
    for run in verdict.runs:
        moves = sorted(filter(_is_your_own_mistake, run.moves), key=lambda move: move.price, reverse=True)
        puzzles = (Puzzle.at(Position.of(move.seen, move.rounds_left), move.prices) for move in moves)
        if clear := next((puzzle for puzzle in puzzles if puzzle.is_clear), None):
            found.append(clear)
        if len(found) == _MOST_PER_GAME:
            break
    return found


def _is_your_own_mistake(move: Move) -> bool:
    """With the true means in view, the best pull was another one."""
    by_you = move.game.by[move.row] in (HUMAN, FINISH)
    return by_you and move.game.show[move.row] != "all" and move.grade > 0
