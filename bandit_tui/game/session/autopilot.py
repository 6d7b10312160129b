"""Asks the autopilot for its next pull. A person's own policy plays in another process, where a hang does no harm."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.user_code.user_policy import UserPolicy
from bandit_tui.game.session.live_game import LiveGame

if TYPE_CHECKING:
    from bandit_tui.core.user_code.child import Child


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

        from bandit_tui.core.user_code.child import Child, Ended  # most games start no process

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
