"""A puzzle: the machines' records and the rounds left, with the price of every pull."""

import re
from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.limits import MAX_PRICED_ROUNDS
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.bernoulli import BernoulliModel
from bandit_tui.game.engine.exploring import would_explore
from bandit_tui.game.engine.whittle import expected_losses, prices_of

CLEAR_MARGIN = 0.03
MOST_MACHINES = 5

_KEY = re.compile(r"(\d{1,3}-\d{1,3} ){2,5}/ \d{1,3}", re.ASCII)


class Position(msgspec.Struct, frozen=True):
    wins: tuple[int, ...]  # free pulls, for each machine
    losses: tuple[int, ...]
    rounds_left: int  # this one included

    @classmethod
    def of(cls, seen: Tally, rounds_left: int) -> Self:
        wins = (seen.counts - seen.sums).astype(int)
        return cls(tuple(wins.tolist()), tuple(seen.sums.astype(int).tolist()), rounds_left)

    @classmethod
    def from_key(cls, key: str) -> Self | None:
        if not _KEY.fullmatch(key):
            return None
        *records, rounds_left = map(int, re.findall(r"\d+", key))
        position = cls(tuple(records[::2]), tuple(records[1::2]), rounds_left)
        if rounds_left < 1 or position.seen.counts.max() + rounds_left > MAX_PRICED_ROUNDS:
            return None
        return position

    @property
    def key(self) -> str:
        """A name such as "0-0 6-4 / 40", which is the same in any order of the machines."""
        records = [f"{wins}-{losses}" for wins, losses in sorted(zip(self.wins, self.losses, strict=True))]
        return f"{' '.join(records)} / {self.rounds_left}"

    @property
    def seen(self) -> Tally:
        losses = np.array(self.losses, np.float64)
        return Tally(losses + self.wins, losses)

    @property
    def believed_means(self) -> Floats:
        return BernoulliModel().believed_means(self.seen)

    def has_the_machines_of(self, other: "Position") -> bool:
        return (self.wins, self.losses) == (other.wins, other.losses)


class Puzzle(Position, frozen=True):
    """A position with the price of pulling each machine. The fields are the keys of the JSON."""

    prices: tuple[float, ...]

    @classmethod
    def at(cls, position: Position, prices: Floats) -> Self:
        return cls(position.wins, position.losses, position.rounds_left, tuple(prices.tolist()))

    @property
    def answer(self) -> int:
        return int(np.argmin(self.prices))

    @property
    def is_clear(self) -> bool:
        return sorted(self.prices)[1] >= CLEAR_MARGIN

    def explores(self, machine: int) -> bool:
        return would_explore(BernoulliModel(), self.seen, machine)

    @property
    def calls_for_exploring(self) -> bool:
        return self.explores(self.answer)

    def favourite_over(self, machine: int) -> int:
        """Return the best-looking machine among those that are better known than `machine`."""
        return int(np.where(self.seen.counts > self.seen.counts[machine], self.believed_means, np.inf).argmin())

    def compared_with(self, chosen: int) -> int:
        """Return the machine to set against the answer: the chosen one or, after a right choice, the most tempting."""
        if chosen != self.answer:
            return chosen
        if self.believed_means[self.answer] > self.believed_means.min():
            return int(self.believed_means.argmin())
        return int(np.argsort(self.prices, kind="stable")[1])

    def reordered(self, order: Sequence[int]) -> "Puzzle":
        return Puzzle(
            wins=tuple(self.wins[machine] for machine in order),
            losses=tuple(self.losses[machine] for machine in order),
            rounds_left=self.rounds_left,
            prices=tuple(self.prices[machine] for machine in order),
        )


def solve(positions: Sequence[Position], progress: Progress = silent) -> list[Puzzle]:
    """Price every pull in each position, in one pass of the engine for each number of machines."""
    solved: dict[Position, Puzzle] = {}
    for arms in {len(position.wins) for position in positions}:
        alike = [position for position in positions if len(position.wins) == arms]
        tallies = [position.seen for position in alike]
        seen = Tally(np.array([tally.counts for tally in tallies]), np.array([tally.sums for tally in tallies]))
        rounds_left = np.array([position.rounds_left for position in alike])
        prices = prices_of(expected_losses(BernoulliModel(), seen, rounds_left, progress))
        solved |= dict(zip(alike, map(Puzzle.at, alike, prices), strict=True))
    return [solved[position] for position in positions]
