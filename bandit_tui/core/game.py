"""A game as it stands: its settings, its machines and its rounds, kept as columns."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import regret
from bandit_tui.core.arrays import Floats, Ints, Words
from bandit_tui.core.bounds import GUARANTEED
from bandit_tui.core.machines import Machine, means_of
from bandit_tui.core.observed import Observed, running_tally, tally
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.regret import Result, Score, result_of
from bandit_tui.core.settings import Settings
from bandit_tui.core.solo import paid

Show: TypeAlias = Literal["blind", "open", "all"]
SHOW_LEVELS: tuple[Show, ...] = get_args(Show)  # from least to most revealing

Side: TypeAlias = Literal["you", "rival"]
SIDES: tuple[Side, ...] = get_args(Side)

# Who made a pull. Any other value is the spec of an autopilot.
HUMAN, FINISH, SCRIPT = "human", "finish", "script"

_STRETCH = 2_000


def by_autopilot(by: str) -> bool:
    return by not in (HUMAN, FINISH, SCRIPT)


class Game(msgspec.Struct, frozen=True, eq=False, dict=True):
    settings: Settings
    machines: tuple[Machine, ...]
    losses: Floats  # (played, arms)
    pulls: dict[Side, Ints]  # machines count from 0
    ms: Ints
    show: Words
    by: Words

    @property
    def played(self) -> int:
        return len(self.losses)

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds

    @cached_property
    def means(self) -> Floats:
        return means_of(self.machines)

    @property
    def gaps(self) -> Floats:
        return regret.gaps(self.means)

    def prefix(self, t: int) -> "Game":
        """The game as it stood after t rounds."""
        pulls = {side: column[:t] for side, column in self.pulls.items()}
        return replace(self, losses=self.losses[:t], pulls=pulls, ms=self.ms[:t], show=self.show[:t], by=self.by[:t])

    def policy(self, side: Side) -> Policy:
        """Whose index a side's table shows: the rival's own, and UCB's on your pulls."""
        return self.settings.policy("ucb" if side == "you" else self.settings.rival)

    @property
    def guaranteed_policy(self) -> Policy:
        """The one whose guarantee is of interest: the rival if it has one, else UCB."""
        rival = self.policy("rival")
        return rival if rival.name in GUARANTEED else self.policy("you")

    def paid(self, side: Side) -> Floats:
        return paid(self.losses, self.pulls[side])

    def observed(self, side: Side) -> Observed:
        """What a side knows before the coming round."""
        counts, sums = tally(self.pulls[side], self.paid(side), self.settings.arms)
        return self.settings.observed(counts, sums, self.played)

    def history(self, side: Side, after: bool = False) -> Iterator[tuple[slice, Observed]]:
        """What a side knew before (or after) each round, a row per round, in stretches of rounds."""
        counts = sums = np.zeros(self.settings.arms)
        rows = slice(1, None) if after else slice(-1)
        for start in range(0, self.played, _STRETCH):
            rounds = slice(start, min(start + _STRETCH, self.played))
            all_counts, all_sums = running_tally(self.pulls[side][rounds], self.losses[rounds], counts, sums)
            yield rounds, self.settings.observed(all_counts[rows], all_sums[rows], start + after)
            counts, sums = all_counts[-1], all_sums[-1]

    def loss_curve(self, side: Side) -> Floats:
        """Total loss after 0, 1, … rounds."""
        return _running_total(self.paid(side))

    def regret_curve(self, side: Side) -> Floats:
        return regret.regret(self.loss_curve(side), np.arange(self.played + 1), self.means.min())

    def pseudo_regret_curve(self, side: Side) -> Floats:
        return _running_total(self.gaps[self.pulls[side]])

    def total_loss(self, side: Side) -> float:
        return float(self.loss_curve(side)[-1])

    @property
    def result(self) -> Result:
        """Yours, as things stand."""
        return result_of(self.total_loss("you"), self.total_loss("rival"))

    def score(self, side: Side) -> Score:
        total = self.total_loss(side)
        return Score(
            total_loss=total,
            regret=float(regret.regret(total, self.played, self.means.min())),
            pseudo_regret=float(regret.pseudo_regret(self.observed(side).counts[0], self.gaps)),
        )


def _running_total(steps: Floats) -> Floats:
    return np.concatenate([[0.0], steps]).cumsum()
