"""A policy's parameters, and the two that the game sets for all of them."""

from collections.abc import Callable

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.observed import Rules

AS_LOSS = "-loss"
AS_REWARD = "-reward"


class Parameter(msgspec.Struct, frozen=True):
    name: str
    symbol: str
    check: Callable[[str, float], None]  # one of those in `limits`
    default: Callable[[Rules], float]
    other_names: tuple[str, ...] = ()  # that people may type, besides its name and its symbol
    is_a_loss: bool = False  # then NAME-loss sets it too, and NAME-reward sets it as a reward

    @property
    def keys(self) -> tuple[str, ...]:
        """The names under which a spec can set this parameter."""
        if self.is_a_loss:
            return self.name, self.name + AS_LOSS, self.name + AS_REWARD
        return (self.name,)


ALPHA = Parameter("alpha", "α", limits.check_positive, lambda rules: rules.alpha)
SIGMA = Parameter("sigma", "σ", limits.check_positive, lambda rules: rules.sigma)
