"""How each policy's games are played: in batches, or one at a time."""

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.runs.batch_check import BatchIsWrong
from bandit_tui.core.runs.findings import NotForBatches, NotRepeatable, SharedStream, SlowClass, Tell
from bandit_tui.core.runs.one_at_a_time import try_out
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.user_policy import UserPolicy

_WORTH_TELLING = 10  # seconds


class Method(msgspec.Struct, frozen=True):
    """A policy, and whether its games are played one at a time or in batches."""
    policy: Policy
    one_at_a_time: bool = False


class Methods(msgspec.Struct, frozen=True):
    """Chooses how each policy of a simulation is played, and tells what it finds out on the way."""

    settings: Settings
    seeds: range
    most_workers: int
    tell: Tell

    def first_choice(self, policy: Policy) -> Method:
        if not isinstance(policy, UserPolicy) or not policy.is_class:
            return Method(policy)
        seconds = self._try_out(policy)
        if seconds > _WORTH_TELLING:
            self.tell(SlowClass(policy, seconds))
        return Method(policy, one_at_a_time=True)

    def instead_of_batches(self, policy: Policy, wrong: BatchIsWrong) -> Method:
        assert isinstance(policy, UserPolicy)
        seconds = self._try_out(policy)
        self.tell(NotForBatches(policy, wrong.cause, wrong.failure, seconds))
        return Method(policy, one_at_a_time=True)

    def _try_out(self, policy: UserPolicy) -> float:
        """Try the policy out, tell what is found, and return the seconds that all its games should take."""
        trial = try_out(policy, self.settings, self.seeds)
        if not trial.is_repeatable:
            if not policy.is_loaded_anew and not trial.has_unseeded_generator:
                raise BanditError(
                    f"{policy.spec} played the same seed in two ways, so its games may depend on each other. "
                    "Keep all state in the object of a class, and draw from random or numpy.random"
                )
            self.tell(NotRepeatable(policy))
        if trial.shares_a_stream:
            self.tell(SharedStream(policy))
        return trial.seconds_per_game * len(self.seeds) / self.most_workers
