"""The referee's side of the games: it deals them, tells the player its own outcomes, and keeps the score."""

import hashlib
from collections.abc import Callable
from typing import IO

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.observed import Opening
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs.own_policies import Games
from bandit_tui.core.runs.runner import seeds_from
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.user_policy import PolicyFault
from bandit_tui.features.marking.model.likeness.moves import PlayedGame
from bandit_tui.features.marking.referee import wire
from bandit_tui.features.marking.referee.wire import Message

_DECIMALS_HEARD = 6  # all the digits of a uniform machine's loss would give the seed away
_GAMES_BETWEEN_LOOKS = 25
_MOST_DOUBTS = 10


class Performance(msgspec.Struct, eq=False):
    """How an entry played. The games and their regrets are the referee's own, and the rest is the entry's word."""

    regrets: list[float] = []  # the pseudo-regret of each game
    games: list[PlayedGame] = []  # if they were to be kept
    error: BanditError | None = None  # that cut the games short
    policy: str = ""
    doubts: list[str] = []  # reasons why bad play may not be its author's fault
    hears_rewards: bool = False

    @property
    def is_at_fault(self) -> bool:
        """Whether it broke off by an error of its own, beyond doubt."""
        return isinstance(self.error, PolicyFault) and not self.doubts


class RemotePlayer:
    """Stands for a policy that runs in another process, and believes nothing of it but its choice of machine."""

    def __init__(self, to_player: IO[bytes], from_player: IO[bytes], arms: int, played: Performance) -> None:
        self._to_player = to_player
        self._from_player = from_player
        self._arms = arms
        self._played = played
        self._heard: list[float] = []
        self._told = 0

    def send(self, content: bytes) -> None:
        self._to_player.write(content)
        self._to_player.flush()

    def expect(self, wanted: Message) -> int:
        """Return the number of the next message, which must be of this kind. Doubts may come before a name."""
        kind, number = wire.read_message(self._from_player)
        if kind == wanted:
            return number
        if kind in (Message.FAILED, Message.UNDECIDED):
            error = PolicyFault if kind == Message.FAILED else BanditError
            raise error(wire.read_text(self._from_player, number))
        if (kind, wanted) != (Message.DOUBT, Message.NAME) or len(self._played.doubts) > _MOST_DOUBTS:
            raise wire.BrokenWire
        self._played.doubts.append(wire.read_text(self._from_player, number))
        return self.expect(wanted)

    def wait_until_ready(self) -> None:
        self._played.policy = wire.read_text(self._from_player, self.expect(Message.NAME))[: limits.MAX_NAME]

    def begin_game(self, seed: int, opening: Opening | None) -> None:
        on_record = opening.losses if opening and opening.tally.counts.any() else ()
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
        self._played.hears_rewards = bool(self.expect(Message.GAME_OVER))
        return np.array(self._heard)

    def _tell_the_last_move(self) -> None:
        if self._told < len(self._heard):
            self.send(wire.losses_bytes(self._heard[self._told :]))
            self._told = len(self._heard)


class Contest(msgspec.Struct, frozen=True):
    """The games that every entry plays: the first `runs` of them, and more until its regrets are `enough`."""

    settings: Settings
    games: Games
    runs: int
    keeps_games: bool = False
    enough: Callable[[list[float]], bool] = bool

    @classmethod
    def of(cls, settings: Settings, runs: int, most_runs: int | None = None) -> "Contest":
        """Listed machines are shuffled for each game, or the place of the best could be learnt or guessed."""
        settings = replace(settings, shuffle=settings.listed is not None)
        seeds = seeds_from(settings.seed, runs if most_runs is None else max(runs, most_runs))
        return cls(settings, Games(settings, seeds), runs)

    @property
    def practice(self) -> Settings:
        """A game of the same size that tells nothing of these."""
        settings = self.settings
        family = Bernoulli if settings.kind == "bernoulli" else Gaussian
        options = Options(seed=0, arms=settings.arms, rounds=settings.rounds, family=family.family_name())
        return make_settings(options, limits.SIMULATION)

    def referee(self, player: RemotePlayer, played: Performance, restart_the_time: Callable[[], None]) -> None:
        """Play the games into `played`. Loading has a time limit of its own, and so has every stretch of `runs`."""
        restart_the_time()
        player.wait_until_ready()
        for run in range(len(self.games.seeds)):
            if run >= self.runs and (run - self.runs) % _GAMES_BETWEEN_LOOKS == 0 and self.enough(played.regrets):
                break
            if run % self.runs == 0:
                restart_the_time()
            game = self._play(player, run)
            played.regrets.append(self.games.pseudo_regret(run, game.pulls))
            if self.keeps_games:
                played.games.append(game)
        player.send(wire.number_bytes(wire.NO_MORE_GAMES))

    def _play(self, player: RemotePlayer, run: int) -> PlayedGame:
        settings = self.games.settings_of(run)
        opening = deal_opening(settings)
        if opening:
            opening = Opening(tuple(losses.round(_DECIMALS_HEARD) for losses in opening.losses))
        player.begin_game(_policys_seed(settings.seed), opening)
        pulls = self.games.play(player, run, settings.rounds)
        return PlayedGame(settings, np.array(pulls, np.int64), player.end_game(), opening)


def _policys_seed(seed: int) -> int:
    """Return the seed of a policy's own random numbers, from which the game's seed cannot be worked out."""
    return int.from_bytes(hashlib.sha256(f"policy {seed}".encode()).digest()[:6])
