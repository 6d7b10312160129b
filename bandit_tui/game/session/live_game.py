"""A game with no screen or file: how it begins, grows by a round at constant cost, and is played by a policy."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core.arrays import Ints
from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import HUMAN, SCRIPT, SIDES, Game, Show
from bandit_tui.core.options import random_seed
from bandit_tui.core.policies.policy import BuiltinPolicy, Policy
from bandit_tui.core.rated import RATED_FORMAT
from bandit_tui.core.rollout import rollout, rollout_stretches
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.core.user_code.user_policy import UserPolicy
from bandit_tui.storage.session import FORMAT, Aids, GameSet, Header, Retry, Session, new_header

if TYPE_CHECKING:
    from bandit_tui.core.user_code.processes import Child


def next_table(left: Session) -> Session:
    """Return a set at the start of the table after this finished one."""
    header = left.header.of_next_table()
    earlier = (*left.earlier, Session(left.header, left.game))
    return Session(header, _unplayed(header.settings).prefix(0), earlier=earlier)


class LiveGame:
    def __init__(self, settings: Settings, past: Game | None = None, rival_pulls: Ints | None = None) -> None:
        """Deal a game, and go on after the rounds of `past`, if any. Give all the `rival_pulls` if they are known."""
        self.settings = settings
        self.played = 0
        self._whole = _unplayed(settings)
        if past is not None:
            self._copy(past)
        self._tally = self.game.tally("you")
        self._rival_pulls: Iterator[int] = itertools.chain.from_iterable(
            self.rival_path() if rival_pulls is None else [rival_pulls[self.played :]]
        )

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

    def work_the_rival_out(self) -> None:
        """Find all the rival's coming pulls now, so that no big stake has to wait for them."""
        self._rival_pulls = iter(list(self._rival_pulls))

    def advice(self, policy: Policy) -> int:
        """Return the machine that `policy` would pull in the player's place."""
        return int(policy.choose(self.settings.observed(self._tally, self.played, self._whole.opening))[0])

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

    def move(self, machine: int, by: str = HUMAN, show: Show = "open", ms: int = 0) -> None:
        """Pull a machine for the whole of the coming move, which is one round unless the game has stakes."""
        if self.finished and self.settings.stakes:
            raise BanditError(f"there are more pulls than the game's {counted(len(self.settings.stakes), 'move')}")
        self.pull(machine, by, show, ms)
        self.complete_move()

    def complete_move(self) -> None:
        """Play the rest of a move that is under way."""
        row = self.played - 1
        if self.settings.stakes and row >= 0:
            whole = self._whole
            for _ in range(self.played, self.settings.rounds_of_move(row).stop):
                self.pull(whole.pulls["you"][row], whole.by[row], whole.show[row])

    def play_out(self, policy: Policy, show: Show = "open") -> None:
        if isinstance(policy, UserPolicy):
            list(self.played_by(policy, show))
        elif isinstance(policy, BuiltinPolicy) and not self.settings.stakes:
            self._play_out_at_once(policy, show)
        while not self.finished:
            self.move(self.advice(policy), policy.spec, show)

    def _play_out_at_once(self, policy: BuiltinPolicy, show: Show) -> None:
        whole = self._whole
        rest = slice(self.played, None)
        whole.pulls["you"][rest] = rollout(policy, self.settings, whole.losses, self.game.pulls["you"])
        whole.pulls["rival"][rest] = list(self._rival_pulls)
        whole.show[rest] = show
        whole.by[rest] = policy.spec
        self.played = self.settings.rounds
        self._tally = self.game.tally("you")

    def played_by(self, policy: UserPolicy, show: Show = "open") -> Iterator[int]:
        """Play the rest of the game, and yield each move's machine. The policy first hears the rounds so far."""
        from bandit_tui.core.user_code.players import Briefing, fresh_player  # most games need none of this

        with fresh_player(policy, Briefing.of(self.settings)) as player:
            for row in self.game.move_rows.tolist():
                player.skip_choice()
                self._tell(player.update, row)
            while not self.finished:
                row = self.played
                machine = player.select()
                self.move(machine, policy.spec, show)
                yield machine
                self._tell(player.update, row)

    def _tell(self, update: Callable[[int, float], None], row: int) -> None:
        """Report every pull of the move that begins at this row."""
        machine = self._whole.pulls["you"].item(row)
        for each in self.settings.rounds_of_move(row):
            update(machine, self._whole.losses.item(each, machine))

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


