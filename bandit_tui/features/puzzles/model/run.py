"""One person's way through a few puzzles."""

import msgspec

from bandit_tui.core.options import random_seed
from bandit_tui.core.progress import Progress, silent
from bandit_tui.features.puzzles.model.puzzle import Puzzle
from bandit_tui.features.puzzles.model.sources import deal_puzzles, waiting_puzzles
from bandit_tui.game.review.model.verdict import latest_verdicts
from bandit_tui.storage.history import History
from bandit_tui.storage.profile import load_profile, record_own_puzzle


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
        """For the puzzle on show."""
        if self.place < len(self.choices):
            return self.choices[self.place]
        return None

    @property
    def results(self) -> list[bool]:
        return [choice == puzzle.answer for choice, puzzle in zip(self.choices, self.puzzles, strict=False)]

    @property
    def twin(self) -> Puzzle | None:
        """The puzzle before, if it had the same machines."""
        if self.place == 0:
            return None
        before = self.puzzles[self.place - 1]
        if not before.has_the_machines_of(self.puzzle):
            return None
        return before

    def take_in(self, own: list[Puzzle]) -> None:
        """They take longer to find than the bank's, so they replace puzzles still to come. Pairs stay."""
        dealt = {puzzle.key for puzzle in self.puzzles}
        fresh = [puzzle for puzzle in own if puzzle.key not in dealt]
        places = [place for place in range(self.place + 1, len(self.puzzles)) if not self._is_in_a_pair(place)]
        for place, puzzle in zip(places, fresh, strict=False):
            self.puzzles[place] = puzzle
        self.own = frozenset(own)

    def _is_in_a_pair(self, place: int) -> bool:
        return sum(self.puzzles[place].has_the_machines_of(other) for other in self.puzzles) > 1

    def choose(self, machine: int) -> str | None:
        """Returns a notice about the profile, if there is one."""
        if self.is_over or self.chosen is not None or not 0 <= machine < len(self.puzzle.wins):
            return None
        self.choices.append(machine)
        if self.puzzle not in self.own:
            return None
        return record_own_puzzle(self.puzzle.key, solved=machine == self.puzzle.answer).notice

    def go_on(self) -> None:
        if self.chosen is not None:
            self.place += 1


def own_puzzles(history: History, progress: Progress = silent) -> list[Puzzle]:
    verdicts = latest_verdicts(history.sessions, progress)
    return waiting_puzzles(verdicts.values(), load_profile().own_puzzles, progress)


def deal_run(seed: int | None, count: int) -> PuzzleRun:
    return PuzzleRun(deal_puzzles(random_seed() if seed is None else seed, count))
