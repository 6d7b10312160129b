"""The values that a spec or a sweep gives to the parameters of someone's own policy."""

import functools
import math
from contextlib import suppress
from typing import Any

from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.parsing import parse_number, parse_yes_or_no
from bandit_tui.core.policies.catalog import split_parameters
from bandit_tui.core.text import Names, canonical_name
from bandit_tui.core.user_code.signatures import settable_parameters
from bandit_tui.core.user_code.user_policy import PolicyCode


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
    already_set = code.keywords if isinstance(code, functools.partial) else {}
    return {name: () for name in settable_parameters(code) if name not in already_set}
