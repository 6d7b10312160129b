"""Every game begins from nothing: the code is loaded anew, and the generators are seeded for that game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.array_function import FunctionPlayer
from bandit_tui.core.user_code.generators import Stage, generators_put_back, seed_generators
from bandit_tui.core.user_code.plain_class import ClassPlayer
from bandit_tui.core.user_code.user_policy import PolicyCode, UserPolicy

UserPlayer: TypeAlias = ClassPlayer | FunctionPlayer


@contextmanager
def fresh_code(policy: UserPolicy, seed: int, quiet: bool = False) -> Iterator[PolicyCode]:
    """Load the policy anew, and seed the global random generators for the game with this seed."""
    with generators_put_back():
        seed_generators(seed, Stage.LOADING)
        with policy.loaded(quiet) as code:
            seed_generators(seed, Stage.PLAYING)  # or a seed(42) at the top of the file would make all games alike
            yield code


@contextmanager
def fresh_player(policy: UserPolicy, settings: Settings, quiet: bool = False) -> Iterator[UserPlayer]:
    """Give a new player of the policy for the game with the settings' seed."""
    with fresh_code(policy, settings.seed, quiet) as code:
        if policy.is_class:
            yield ClassPlayer(policy, code, settings)
        else:
            yield FunctionPlayer(policy, code, settings)
