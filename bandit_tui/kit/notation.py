"""Everything is computed in losses. A notation turns that into losses or rewards when it is drawn."""

import math
from typing import Protocol, TypeVar

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.machine import LossKind
from bandit_tui.kit.numbers import fixed

Value = TypeVar("Value", float, Floats)


class Words(msgspec.Struct, frozen=True):
    noun: str
    total: str  # heads a running total
    verb: str  # what pulls did
    opposite_verb: str  # what they did if the amount is negative
    wins: str  # heads a count of a Bernoulli machine's good pulls
    chance: str  # heads their true share
    goal: str  # takes the rival's name
    best: str
    sign: str  # of the bonus
    count: str
    mean: str
    true_mean: str
    index: str


LOSSES = Words(
    noun="loss",
    total="Total loss",
    verb="cost",
    opposite_verb="gained",
    wins="Free",
    chance="Chance it is free",
    goal="Find the machine that costs least, and lose less than {}.",
    best="lowest",
    sign="−",
    count="n",
    mean="m̂",
    true_mean="m",
    index="B",
)
REWARDS = Words(
    noun="reward",
    total="Total reward",
    verb="paid",
    opposite_verb="cost",
    wins="Paid",
    chance="Chance it pays",
    goal="Find the machine that pays most, and earn more than {}.",
    best="highest",
    sign="+",
    count="Ti",
    mean="μ̂",
    true_mean="μ",
    index="UCB",
)


class _Game(Protocol):
    """What a notation needs to know, which both a game's settings and its view can tell."""

    @property
    def reward_offset(self) -> float | None: ...

    @property
    def valid_sigma(self) -> float: ...

    @property
    def kind(self) -> LossKind: ...


class Notation(msgspec.Struct, frozen=True):
    reward_offset: float | None = None
    scale: float = 0.5  # the machines' noise, which sets how many decimals matter
    is_bernoulli: bool = True

    @classmethod
    def of(cls, game: _Game) -> "Notation":
        return cls(game.reward_offset, game.valid_sigma or 0.5, game.kind == "bernoulli")

    @property
    def rewards(self) -> bool:
        return self.reward_offset is not None

    @property
    def words(self) -> Words:
        return REWARDS if self.rewards else LOSSES

    @property
    def digits(self) -> int:
        return min(max(1 - math.floor(math.log10(self.scale)), 2), 5)

    # Numbers

    def value(self, loss: Value, rounds: int | Value = 1) -> Value:
        """Convert a loss, a mean or an index or, given its number of rounds, a total."""
        if self.reward_offset is None:
            return loss
        return self.reward_offset * rounds - loss

    def shown(self, loss: float, more_digits: int = 0) -> str:
        return fixed(self.value(loss), self.digits + more_digits)

    def total(self, loss: float, rounds: int) -> str:
        return self.amount(self.value(loss, rounds))

    def amount(self, value: float) -> str:
        if float(value).is_integer():
            return fixed(value, 0)
        return fixed(value, self.digits)

    def gap(self, difference: float) -> str:
        """Write a difference of means, which is the same in both languages."""
        return fixed(difference, self.digits)

    def regret(self, amount: float) -> str:
        return fixed(amount, self.digits - 1)

    # Phrases

    def outcome(self, loss: float, rounds: int, more_digits: int = 0) -> str:
        """Say what pulls did, never with a negative amount: "cost 7", "gained 139.5" or "paid 60"."""
        value = self.value(loss, rounds)
        verb = self.words.verb if value >= 0 else self.words.opposite_verb
        if rounds > 1 and not float(value).is_integer():
            return f"{verb} {abs(value):,.{self.digits - 1 + more_digits}f}"
        return f"{verb} {self.amount(abs(value))}"

    def pull_outcome(self, loss: float) -> str:
        if loss == 0 and not self.rewards:
            return "was free"
        return self.outcome(loss, 1)

    def record(self, pulls: float, losses: float) -> str:
        """Say what a machine has shown so far, such as "3 free of 5"."""
        if not pulls:
            return "untried"
        if not self.is_bernoulli:
            return f"average {self.shown(losses / pulls)} in {pulls:.0f}"
        if self.rewards:
            return f"paid {pulls - losses:.0f} of {pulls:.0f}"
        return f"{pulls - losses:.0f} free of {pulls:.0f}"

    def short_record(self, pulls: float, losses: float) -> str:
        """Say what a machine has shown so far, for a table whose heading says the rest."""
        if not pulls:
            return "untried"
        if self.is_bernoulli:
            return f"{pulls - losses:.0f} of {pulls:.0f}"
        return f"{self.shown(losses / pulls)} ({pulls:.0f})"
