"""A game in progress, which grows by a round at constant cost."""

import itertools
from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import HUMAN, SIDES, Game, Show
from bandit_tui.core.observed import tally
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.core.solo import solo_pulls


class LiveGame:
    def __init__(self, settings: Settings, past: Game | None = None) -> None:
        """Deal a game, and go on after the rounds of `past`, if any."""
        machines, rounds = deal_machines(settings), settings.rounds
        self.settings = settings
        self.played = 0
        self._whole = Game(
            settings,
            machines,
            deal_losses(settings.seed, machines, rounds),
            pulls={side: np.zeros(rounds, np.int64) for side in SIDES},
            ms=np.zeros(rounds, np.int64),
            show=np.empty(rounds, object),
            by=np.empty(rounds, object),
        )
        if past is not None:
            self._copy(past)
        self._counts, self._sums = tally(self.game.pulls["you"], self.game.paid("you"), settings.arms)
        self._rival_pulls = itertools.chain.from_iterable(self.rival_path())

    @property
    def game(self) -> Game:
        """The rounds so far. Later pulls do not change it."""
        return self._whole.prefix(self.played)

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds

    def rival_path(self) -> Iterator[Ints]:
        """The rival's coming pulls, which do not depend on the player's."""
        return solo_pulls(self._whole.policy("rival"), self.settings, self._whole.losses, self.game.pulls["rival"])

    def advice(self, policy: Policy) -> int:
        """The machine that `policy` would pull in the player's place."""
        return int(policy.choose(self.settings.observed(self._counts, self._sums, self.played))[0])

    def pull(self, machine: int, by: str = HUMAN, show: Show = "open", ms: int = 0) -> None:
        whole, row = self._whole, self.played
        if self.finished:
            raise BanditError(f"there are more pulls than the game's {self.settings.rounds:,} rounds")
        if not 0 <= machine < self.settings.arms:
            raise BanditError(
                f"pull {row + 1} is machine {machine + 1}, but the machines are 1 to {self.settings.arms}"
            )
        whole.pulls["you"][row], whole.pulls["rival"][row] = machine, next(self._rival_pulls)
        whole.ms[row], whole.show[row], whole.by[row] = ms, show, by
        self._counts[machine] += 1
        self._sums[machine] += whole.losses[row, machine]
        self.played += 1

    def play_out(self, policy: Policy, show: Show = "open") -> None:
        while not self.finished:
            self.pull(self.advice(policy), policy.spec, show)

    def _copy(self, past: Game) -> None:
        self.played = past.played
        start = self.game  # its columns are views of the whole game's
        for side in SIDES:
            start.pulls[side][:] = past.pulls[side]
        start.ms[:], start.show[:], start.by[:] = past.ms, past.show, past.by
