"""Names as people type them: in any case, and with spaces, hyphens or underscores between their words."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bandit_tui.core.errors import unknown

# Each canonical name, which files and JSON use, with its other names.
Names: TypeAlias = Mapping[str, Iterable[str]]

_BETWEEN_WORDS = str.maketrans(dict.fromkeys("-_−–‐‑"))


def folded(name: str) -> str:
    """What all spellings of a name have in common."""
    plain = unicodedata.normalize("NFKC", name)  # such as the wide letters of an East Asian keyboard
    return "".join(plain.casefold().translate(_BETWEEN_WORDS).split())


def canonical_name(what: str, text: str, names: Names) -> str:
    if text in names:
        return text
    spellings = {folded(spelling): name for name, others in names.items() for spelling in (name, *others)}
    if folded(text) not in spellings:
        raise unknown(what, text, names, spellings)
    return spellings[folded(text)]
