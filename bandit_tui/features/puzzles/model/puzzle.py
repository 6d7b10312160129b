"""Puzzles, and runs of them from the banks and the player's own mistakes.

`bank.jsonl` holds the puzzles of single pulls. Each line of `stakes.jsonl` holds puzzles with stakes, and names those
of single pulls that make them up to a set of five, of which no rule of thumb solves more than two. A set has one pair:
the same machines with other rounds or stakes left, and another answer.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import groupby
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core import clock, draws
from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import FINISH, HUMAN
from bandit_tui.core.limits import MAX_PRICED_ROUNDS
from bandit_tui.core.observed import Tally
from bandit_tui.core.options import random_seed
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import BernoulliModel
from bandit_tui.game.engine.exact import is_solvable
from bandit_tui.game.engine.prices import expected_losses, prices_of, would_explore
from bandit_tui.game.engine.stakes import TradeOff, Weighing, grades_from, weigh
from bandit_tui.game.review.model.move import Move, costly_runs
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict, latest_verdicts
from bandit_tui.storage.history import History
from bandit_tui.storage.profile import load_profile
from bandit_tui.storage.store import FILES, Store

CLEAR_MARGIN = 0.03
MOST_MACHINES = 5

_MOST_STAKED = 5_000  # rounds in a key, since the work grows with the square of a stake
_KEY = re.compile(r"((?:\d{1,6}-\d{1,6} ){2,5})/ (?:(\d{1,3})|stakes (\d{1,4}(?:,\d{1,4}){0,199}))", re.ASCII)
SET_SIZE = 5
MOST_PUZZLES = 1_000
_MOST_PER_GAME = 3
_MOST_WEIGHED_AGAIN = 20  # each takes a solution of its own; the others wait until these are solved


class Position(msgspec.Struct, frozen=True):
    wins: tuple[int, ...]  # free pulls, for each machine
    losses: tuple[int, ...]
    rounds_left: int  # this move's included
    stakes: tuple[int, ...] | None = None  # this move's and those to come; None where each move is a single pull

    @classmethod
    def of(cls, seen: Tally, rounds_left: int, stakes: tuple[int, ...] | None = None) -> Self:
        wins = (seen.counts - seen.sums).astype(int)
        return cls(tuple(wins.tolist()), tuple(seen.sums.astype(int).tolist()), rounds_left, stakes)

    @classmethod
    def from_key(cls, key: str) -> Self | None:
        """Return the position that a key names, or None if the key is damaged or would take too long to solve."""
        match = _KEY.fullmatch(key)
        if not match:
            return None
        records, rounds, stakes = (tuple(map(int, re.findall(r"\d+", part))) for part in match.groups(""))
        position = cls(records[::2], records[1::2], sum(rounds or stakes), stakes or None)
        return position if position._is_within_limits else None

    @property
    def _is_within_limits(self) -> bool:
        if self.stakes:
            return (
                min(self.stakes) > 0 and self.rounds_left <= _MOST_STAKED and is_solvable(len(self.wins), self.stakes)
            )
        return 0 < self.rounds_left <= MAX_PRICED_ROUNDS - int(self.seen.counts.max())

    @property
    def key(self) -> str:
        """A name such as "0-0 6-4 / 40" or "0-0 6-4 / stakes 3,40", which is the same in any order of the machines."""
        records = [f"{wins}-{losses}" for wins, losses in sorted(zip(self.wins, self.losses, strict=True))]
        left = f"stakes {','.join(map(str, self.stakes))}" if self.stakes else self.rounds_left
        return f"{' '.join(records)} / {left}"

    @property
    def seen(self) -> Tally:
        losses = np.array(self.losses, np.float64)
        return Tally(losses + self.wins, losses)

    @property
    def believed_means(self) -> Floats:
        return BernoulliModel().believed_means(self.seen)

    def has_the_machines_of(self, other: "Position") -> bool:
        return (self.wins, self.losses) == (other.wins, other.losses)


class Puzzle(Position, frozen=True, kw_only=True, dict=True):
    """A position with the price of pulling each machine. The fields are the keys of the JSON."""

    prices: tuple[float, ...]

    @classmethod
    def at(cls, position: Position, prices: Floats) -> Self:
        return cls(position.wins, position.losses, position.rounds_left, position.stakes, prices=tuple(prices.tolist()))

    @cached_property
    def weighing(self) -> Weighing:
        """The exact solution of a puzzle with stakes."""
        assert self.stakes
        return weigh(self.seen, self.stakes)

    @property
    def answer(self) -> int:
        return int(np.argmin(self.prices))

    @property
    def margin(self) -> float:
        """The price of the second-best machine."""
        return sorted(self.prices)[1]

    @property
    def is_clear(self) -> bool:
        """Whether the answer stands out. With stakes, that is when any other move would be flagged."""
        return self.margin >= (grades_from(self.weighing.par)[0] if self.stakes else CLEAR_MARGIN)

    @property
    def calls_for_exploring(self) -> bool:
        return would_explore(BernoulliModel(), self.seen, self.answer)

    @property
    def trade_off(self) -> TradeOff:
        return TradeOff.of(self.seen, self.stakes[0] if self.stakes else 1, self.rounds_left, np.array(self.prices))

    def reordered(self, order: Sequence[int]) -> "Puzzle":
        return Puzzle(
            wins=tuple(self.wins[machine] for machine in order),
            losses=tuple(self.losses[machine] for machine in order),
            rounds_left=self.rounds_left,
            stakes=self.stakes,
            prices=tuple(self.prices[machine] for machine in order),
        )


def solve(positions: Sequence[Position], progress: Progress = silent) -> list[Puzzle]:
    """Price every pull in each position. Those of single pulls share one pass for each number of machines."""
    solved = {}
    for position in positions:
        if position.stakes:
            solved[position] = Puzzle.at(position, weigh(position.seen, position.stakes, progress).prices)
    without_stakes = [position for position in positions if not position.stakes]
    for arms in {len(position.wins) for position in without_stakes}:
        alike = [position for position in without_stakes if len(position.wins) == arms]
        tallies = [position.seen for position in alike]
        seen = Tally(np.array([tally.counts for tally in tallies]), np.array([tally.sums for tally in tallies]))
        rounds_left = np.array([position.rounds_left for position in alike])
        prices = prices_of(expected_losses(BernoulliModel(), seen, rounds_left, progress))
        solved |= dict(zip(alike, map(Puzzle.at, alike, prices), strict=True))
    return [solved[position] for position in positions]


class PuzzleSet(msgspec.Struct, frozen=True):
    """One line of `stakes.jsonl`. The two of a pair stand next to each other."""

    single_pulls: list[int]  # places in `read_bank()`
    with_stakes: list[Puzzle]


def read_bank() -> list[Puzzle]:
    """Return the puzzles of single pulls."""
    lines = msgspec.json.Decoder(list[Puzzle]).decode_lines(files(__package__).joinpath("bank.jsonl").read_bytes())
    return [puzzle for puzzles in lines for puzzle in puzzles]


def read_sets() -> list[list[Puzzle]]:
    """Return every set of five that can be dealt."""
    bank = read_bank()
    lines = msgspec.json.Decoder(PuzzleSet).decode_lines(files(__package__).joinpath("stakes.jsonl").read_bytes())
    return [[bank[place] for place in line.single_pulls] + line.with_stakes for line in lines]


def grouped(puzzles: Iterable[Puzzle]) -> list[list[Puzzle]]:
    """Put the two of each pair in one list, and every other puzzle in a list of its own."""
    return [list(group) for _, group in groupby(puzzles, key=lambda puzzle: (puzzle.wins, puzzle.losses))]


def deal_puzzles(seed: int, count: int) -> list[Puzzle]:
    """Deal puzzles from the banks. The two of a pair stay together, with their machines in the same order."""
    sets = read_sets()
    dealt: list[Puzzle] = []
    for number in _shuffled(len(sets), seed)[: math.ceil(count / SET_SIZE)]:
        groups = grouped(sets[number])
        for place in _shuffled(len(groups), seed, number, 1):
            group = groups[place]
            machines = _shuffled(len(group[0].wins), seed, number, 2, place)
            dealt += [group[which].reordered(machines) for which in _shuffled(len(group), seed, number, 0)]
    return dealt[:count]


def _shuffled(length: int, seed: int, *keys: int) -> list[int]:
    order: list[int] = draws.bits(seed, draws.Purpose.PUZZLE, *keys, np.arange(length)).argsort().tolist()
    return order


def waiting_puzzles(
    verdicts: Iterable[Verdict], asked: Mapping[str, bool], progress: Progress = silent
) -> list[Puzzle]:
    """Return the unsolved puzzles of these games, after any missed earlier. `asked` tells which keys are solved."""
    waiting: dict[str, Puzzle] = {}
    tables = [table for verdict in verdicts for table in verdict.tables]
    for table in tables:
        for puzzle in _puzzles_in(table):
            if not asked.get(puzzle.key):
                waiting.setdefault(puzzle.key, puzzle)
    older = [key for key, solved in asked.items() if not solved and key not in waiting]
    for puzzle in solve(_positions_of(older), progress):
        if puzzle.is_clear:
            waiting[puzzle.key] = puzzle
    return sorted(waiting.values(), key=lambda puzzle: puzzle.key not in asked)


def _positions_of(keys: Iterable[str]) -> list[Position]:
    """Return the positions that these keys name, with only the first few of those that have stakes."""
    positions = [position for key in keys if (position := Position.from_key(key))]
    with_stakes = [position for position in positions if position.stakes]
    return [position for position in positions if not position.stakes] + with_stakes[:_MOST_WEIGHED_AGAIN]


def _puzzles_in(verdict: TableVerdict) -> list[Puzzle]:
    """Return a game's costliest mistakes as puzzles, at most one from each run of like moves."""
    settings = verdict.game.settings
    if settings.kind != "bernoulli" or settings.arms > MOST_MACHINES:
        return []
    found = []
    for run in costly_runs(verdict.moves):
        moves = sorted(filter(_is_your_own_mistake, run.moves), key=lambda move: move.price, reverse=True)
        if clear := next((puzzle for puzzle in map(_puzzle_of, moves) if puzzle.is_clear), None):
            found.append(clear)
        if len(found) == _MOST_PER_GAME:
            break
    return found


def _puzzle_of(move: Move) -> Puzzle:
    return Puzzle.at(Position.of(move.seen, move.rounds_left, move.stakes or None), move.prices)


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
    history: History,
    progress: Progress = silent,
    store: Store = FILES,
    asked: Mapping[str, bool] | None = None,
    games: int | None = None,
) -> list[Puzzle]:
    """Return the puzzles that wait in a player's latest games. Without `asked`, the profile says which are solved.

    Today's games give none, since their answers are still remembered from the review.
    """
    earlier = [game for game in history.sessions if clock.day_of(game.started) < clock.today()]
    verdicts = latest_verdicts(earlier[:games], progress, store)
    return waiting_puzzles(verdicts.values(), load_profile().own_puzzles if asked is None else asked, progress)


def deal_run(seed: int | None, count: int) -> PuzzleRun:
    return PuzzleRun(deal_puzzles(random_seed() if seed is None else seed, count))
