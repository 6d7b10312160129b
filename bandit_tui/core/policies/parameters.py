"""A policy's parameters, and the two that the game sets for all of them."""

from collections.abc import Callable

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.observed import Rules


class Parameter(msgspec.Struct, frozen=True):
    name: str
    symbol: str
    check: Callable[[str, float], None]  # one of those in `limits`
    default: Callable[[Rules], float]
    other_names: tuple[str, ...] = ()  # that people may type, besides its name and its symbol


ALPHA = Parameter("alpha", "α", limits.check_positive, lambda rules: rules.alpha)
SIGMA = Parameter("sigma", "σ", limits.check_positive, lambda rules: rules.sigma)
