"""A game as it stands: its settings, its machines and its rounds, kept as columns."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import regret
from bandit_tui.core.arrays import Floats, Ints, Strings
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.machines.machine import Machine, means_of
from bandit_tui.core.observed import Observed, Opening, Tally, paid, running_total
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.regret import Result, Score, result_of
from bandit_tui.core.settings import Settings

Show: TypeAlias = Literal["blind", "open", "all"]
SHOW_LEVELS: tuple[Show, ...] = get_args(Show)  # from least to most revealing

Side: TypeAlias = Literal["you", "rival"]
SIDES: tuple[Side, ...] = get_args(Side)

# Who made a pull. Any other value is the spec of an autopilot.
HUMAN = "human"
FINISH = "finish"
SCRIPT = "script"

_ROUNDS_AT_ONCE = 2_000


def by_autopilot(by: str) -> bool:
    return by not in (HUMAN, FINISH, SCRIPT)


class Game(msgspec.Struct, frozen=True, eq=False, dict=True):
    settings: Settings
    machines: tuple[Machine, ...]
    losses: Floats  # (played, arms)
    pulls: dict[Side, Ints]  # machines count from 0
    ms: Ints
    show: Strings
    by: Strings

    @property
    def played(self) -> int:
        return len(self.losses)

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds

    @property
    def watched(self) -> bool:
        """Whether an autopilot has made every pull."""
        return self.played > 0 and by_autopilot(self.by[0]) and all(by_autopilot(by) for by in set(self.by))

    @cached_property
    def means(self) -> Floats:
        return means_of(self.machines)

    @cached_property
    def opening(self) -> Opening | None:
        return deal_opening(self.settings, self.machines)

    @property
    def move_rows(self) -> Ints:
        """The first row of each move that has been played."""
        starts = self.settings.move_starts
        return np.array(starts[: bisect_left(starts, self.played)], np.int64)

    @property
    def gaps(self) -> Floats:
        return regret.gaps(self.means)

    def prefix(self, t: int) -> "Game":
        """Return the game as it stood after t rounds."""
        pulls = {side: column[:t] for side, column in self.pulls.items()}
        return replace(self, losses=self.losses[:t], pulls=pulls, ms=self.ms[:t], show=self.show[:t], by=self.by[:t])

    def policy(self, side: Side) -> BuiltinPolicy:
        """Return the policy whose index a side's table shows: the rival's own, or UCB for your pulls."""
        if side == "you":
            return self.settings.ucb
        return self.settings.rival_policy

    def paid(self, side: Side) -> Floats:
        return paid(self.losses, self.pulls[side])

    def tally(self, side: Side) -> Tally:
        return Tally.of(self.pulls[side], self.paid(side), self.settings.arms)

    def observed(self, side: Side) -> Observed:
        """Return what a side knows before the coming round."""
        return self.settings.observed(self.tally(side), self.played, self.opening)

    def before_each_round(self, side: Side) -> Iterator[tuple[slice, Observed]]:
        """Yield stretches of rounds, each with what the side knew before every one of its rounds."""
        for rounds, tallies in self._running_tallies(side):
            yield rounds, self.settings.observed(tallies[:-1], rounds.start, self.opening)

    def after_each_round(self, side: Side) -> Iterator[tuple[slice, Observed]]:
        for rounds, tallies in self._running_tallies(side):
            yield rounds, self.settings.observed(tallies[1:], rounds.start + 1, self.opening)

    def _running_tallies(self, side: Side) -> Iterator[tuple[slice, Tally]]:
        tally = Tally.empty(self.settings.arms)
        for start in range(0, self.played, _ROUNDS_AT_ONCE):
            rounds = slice(start, min(start + _ROUNDS_AT_ONCE, self.played))
            tallies = tally.running(self.pulls[side][rounds], self.losses[rounds])
            yield rounds, tallies
            tally = tallies[-1]

    def loss_curve(self, side: Side) -> Floats:
        """Return a side's total loss after 0, 1, … rounds."""
        return running_total(self.paid(side))

    def regret_curve(self, side: Side) -> Floats:
        return regret.regret(self.loss_curve(side), np.arange(self.played + 1), self.means.min())

    def pseudo_regret_curve(self, side: Side) -> Floats:
        return running_total(self.gaps[self.pulls[side]])

    def total_loss(self, side: Side) -> float:
        return float(self.loss_curve(side)[-1])

    @property
    def result(self) -> Result:
        """Whether you have won, tied or lost, going by the rounds played so far."""
        return result_of(self.total_loss("you"), self.total_loss("rival"))

    def score(self, side: Side) -> Score:
        return score_of(self.pulls[side], self.losses, self.means)


def score_of(pulls: Ints, losses: Floats, means: Floats) -> Score:
    """Return the total loss and both regrets of a player who made these pulls."""
    costs = paid(losses, pulls)
    total = float(running_total(costs)[-1])
    counts = Tally.of(pulls, costs, len(means)).counts
    return Score(
        total_loss=total,
        regret=float(regret.regret(total, len(pulls), means.min())),
        pseudo_regret=float(regret.pseudo_regret(counts, regret.gaps(means))),
    )
