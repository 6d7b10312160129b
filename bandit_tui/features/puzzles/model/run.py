"""A run of puzzles, dealt from the bank that ships with the game and from the player's own mistakes.


The bank holds sets of five, of which no rule of thumb solves more than three. The first two of a set are a pair: the
same machines with other rounds left, and another answer.
"""

import math
from collections.abc import Iterable, Mapping
from importlib.resources import files

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.game import FINISH, HUMAN
from bandit_tui.core.options import random_seed
from bandit_tui.core.progress import Progress, silent
from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, Position, Puzzle, solve
from bandit_tui.game.review.model.move import Move
from bandit_tui.game.review.model.verdict import Verdict, latest_verdicts
from bandit_tui.storage.history import History
from bandit_tui.storage.profile import load_profile
from bandit_tui.storage.store import FILES, Store

SET_SIZE = 5
MOST_PUZZLES = 1_000
_MOST_PER_GAME = 3


def read_bank() -> list[list[Puzzle]]:
    content = files(__package__).joinpath("bank.jsonl").read_bytes()
    return msgspec.json.Decoder(list[Puzzle]).decode_lines(content)


def deal_puzzles(seed: int, count: int) -> list[Puzzle]:
    """Deal puzzles from the bank. The two of a pair stay together, with their machines in the same order."""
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
    """Return the unsolved puzzles of these games, after any missed earlier. `asked` tells which keys are solved."""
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
    """Return a game's costliest mistakes as puzzles, at most one from each run of like moves."""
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
    # A player who saw the true means faced another choice than the one that the engine prices.
    by_you = move.game.by[move.row] in (HUMAN, FINISH)
    return by_you and move.game.show[move.row] != "all" and move.grade > 0


class OwnAnswer(msgspec.Struct, frozen=True):
    key: str
    solved: bool


class PuzzleRun(msgspec.Struct):
    puzzles: list[Puzzle]
    own: frozenset[Puzzle] = frozenset()  # those from the person's own games
    choices: list[int] = []
    place: int = 0  # of the puzzle on show

    @property
    def is_over(self) -> bool:
        return self.place == len(self.puzzles)

    @property
    def puzzle(self) -> Puzzle:
        return self.puzzles[self.place]

    @property
    def chosen(self) -> int | None:
        """The machine that was chosen in the puzzle on show."""
        return self.choices[self.place] if self.place < len(self.choices) else None

    @property
    def results(self) -> list[bool]:
        return [choice == puzzle.answer for choice, puzzle in zip(self.choices, self.puzzles, strict=False)]

    @property
    def missed(self) -> list[Puzzle]:
        return [puzzle for puzzle, right in zip(self.puzzles, self.results, strict=False) if not right]

    @property
    def twin(self) -> Puzzle | None:
        """The puzzle before the one on show, if the two have the same machines."""
        before = self.puzzles[self.place - 1]
        return before if self.place > 0 and before.has_the_machines_of(self.puzzle) else None

    def take_in(self, own: list[Puzzle]) -> None:
        """Put the player's own puzzles, which take a while to find, in place of later ones that are not in a pair."""
        dealt = {puzzle.key for puzzle in self.puzzles}
        fresh = [puzzle for puzzle in own if puzzle.key not in dealt]
        places = [place for place in range(self.place + 1, len(self.puzzles)) if not self._is_in_a_pair(place)]
        for place, puzzle in zip(places, fresh, strict=False):
            self.puzzles[place] = puzzle
        self.own = frozenset(own)

    def _is_in_a_pair(self, place: int) -> bool:
        return sum(self.puzzles[place].has_the_machines_of(other) for other in self.puzzles) > 1

    def choose(self, machine: int) -> OwnAnswer | None:
        """Answer the puzzle on show. Return what to remember, if the puzzle came from the player's own game."""
        if self.is_over or self.chosen is not None or not 0 <= machine < len(self.puzzle.wins):
            return None
        self.choices.append(machine)
        if self.puzzle not in self.own:
            return None
        return OwnAnswer(self.puzzle.key, solved=machine == self.puzzle.answer)

    def go_on(self) -> None:
        if self.chosen is not None:
            self.place += 1


def own_puzzles(
    history: History, progress: Progress = silent, store: Store = FILES, asked: Mapping[str, bool] | None = None
) -> list[Puzzle]:
    """Return the puzzles that wait in a player's latest games. Without `asked`, the profile says which are solved."""
    verdicts = latest_verdicts(history.sessions, progress, store)
    return waiting_puzzles(verdicts.values(), load_profile().own_puzzles if asked is None else asked, progress)


def deal_run(seed: int | None, count: int) -> PuzzleRun:
    return PuzzleRun(deal_puzzles(random_seed() if seed is None else seed, count))
