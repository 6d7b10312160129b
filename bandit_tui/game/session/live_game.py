"""A game that grows by a round at constant cost."""

import itertools
from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.deal import deal_losses, deal_machines, rollout_stretches
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import HUMAN, SIDES, Game, Show
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.user_policy import UserPolicy


class LiveGame:
    def __init__(self, settings: Settings, past: Game | None = None) -> None:
        """Deal a game, and go on after the rounds of `past`, if any."""
        self.settings = settings
        self.played = 0
        self._whole = _unplayed(settings)
        if past is not None:
            self._copy(past)
        self._tally = self.game.tally("you")
        self._rival_pulls = itertools.chain.from_iterable(self.rival_path())

    @property
    def game(self) -> Game:
        """The rounds so far. Later pulls do not change it."""
        return self._whole.prefix(self.played)

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds

    def rival_path(self) -> Iterator[Ints]:
        """Yield the rival's coming pulls, which do not depend on the player's."""
        rival = self.settings.rival_policy
        return rollout_stretches(rival, self.settings, self._whole.losses, self.game.pulls["rival"])

    def advice(self, policy: Policy) -> int:
        """Return the machine that `policy` would pull in the player's place."""
        return int(policy.choose(self.settings.observed(self._tally, self.played))[0])

    def pull(self, machine: int, by: str = HUMAN, show: Show = "open", ms: int = 0) -> None:
        row = self.played
        arms = self.settings.arms
        if self.finished:
            raise BanditError(f"there are more pulls than the game's {self.settings.rounds:,} rounds")
        if not 0 <= machine < arms:
            raise BanditError(f"pull {row + 1} is machine {machine + 1}, but the machines are 1 to {arms}")
        whole = self._whole
        whole.pulls["you"][row] = machine
        whole.pulls["rival"][row] = next(self._rival_pulls)
        whole.ms[row] = ms
        whole.show[row] = show
        whole.by[row] = by
        self._tally.add(machine, whole.losses[row, machine])
        self.played += 1

    def play_out(self, policy: Policy, show: Show = "open") -> None:
        if isinstance(policy, UserPolicy):
            list(self.played_by(policy, show))
        while not self.finished:
            self.pull(self.advice(policy), policy.spec, show)

    def played_by(self, policy: UserPolicy, show: Show = "open") -> Iterator[int]:
        """Play the rest of the game, and yield each pull. The policy first hears the rounds so far."""
        from bandit_tui.core.user_code.players import fresh_player

        game = self.game
        with fresh_player(policy, self.settings) as player:
            for machine, loss in zip(game.pulls["you"].tolist(), game.paid("you").tolist(), strict=True):
                player.watch(machine, loss)
            while not self.finished:
                machine = player.select()
                self.pull(machine, policy.spec, show)
                yield machine
                player.update(machine, self._whole.losses.item(self.played - 1, machine))

    def _copy(self, past: Game) -> None:
        self.played = past.played
        start = self.game  # its columns are views of the whole game's
        for side in SIDES:
            start.pulls[side][:] = past.pulls[side]
        start.ms[:] = past.ms
        start.show[:] = past.show
        start.by[:] = past.by


def _unplayed(settings: Settings) -> Game:
    """Deal all the losses, with empty columns for everything else."""
    machines = deal_machines(settings)
    rounds = settings.rounds
    return Game(
        settings,
        machines,
        deal_losses(settings.seed, machines, rounds),
        pulls={side: np.zeros(rounds, np.int64) for side in SIDES},
        ms=np.zeros(rounds, np.int64),
        show=np.empty(rounds, object),
        by=np.empty(rounds, object),
    )
