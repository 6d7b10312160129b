"""Makes people's text safe to print, matches names however they are typed, and counts things in words."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.limits import MAX_NAME

_MOST_NAMED = 5
_CONTROLS = ("Cc", "Cs", "Zl", "Zp")
_TURNS_DIRECTION = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))
# Each canonical name, which files and JSON use, with its other names.
Names: TypeAlias = Mapping[str, Iterable[str]]
_BETWEEN_WORDS = str.maketrans(dict.fromkeys("-_−–‐‑"))


def printable(text: str) -> str:
    """Return the text with a visible mark in place of each character that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(_printable_character(character) for character in text)


def _printable_character(character: str) -> str:
    if character in _TURNS_DIRECTION or unicodedata.category(character) in _CONTROLS:
        return "�"
    return character


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """Return a count with its noun, such as "1 round" or "1,000 rounds"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,.0f} {plural or noun + 's'}"


def duration(seconds: float) -> str:
    """Say roughly how long so many seconds are, as in "about 3 minutes"."""
    if seconds < 1:
        return "under a second"
    if seconds < 120:
        return f"about {counted(round(seconds), 'second')}"
    if seconds < 2 * 3600:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"


def first_few(names: Sequence[str]) -> str:
    """Join the first few of these names, and count the rest."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return printable(", ".join(names[:_MOST_NAMED]) + more)


def check_name(name: str) -> None:
    if len(name) > MAX_NAME:
        raise BanditError(f"a name may have at most {MAX_NAME} characters, not {len(name):,}")
    if any(unicodedata.category(c) == "Cs" for c in name):
        raise BanditError("the name is not valid UTF-8 text")


def folded(name: str) -> str:
    """Reduce a name to what all its spellings share, without case, spaces or hyphens."""
    plain = unicodedata.normalize("NFKC", name)  # such as the wide letters of an East Asian keyboard
    return "".join(plain.casefold().translate(_BETWEEN_WORDS).split())


def canonical_name(what: str, text: str, names: Names) -> str:
    if text in names:
        return text
    spellings = {folded(spelling): name for name, others in names.items() for spelling in (name, *others)}
    if folded(text) not in spellings:
        raise unknown(what, text, names, spellings)
    return spellings[folded(text)]
