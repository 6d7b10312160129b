"""Finds the policy among all that a file defines."""

import inspect
from collections.abc import Mapping
from typing import Any

from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.user_code.user_policy import class_of, missing_methods
from bandit_tui.kit.own_policies.running import MODULE

FUNCTION = "policy"
WANTED = f"a class with select() and update(arm, loss), or a function named {FUNCTION}"


class NoPolicy(BanditError):
    """The file runs, but offers nothing to play."""


def check_name(names: Mapping[str, Any], name: str) -> None:
    if name in names:
        return
    if own := _defined_here(names):
        raise unknown("class or function", name, own)
    raise NoPolicy("it defines no class or function")


def find_name(names: Mapping[str, Any]) -> str:
    """Name the one class with select and update, or else the function `policy`. `policy = Mine` overrides both."""
    if class_of(names.get(FUNCTION)):
        return FUNCTION
    classes = _playing_classes(names)
    if len(classes) == 1:
        return classes[0]
    if callable(names.get(FUNCTION)):
        return FUNCTION
    if classes:
        raise BanditError(
            f"it has several classes with select and update ({', '.join(classes)}). "
            f"Choose one with a last line such as: {FUNCTION} = {classes[-1]}"
        )
    raise NoPolicy(f"it has no policy: write {WANTED}{_near_miss(names)}")


def passed_over(names: Mapping[str, Any], chosen: str) -> tuple[str, ...]:
    """Return the file's other classes that its author may have meant, except for the bases of the chosen one."""
    if chosen == FUNCTION:
        return ()
    classes = {name: value for name, value in _defined_here(names).items() if inspect.isclass(value)}
    return tuple(name for name, value in classes.items() if value not in names[chosen].__mro__ and _may_be_meant(value))


def _may_be_meant(candidate: type) -> bool:
    select = getattr(candidate, "select", None)
    if select is None or inspect.isabstract(candidate):
        return False
    return "NotImplementedError" not in getattr(getattr(select, "__code__", None), "co_names", ())


def _defined_here(names: Mapping[str, Any]) -> dict[str, Any]:
    definitions = {name: value for name, value in names.items() if inspect.isclass(value) or inspect.isfunction(value)}
    return {name: value for name, value in definitions.items() if value.__module__ == MODULE}


def _playing_classes(names: Mapping[str, Any]) -> list[str]:
    """Name the classes with select and update, except mere base classes. A class with two names counts once."""
    first_names: dict[type, str] = {}
    for name, value in _defined_here(names).items():
        if inspect.isclass(value) and not missing_methods(value) and not getattr(value, "_is_protocol", False):
            first_names.setdefault(value, name)
    bases = {base for each in first_names for base in each.__mro__[1:]}
    classes = [each for each in first_names if each not in bases]
    concrete = [each for each in classes if not inspect.isabstract(each)]
    return [first_names[each] for each in concrete or classes]


def _near_miss(names: Mapping[str, Any]) -> str:
    classes = {name: missing_methods(value) for name, value in _defined_here(names).items() if inspect.isclass(value)}
    if not classes:
        return ""
    nearest = min(classes, key=lambda name: len(classes[name]))
    return f". {nearest} has no method {' or '.join(classes[nearest])}"