def policy_for(settings: Settings, policy: Policy) -> Policy:
    """Return the policy set up for another game, whose rules may give its parameters other defaults."""
    return policy if isinstance(policy, UserPolicy) else settings.player_policy(policy.spec)


class NewGame(msgspec.Struct, frozen=True):
    settings: Settings
    show: Show = "open"
    aids: Aids = Aids()
    autopilot: Policy | None = None  # None for UCB
    rated: bool = False
    daily: date | None = None
    set: GameSet | None = None  # of which this is the first table
    retry_of: Retry | None = None

    def shown_as(self, show: Show | None) -> "NewGame":
        """Return the game with this `--show` level, if one is given, on every table."""
        if show is None:
            return self
        if self.set is None:
            return replace(self, show=show)
        tables = tuple(replace(table, show=show) for table in self.set.tables)
        return replace(
            self, show=show, set=replace(self.set, tables=tables, options=(*self.set.options, "--show", show))
        )

    def header(self, game: Game, player: str) -> Header:
        """Return the header with which this game, once dealt, is stored."""
        header = new_header(game, player, self.show, self.aids, self.retry_of)
        if self.set:
            header = replace(header, format=FORMAT, table=1, set=self.set)
        if self.rated:
            header = replace(header, rated=True, rated_format=RATED_FORMAT, daily=self.daily or UNSET)
        return header

    def dealt_again(self) -> "NewGame":
        return replace(self, settings=replace(self.settings, seed=random_seed()))


def play_through(new_game: NewGame, player: str, pulls: Iterable[int]) -> Iterator[Session]:
    """Play a game or a set with no screen: by these pulls, from 0, or else by its autopilot.

    The session is yielded as each table is left, also if the autopilot fails there.
    """
    live = LiveGame(new_game.settings)
    session = Session(new_game.header(live.game, player), live.game)
    waiting = deque(pulls)
    while True:
        header = session.header
        while waiting and (header.is_last_table or not live.finished):
            live.move(waiting.popleft(), SCRIPT, header.show)
        try:
            if new_game.autopilot:
                live.play_out(policy_for(live.settings, new_game.autopilot), header.show)
        finally:
            session = replace(session, game=live.game)
            yield session
        if header.is_last_table or not live.finished:
            return
        session = next_table(session)
        live = LiveGame(session.header.settings)


class Adviser:
    def __init__(self) -> None:
        self._child: Child | None = None  # in which a person's own policy plays ahead
        self._played = 0  # the rounds after which its next pull belongs

    def next_pull(self, policy: Policy, live: LiveGame) -> int | None:
        """Return the policy's pull, or None while a person's own policy is still thinking.

        Such a policy starts afresh after someone else's pull, or after a failure.
        """
        if not isinstance(policy, UserPolicy):
            return live.advice(policy)

        from bandit_tui.core.user_code.processes import Child, Ended  # most games start no process

        if self._child is None or self._played != live.played:
            self.close()
            self._child = Child(partial(_play_ahead, policy, live.game))
            self._played = live.played
        match self._child.next_message():
            case int(machine):
                self._played = live.settings.rounds_of_move(live.played).stop
                return machine
            case str(failure):
                self.close()
                raise BanditError(failure)
            case Ended():
                self.close()
                cause = "it ended its own process, or crashed Python"
                raise policy.failure(f"seed {live.settings.seed}", live.played + 1, cause)
        return None

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _play_ahead(policy: UserPolicy, game: Game, send: Callable[[object], None]) -> None:
    try:
        for machine in LiveGame(game.settings, game).played_by(policy):
            send(machine)
    except BanditError as error:
        send(str(error))
