"""People's text, kept as text; and a count with its noun."""

import unicodedata

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import MAX_NAME

_CONTROLS = ("Cc", "Cs", "Zl", "Zp")
_TURNS_DIRECTION = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def printable(text: str) -> str:
    """The text with a visible mark in place of whatever a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(_printable_character(character) for character in text)


def _printable_character(character: str) -> str:
    if character in _TURNS_DIRECTION or unicodedata.category(character) in _CONTROLS:
        return "�"
    return character


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """Such as "1 round" or "1,000 rounds"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,.0f} {plural or noun + 's'}"


def check_name(name: str) -> None:
    if len(name) > MAX_NAME:
        raise BanditError(f"a name may have at most {MAX_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(c) == "Cs" for c in name):
        raise BanditError("the name is not valid UTF-8 text")
