"""Reads and writes numbers and lists as people type them. Text with two readings is refused, with advice."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.text import folded

# The screen prints a true minus sign, and a word processor makes a dash of a hyphen.
_MINUS_SIGNS = str.maketrans(dict.fromkeys("−–‐‑－", "-"))
_LONGEST_URL = 200
_BRACKETS = ("[]", "()", "{}")
_YES_OR_NO = {"yes": True, "true": True, "on": True, "1": True, "no": False, "false": False, "off": False, "0": False}
_USE_A_POINT = "write decimals with a point, as in 0.3"

# Patterns stay text, so that a start without typed numbers does not compile them.
_FRACTION = r"([+-]?\d+) ?/ ?(\d+)"
_IN_THOUSANDS = r"[+-]?[1-9]\d{0,2}([, '’])\d{3}(?:\1\d{3})*"
_POINT_OR_THOUSANDS = r"[+-]?\d+(?:\.\d{3})+"
_DECIMAL = r"[+-]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][+-]?\d{1,2})?"  # short, so quick to convert
_WITH_DECIMAL_COMMA = r"[+-]?\d+,\d+ ?%?"
_THOUSANDS_AFTER_A_SPACE = r"\d(?: 0\d\d|[\xa0\u2009\u202f]\d{3})(?![\d.])"


def parse_number(name: str, text: str) -> float:
    """Read a number such as 0.3, 3e-1, 30% or 3/10."""
    tidy = _tidied(text)
    with suppress(ValueError, ArithmeticError):
        if tidy.endswith("%"):
            return float(tidy[:-1].rstrip() + "e-2")  # dividing by 100 can miss by a bit, which is another game
        if fraction := re.fullmatch(_FRACTION, tidy):
            return int(fraction[1]) / int(fraction[2])
        return float(tidy)
    advice = f"; {_USE_A_POINT}, and no commas" if re.search(r"\d,\d", tidy) else ""
    raise BanditError(f"{name} must be a number, not {quoted(text)}{advice}")


def parse_yes_or_no(name: str, text: str) -> bool:
    """Read true, yes, on or 1, or their opposites."""
    if folded(text) not in _YES_OR_NO:
        raise BanditError(f"{name} must be yes or no, not {quoted(text)}")
    return _YES_OR_NO[folded(text)]


def parse_whole(name: str, text: str) -> int:
    """Read a whole number such as 10000, 10,000, 10 000 or 1e4."""
    tidy = _tidied(text)
    if grouped := re.fullmatch(_IN_THOUSANDS, tidy):
        tidy = tidy.replace(grouped[1], "")
    with suppress(ValueError):
        return int(tidy)
    refusal = f"{name} must be a whole number, not {quoted(text)}"
    if re.fullmatch(_POINT_OR_THOUSANDS, tidy):
        raise BanditError(f"{refusal}; that point may mark decimals or thousands, so write the number without one")
    if re.fullmatch(_DECIMAL, tidy):
        exact = Decimal(tidy)
        if exact == exact.to_integral_value():
            return int(exact)
    raise BanditError(refusal)


def parse_means(text: str) -> tuple[float, ...]:
    return parse_numbers("the means", text)


def parse_numbers(name: str, text: str) -> tuple[float, ...]:
    """Read a list with commas, semicolons or spaces between its numbers."""
    refuse_decimal_commas(name, text)
    parts = _split_numbers(_bare_list(text))
    if any(re.search(r",|\d \d", part) for part in parts):
        raise BanditError(
            f"{name} {quoted(text)} can be read in two ways: {_USE_A_POINT}, and separate the numbers alike"
        )
    if re.search(_THOUSANDS_AFTER_A_SPACE, text):
        raise BanditError(f"{name} {quoted(text)} can be read in two ways: write each number without spaces")
    numbers = tuple(parse_number(f"each of {name}", part) for part in parts)
    if len({part.endswith("%") for part in parts}) > 1:  # as in 30,5%
        raise BanditError(f"write all of {name} as percentages, or none, not {quoted(text)}; {_USE_A_POINT}")
    return numbers


def parse_pulls(text: str) -> list[int]:
    """Read a list of machine numbers."""
    return list(parse_counts("the pulls", text))


def parse_counts(name: str, text: str) -> tuple[int, ...]:
    """Read a list of whole numbers. They have no decimals, so any mixture of separators is plain."""
    items = _bare_list(text)
    if not items:
        return ()
    parts = re.split(r" ?[,;] ?| ", items)
    if any(re.fullmatch(r"0\d\d", part) for part in parts):
        raise BanditError(f"{name} {quoted(text)} can be read in two ways: write 1000, with no comma or space in it")
    return tuple(parse_whole(f"each of {name}", part) for part in parts)


def refuse_decimal_commas(name: str, text: str) -> None:
    """Raise an error for a list such as "0,3, 0,5", whose commas may be meant as decimal points."""
    if _may_have_decimal_commas(text):
        raise BanditError(
            f"{name} {quoted(text)} can be read in two ways: {_USE_A_POINT}, "
            "or put a space after every comma if each number is whole"
        )


def _may_have_decimal_commas(text: str) -> bool:
    """Tell whether a list such as "0,3, 0,5", "0,3,0,5" or "0,05" may be meant to hold fewer numbers."""
    items = _bare_list(text)
    if _is_spaced_like_decimal_commas(items):
        return True
    if re.search(r"\d,0\d", items):
        return True
    return re.fullmatch(r"-?0,\d+(?:,-?0,\d+)+", items) is not None


def _is_spaced_like_decimal_commas(text: str) -> bool:
    """Tell whether spaces divide the list into pairs of whole numbers and perhaps single ones, as in "0,3, 0,5"."""
    groups = re.split(r" ?, | ,", _bare_list(text))
    with_a_comma = [group for group in groups if "," in group]
    if len(groups) < 2 or not with_a_comma:
        return False
    return all(re.fullmatch(_WITH_DECIMAL_COMMA, group) for group in with_a_comma)


def list_as_typed(values: Sequence[float]) -> str:
    """Return a text without spaces that parses back to exactly these numbers."""
    shortest = ",".join(as_typed(value) for value in values)
    if _may_have_decimal_commas(shortest):
        return ",".join(repr(float(value)) for value in values)
    return shortest


def as_typed(value: float) -> str:
    """Return the shortest text that parses back to exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def _tidied(text: str) -> str:
    """Return the text with plain minus signs and single plain spaces."""
    return " ".join(text.translate(_MINUS_SIGNS).split())


def _bare_list(text: str) -> str:
    """Return a list's text without brackets around it or a separator after its last item."""
    items = _tidied(text).replace(" %", "%")
    if items[:1] + items[-1:] in _BRACKETS:
        items = items[1:-1].strip()
    if len(items) > 1 and items[-1] in ",;":
        items = items[:-1].rstrip()
    return items


def _split_numbers(items: str) -> list[str]:
    """Split a list at one kind of separator only, since a second kind may be part of the numbers."""
    for separator in ";,":
        if separator in items:
            return [part.strip() for part in items.split(separator)]
    return items.split(" ")


def parse_url(text: str) -> str:
    """Return the address of a folder on the web, which ends in a slash."""
    if len(text) > _LONGEST_URL or not text.isprintable() or not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text):
        raise BanditError(f"--url takes an address such as https://example.org/bandits/, not {quoted(text)}")
    return text.removesuffix("/") + "/"
