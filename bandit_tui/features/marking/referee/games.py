"""The referee's side of the games: it deals them, tells the player its own outcomes, and keeps the score."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import IO

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.observed import Opening
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.one_at_a_time import Games
from bandit_tui.core.runs.runner import seeds_from
from bandit_tui.core.settings import Settings
from bandit_tui.features.marking.model.likeness.positions import PlayedGame
from bandit_tui.features.marking.referee import wire
from bandit_tui.features.marking.referee.wire import Message

_DECIMALS_HEARD = 6  # all the digits of a uniform machine's loss would give the seed away


class Contest(msgspec.Struct, frozen=True, dict=True):
    """The games that every entry plays."""

    settings: Settings
    seeds: range

    @classmethod
    def of(cls, settings: Settings, runs: int) -> "Contest":
        """Listed machines are shuffled for each game, or the place of the best could be learnt or guessed."""
        return cls(replace(settings, shuffle=settings.listed is not None), seeds_from(settings.seed, runs))

    @cached_property
    def games(self) -> Games:
        return Games(self.settings, self.seeds)

    @property
    def practice(self) -> Settings:
        """A game of the same size that tells nothing of these."""
        settings = self.settings
        family = Bernoulli if settings.kind == "bernoulli" else Gaussian
        return make_settings(Options(seed=0, arms=settings.arms, rounds=settings.rounds, family=family.family_name()))


class RemotePlayer:
    """Stands for a policy that runs in another process, and believes nothing of it but its choice of machine."""

    def __init__(self, to_player: IO[bytes], from_player: IO[bytes], arms: int) -> None:
        self.hears_rewards = False
        self._to_player = to_player
        self._from_player = from_player
        self._arms = arms
        self._heard: list[float] = []
        self._told = 0

    def send(self, content: bytes) -> None:
        self._to_player.write(content)
        self._to_player.flush()

    def expect(self, wanted: Message) -> int:
        """Return the number of the next message, which must be of this kind. A failure is raised."""
        kind, number = wire.read_message(self._from_player)
        if kind == Message.FAILED:
            raise BanditError(wire.read_text(self._from_player, number))
        if kind != wanted:
            raise wire.BrokenWire
        return number

    def expect_text(self, wanted: Message) -> str:
        return wire.read_text(self._from_player, self.expect(wanted))

    def begin_game(self, seed: int, opening: Opening | None) -> None:
        on_record = opening.losses if opening else ()
        self.send(wire.number_bytes(seed) + b"".join(wire.losses_bytes(losses.tolist()) for losses in on_record))
        self._heard = []
        self._told = 0

    def select(self) -> int:
        self._tell_the_last_move()
        machine = self.expect(Message.PULL)
        if machine >= self._arms:
            raise wire.BrokenWire
        return machine

    def update(self, machine: int, loss: float) -> None:
        self._heard.append(round(loss, _DECIMALS_HEARD))

    def end_game(self) -> Floats:
        """Return the losses that the player heard."""
        self._tell_the_last_move()
        self.hears_rewards = bool(self.expect(Message.GAME_OVER))
        return np.array(self._heard)

    def _tell_the_last_move(self) -> None:
        if self._told < len(self._heard):
            self.send(wire.losses_bytes(self._heard[self._told :]))
            self._told = len(self._heard)


def play_games(player: RemotePlayer, contest: Contest) -> Iterator[PlayedGame]:
    for run, seed in enumerate(contest.seeds):
        settings = contest.games.settings_of(run)
        opening = deal_opening(settings)
        if opening:
            opening = Opening(tuple(losses.round(_DECIMALS_HEARD) for losses in opening.losses))
        player.begin_game(_policys_seed(seed), opening)
        pulls = contest.games.play(player, run, settings.rounds)
        yield PlayedGame(settings, np.array(pulls, np.int64), player.end_game(), opening)


def _policys_seed(seed: int) -> int:
    """Return the seed of a policy's own random numbers, from which the game's seed cannot be worked out."""
    return int.from_bytes(hashlib.sha256(f"policy {seed}".encode()).digest()[:6])
