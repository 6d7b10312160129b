"""Someone's own policy: a plain class or an array function, and where a fresh copy of it comes from."""

import functools
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any, ClassVar, Literal, TypeAlias

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Rules
from bandit_tui.core.policies.policy import SIGMA, Policy

PolicyCode: TypeAlias = Callable[..., Any]  # the class or the function

CHOSEN = "policy"  # the name by which a file says what is to be played
FAILURES = (Exception, SystemExit)  # all that someone's code may raise, but for Ctrl+C

_LONGEST_MESSAGE = 240


class Interface(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a course calls the two methods of a class."""

    select: str = "select"
    update: str = "update"
    hears: Literal["loss", "reward"] | None = None  # None leaves it to the name of update's parameter


USUAL_INTERFACE = Interface()


class PolicyFault(BanditError):
    """The policy's own code went wrong in a game, in a way that would be wrong on any computer."""


class UserPolicy(Policy, msgspec.Struct, frozen=True):
    """A user's own policy. It has no `formula`: a player from `fresh_player` makes its pulls."""

    can_be_quiet: ClassVar[bool] = False  # whether `loaded` can drop what it prints

    spec: str
    title: str
    is_class: bool
    interface: Interface

    def loaded(self, quiet: bool = False) -> AbstractContextManager[PolicyCode]:
        """Give the class or function, to be called only inside the block. `quiet` drops what it prints."""
        raise NotImplementedError

    def with_arguments(self, listed: str) -> "UserPolicy":
        """Return the policy with more of its parameters set, from a text such as `q0=5,step=0.1`."""
        raise NotImplementedError

    def read_from_the_game(self, rules: Rules) -> set[str]:
        return set() if self.is_class else {SIGMA.name}  # an array function is told it

    def describe(self, error: BaseException) -> str:
        return describe_failure(error)

    def failure(self, game: str, t: int, cause: str, is_a_fault: bool = False) -> BanditError:
        kind = PolicyFault if is_a_fault else BanditError
        return kind(f"{self.spec} failed in round {t} of {game}: {cause}")


def unwrapped(code: object) -> object:
    """Return the class or function that the code is, or wraps in `functools.partial`."""
    return unwrapped(code.func) if isinstance(code, functools.partial) else code


def class_of(code: object) -> type | None:
    """Return the class that the code is or wraps, or None for a function."""
    inner = unwrapped(code)
    return inner if isinstance(inner, type) else None


def missing_methods(code: object, interface: Interface = USUAL_INTERFACE) -> list[str]:
    return [name for name in (interface.select, interface.update) if not callable(getattr(code, name, None))]


def check_code(code: object, name: str, interface: Interface = USUAL_INTERFACE) -> None:
    if plain_class := class_of(code):
        if missing := missing_methods(plain_class, interface):
            raise BanditError(
                f"{name} has no method {' or '.join(missing)}. A class needs {interface.select}() and "
                f"{interface.update}(arm, loss), or an adapter that has them"
            )
    elif not callable(code):
        if not missing_methods(code):
            raise BanditError(f"give the class {type(code).__name__} itself, so that each game can have a new object")
        raise BanditError(f"a policy is a name, a class or a function, not {type(code).__name__}")


def may_be_the_computers(error: BaseException | None) -> bool:
    """Tell whether the same code may have run well for its author, with other files, rights, magics or libraries."""
    if isinstance(error, AttributeError):  # as for np.Inf and array.ptp(), which NumPy 2 has dropped
        return isinstance(error.obj, ModuleType) or type(error.obj).__module__.startswith(("numpy", "scipy", "pandas"))
    return type(error) is NameError or isinstance(error, ImportError | OSError | EOFError | MemoryError)


def describe_failure(error: BaseException) -> str:
    """Describe an exception in a few words."""
    if isinstance(error, SystemExit):
        return "SystemExit: it called exit()"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "it called input(), but no one is there to type"
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    message = textwrap.shorten(str(error)[: 2 * _LONGEST_MESSAGE], _LONGEST_MESSAGE, placeholder="…")
    if not message:
        return type(error).__name__
    return f"{type(error).__name__}: {message}"
