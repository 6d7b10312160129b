"""Asks the autopilot for its next pull. A person's own policy plays in another process, where a hang does no harm."""

from collections.abc import Callable
from functools import partial

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.user_code.user_policy import UserPolicy
from bandit_tui.game.session.live_game import LiveGame


class Adviser:
    def __init__(self) -> None:
        self._own: OwnAutopilot | None = None

    def next_pull(self, policy: Policy, live: LiveGame) -> int | None:
        """Return the policy's pull, or None while a person's own policy is still thinking.

        Such a policy starts afresh after someone else's pull, or after a failure.
        """
        if not isinstance(policy, UserPolicy):
            return live.advice(policy)

        if self._own is None or self._own.played != live.played:
            self.close()
            self._own = OwnAutopilot(policy, live.game)
        try:
            return self._own.next_pull()
        except BanditError:
            self.close()
            raise

    def close(self) -> None:
        if self._own:
            self._own.close()
            self._own = None


class OwnAutopilot:
    """A person's own policy, playing ahead in another process. Its pulls hold until someone else makes one."""

    def __init__(self, policy: UserPolicy, game: Game) -> None:

        from bandit_tui.core.user_code.child import Child  # most games start no process

        self._policy = policy
        self._settings = game.settings
        self.played = game.played
        self._child = Child(partial(_play_ahead, policy, game))

    def next_pull(self) -> int | None:
        """Return the policy's next pull, or None while it is still thinking."""

        from bandit_tui.core.user_code.child import Ended

        match self._child.next_message():
            case int(machine):
                self.played = self._settings.rounds_of_move(self.played).stop
                return machine
            case str(failure):
                raise BanditError(failure)
            case Ended():
                raise self._policy.failure(
                    f"seed {self._settings.seed}", self.played + 1, "it ended its own process, or crashed Python"
                )
        return None

    def close(self) -> None:
        self._child.close()


def _play_ahead(policy: UserPolicy, game: Game, send: Callable[[object], None]) -> None:
    try:
        for machine in LiveGame(game.settings, game).played_by(policy):
            send(machine)
    except BanditError as error:
        send(str(error))
