"""What the simulator finds out about someone's policy, and tells as soon as it knows."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TypeAlias

import msgspec

from bandit_tui.core.user_code.user_policy import UserPolicy


class Cause(Enum):
    """Why an array function cannot play its games in a batch."""

    MIXES_GAMES = auto()
    SHARES_STATE = auto()
    GLOBAL_GENERATOR = auto()
    FAILS = auto()


class NotForBatches(msgspec.Struct, frozen=True):
    policy: UserPolicy
    cause: Cause
    failure: str  # how it failed in the batch, if it did
    seconds: float  # an estimate for all its games, one at a time


class SlowClass(msgspec.Struct, frozen=True):
    policy: UserPolicy
    seconds: float


class NotRepeatable(msgspec.Struct, frozen=True):
    policy: UserPolicy


class SharedStream(msgspec.Struct, frozen=True):
    """The policy seeds a generator itself, so every game gets the same random numbers."""

    policy: UserPolicy


Finding: TypeAlias = NotForBatches | SlowClass | NotRepeatable | SharedStream
Tell: TypeAlias = Callable[[Finding], None]


def tell_no_one(_finding: Finding) -> None:
    """Ignore a finding. This suits built-in policies, about which there is nothing to find."""
