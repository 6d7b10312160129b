"""Tells from the names of its parameters how someone's class is to be made, what it hears, and what can be set."""

import inspect
import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import Parameter
from typing import Any

from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.parsing import parse_number, parse_yes_or_no
from bandit_tui.core.policies.catalog import split_parameters
from bandit_tui.core.text import Names, canonical_name
from bandit_tui.core.user_code.user_policy import Interface, PolicyCode, class_of

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_COUNT = r"(n|num|nb|no|number|total|max)?_?(of_)?"
_ARMS = re.compile(rf"{_COUNT}(arms|machines|actions|bandits)", re.IGNORECASE)
_SETTING = re.compile(r"eps(ilon)?|alpha|beta|gamma|delta|eta|tau|temperature|c", re.IGNORECASE)
_SURELY_ROUNDS = re.compile(rf"{_COUNT}rounds|(time_)?horizon|t|(n|num|total|max)_?(steps|trials)", re.IGNORECASE)
_PERHAPS_ROUNDS = re.compile(rf"{_COUNT}(steps|trials|pulls|plays|turns|iterations|iters|t|budget)?", re.IGNORECASE)


def call_with_counts(code: PolicyCode, arms: int, rounds: int) -> Callable[[], Any]:
    """Prepare the call `Class(arms, rounds)`, or one with fewer arguments. Other parameters keep their defaults."""
    signature = _signature(code)
    by_name = _counts_by_name(signature, arms, rounds)
    in_order = () if by_name else _counts_in_order(signature, arms, rounds)
    if by_name:
        _check_has_defaults(signature, by_name)
    try:
        signature.bind(*in_order, **by_name)
    except TypeError as error:
        raise BanditError(
            f"the class is called as Class(arms, rounds), so give every other parameter a default ({error})"
        ) from None
    return partial(code, *in_order, **by_name)


def settable_parameters(code: PolicyCode) -> dict[str, Any]:
    """Return the default of each parameter that a person may set, which is any that the game does not fill in."""
    signature = _signature(code)
    by_the_game = _filled_by_the_game(signature) if class_of(code) else list(signature.parameters)[:1]
    by_keyword = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    settable = [each for each in signature.parameters.values() if each.kind in by_keyword]
    return {each.name: each.default for each in settable if each.name not in by_the_game}


def is_given_none_of_its_parameters(code: PolicyCode) -> bool:
    return 0 < len(settable_parameters(code)) == len(_signature(code).parameters)


def _filled_by_the_game(signature: inspect.Signature) -> list[str]:
    if by_name := _counts_by_name(signature, 0, 0):
        return list(by_name)
    names = [each.name for each in _positional(signature)]
    try:
        return names[: len(_counts_in_order(signature, 0, 0))]
    except BanditError:  # a setting has no default, so it is a person's to give
        return [name for name in names[:1] if not _SETTING.fullmatch(name)]


def _check_has_defaults(signature: inspect.Signature, by_name: dict[str, int]) -> None:
    for each in signature.parameters.values():
        is_single = each.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        if is_single and each.default is Parameter.empty and each.name not in by_name:
            *_, for_arms = by_name
            raise BanditError(
                f"{for_arms} is given the number of machines, but the game has no value for '{each.name}'. "
                f"Give {each.name} a default, and put it after the parameters that have none"
            )


def _counts_by_name(signature: inspect.Signature, arms: int, rounds: int) -> dict[str, int]:
    """Return the counts as keyword arguments if the class plainly takes its machines elsewhere than first."""
    for_arms = next(filter(_ARMS.fullmatch, signature.parameters), None) or _k_for_arms(signature)
    if for_arms is None or [each.name for each in _positional(signature)[:1]] == [for_arms]:
        return {}
    return {each.name: rounds for each in signature.parameters.values() if _is_for_rounds(each)} | {for_arms: arms}


def _k_for_arms(signature: inspect.Signature) -> str | None:
    """Find a K that takes the number of machines. One with a default does so only if the first parameter cannot."""
    first = next(iter(signature.parameters.values()), None)
    begins_with_a_setting = first and (isinstance(first.default, float) or _SETTING.fullmatch(first.name))
    for each in signature.parameters.values():
        is_a_count = begins_with_a_setting and not isinstance(each.default, float)
        if each.name.lower() == "k" and (each.default is Parameter.empty or is_a_count):
            return each.name
    return None


