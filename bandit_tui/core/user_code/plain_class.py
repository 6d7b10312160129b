"""One game of a class with `select` and `update`."""

import operator
from typing import Any

from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.policies.user_policy import FAILURES, PolicyCode, UserPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.signatures import call_with_counts, wants_rewards


class ClassPlayer:
    def __init__(self, policy: UserPolicy, code: PolicyCode, settings: Settings) -> None:
        self._policy = policy
        self._settings = settings
        self._t = 1
        self._reward_offset = settings.rules.reward_offset
        try:
            self.user_object = call_with_counts(code, settings.arms, settings.rounds)()
            self._wants_rewards = wants_rewards(self.user_object.update)
        except BanditError as error:
            raise BanditError(f"{policy.spec}: {error}") from None
        except FAILURES as error:
            where = f"{policy.spec} failed before round 1 of seed {settings.seed}"
            raise BanditError(f"{where}: {policy.describe(error)}") from error

    def select(self) -> int:
        try:
            answer = self.user_object.select()
        except FAILURES as error:
            raise self._failure(self._policy.describe(error)) from error
        machine = _whole_number(answer)
        if machine is None or not 0 <= machine < self._settings.arms:
            wanted = f"a machine is a whole number (an int) from 0 to {self._settings.arms - 1}"
            raise self._failure(f"select() returned {quoted(answer)}, but {wanted}")
        return machine

    def update(self, machine: int, loss: float) -> None:
        result = loss
        if self._wants_rewards:
            result = self._reward_offset - loss
        try:
            self.user_object.update(machine, result)
        except FAILURES as error:
            raise self._failure(self._policy.describe(error)) from error
        self._t += 1

    def watch(self, machine: int, loss: float) -> None:
        """A round that someone else played. Many classes count on a `select` before each `update`."""
        self.select()
        self.update(machine, loss)

    def _failure(self, cause: str) -> BanditError:
        return self._policy.failure(self._settings.seed, self._t, cause)


def _whole_number(answer: Any) -> int | None:
    if isinstance(answer, bool):
        return None
    try:
        return operator.index(answer)  # takes NumPy's integers, and refuses a float
    except TypeError:
        return None
