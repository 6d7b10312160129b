"""A puzzle: the machines' records and the rounds or stakes left, with the price of every pull."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.limits import MAX_PRICED_ROUNDS
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.bernoulli import BernoulliModel
from bandit_tui.game.engine.exact import is_solvable
from bandit_tui.game.engine.exploring import would_explore
from bandit_tui.game.engine.stakes import TradeOff, Weighing, grades_from, weigh
from bandit_tui.game.engine.whittle import expected_losses, prices_of

CLEAR_MARGIN = 0.03
MOST_MACHINES = 5

_MOST_STAKED = 5_000  # rounds in a key, since the work grows with the square of a stake
_KEY = re.compile(r"((?:\d{1,6}-\d{1,6} ){2,5})/ (?:(\d{1,3})|stakes (\d{1,4}(?:,\d{1,4}){0,199}))", re.ASCII)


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