def _counts_in_order(signature: inspect.Signature, arms: int, rounds: int) -> tuple[int, ...]:
    named = _positional(signature)
    if named and isinstance(named[0].default, float):
        return ()
    if named and (_SETTING.fullmatch(named[0].name) or _SURELY_ROUNDS.fullmatch(named[0].name)):
        name = named[0].name
        if named[0].default is not Parameter.empty:
            return ()
        raise BanditError(
            f"the class is called as Class(arms, rounds), so {name} would be the number of machines. "
            f"Name the parameter for the machines arms, and give {name} a default"
        )
    if len(named) > 1 and named[1].default is not Parameter.empty and not _is_for_rounds(named[1]):
        return (arms,)
    if len(named) > 1:
        _check_is_for_rounds(named[1])
    if any(each.kind is Parameter.VAR_POSITIONAL for each in signature.parameters.values()):
        return arms, rounds
    return (arms, rounds)[: len(named)]


def _check_is_for_rounds(parameter: Parameter) -> None:
    """Refuse to give the number of rounds to a parameter whose name suggests that it expects something else."""
    name = parameter.name
    if not _SURELY_ROUNDS.fullmatch(name) and not _PERHAPS_ROUNDS.fullmatch(name):
        raise BanditError(
            f"the class is called as Class(arms, rounds), so {name} would be the number of rounds. "
            f"If it is, name it rounds; if not, give {name} a default"
        )


def wants_rewards(update: Callable[..., Any], interface: Interface) -> bool:
    if interface.hears:
        return interface.hears == "reward"
    names = [parameter.name for parameter in _positional(_signature(update))]
    if len(names) < 2 or names[1] not in ("loss", "reward"):
        method = interface.update
        raise BanditError(
            f"write {method}(arm, loss) or {method}(arm, reward), not {method}({', '.join(names)}): "
            "the second name decides which of the two it is given. If the course uses another name, its lecturer "
            'can write hears = "loss" or hears = "reward" under [interface] in the assignment'
        )
    return names[1] == "reward"


def _signature(code: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # By default the annotations are evaluated, and they may name what only a type checker imports.
        return inspect.signature(code, annotation_format=Format.STRING)
    return inspect.signature(code)


def _positional(signature: inspect.Signature) -> list[Parameter]:
    return [parameter for parameter in signature.parameters.values() if parameter.kind in _POSITIONAL]


def _is_for_rounds(parameter: Parameter) -> bool:
    """Tell whether a parameter surely takes the number of rounds. A T with a default like 0.1 is a temperature."""
    is_a_setting = isinstance(parameter.default, float) and parameter.name.lower() == "t"
    return _SURELY_ROUNDS.fullmatch(parameter.name) is not None and not is_a_setting


# The values that a spec or a sweep gives to the other parameters


def read_arguments(code: PolicyCode, owner: str, listed: str) -> dict[str, Any]:
    """Read a text such as `q0=5,step=0.1` as keyword arguments for the code, which messages call `owner`."""
    defaults = settable_parameters(code)
    if not defaults:
        raise BanditError(f"{owner} has no parameter to set; the game itself gives it the machines and the rounds")
    arguments = {}
    for spelling, text in split_parameters(listed, example=f"{owner}:{next(iter(defaults))}=VALUE"):
        name = canonical_name(f"{owner} parameter", spelling, dict.fromkeys(defaults, ()))
        if name in arguments:
            raise BanditError(f"{owner}'s {name} is given twice")
        arguments[name] = _value(f"{owner}'s {name}", text, defaults[name])
    return arguments


def _value(label: str, text: str, default: object) -> Any:
    """Read a value as one of its default's type. A float stays a float, or `np.full(arms, q0)` would hold integers."""
    if isinstance(default, str):
        return text
    if text.lower() == "none":
        return None
    if isinstance(default, bool):
        return parse_yes_or_no(label, text)
    if text.isalpha():  # a default such as None tells nothing of the type
        with suppress(BanditError):
            return parse_yes_or_no(label, text)
    number = parse_number(label, text)
    if math.isnan(number):
        raise BanditError(f"{label} must be a number, not {quoted(text)}")
    if number.is_integer() and not isinstance(default, float):
        return int(number)
    return number


def unset_parameters(code: PolicyCode) -> Names:
    """Return the parameters that a person may set, but for those that a `functools.partial` has set."""
    already_set = code.keywords if isinstance(code, partial) else {}
    return {name: () for name in settable_parameters(code) if name not in already_set}
