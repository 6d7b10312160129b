"""Everything is computed in losses. A notation turns that into losses or rewards when it is drawn."""

import math
from typing import TypeVar

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.settings import Settings
from bandit_tui.core.view import View
from bandit_tui.render.numbers import fixed

Value = TypeVar("Value", float, Floats)


class Words(msgspec.Struct, frozen=True):
    noun: str
    total: str  # heads a running total
    verb: str  # in the past tense
    goal: str  # takes the rival's name
    best: str
    sign: str  # of the bonus
    count: str
    mean: str
    true_mean: str
    index: str


LOSSES = Words(
    noun="loss",
    total="Lost",
    verb="lost",
    goal="Find the machine that loses least, and lose less than {}.",
    best="lowest",
    sign="−",
    count="n",
    mean="m̂",
    true_mean="m",
    index="B",
)
REWARDS = Words(
    noun="reward",
    total="Earned",
    verb="earned",
    goal="Find the machine that pays most, and earn more than {}.",
    best="highest",
    sign="+",
    count="Ti",
    mean="μ̂",
    true_mean="μ",
    index="UCB",
)


class Notation(msgspec.Struct, frozen=True):
    reward_offset: float | None = None
    scale: float = 0.5  # the machines' noise, which sets how many decimals matter

    @classmethod
    def of(cls, game: Settings | View) -> "Notation":
        return cls(game.reward_offset, game.valid_sigma or 0.5)

    @property
    def rewards(self) -> bool:
        return self.reward_offset is not None

    @property
    def words(self) -> Words:
        return REWARDS if self.rewards else LOSSES

    @property
    def digits(self) -> int:
        return min(max(1 - math.floor(math.log10(self.scale)), 2), 5)

    def value(self, loss: Value, rounds: int | Value = 1) -> Value:
        """A loss, a mean or an index; or, given its number of rounds, a total."""
        if self.reward_offset is None:
            return loss
        return self.reward_offset * rounds - loss

    def shown(self, loss: float, more_digits: int = 0) -> str:
        return fixed(self.value(loss), self.digits + more_digits)

    def total(self, loss: float, rounds: int) -> str:
        value = self.value(loss, rounds)
        if float(value).is_integer():
            return fixed(value, 0)
        return fixed(value, self.digits)

    def gap(self, difference: float) -> str:
        """A difference of means, which is the same in both languages."""
        return fixed(difference, self.digits)

    def regret(self, amount: float) -> str:
        return fixed(amount, self.digits - 1)
