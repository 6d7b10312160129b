"""The one error that bad input raises."""

import difflib
from collections.abc import Collection, Mapping


class BanditError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


def quoted(text: object) -> str:
    """Quote someone's input, cut short enough to repeat in a message."""
    if isinstance(text, int) and abs(text) > 10**38:  # Python refuses to print the longest of them
        return "a number this long"
    shown = repr(text)
    if len(shown) > 40:
        return shown[:38] + "…"
    return shown


def unknown(what: str, name: str, known: Collection[str], spellings: Mapping[str, str] | None = None) -> BanditError:
    """Return the error for a name that is not `known`. It suggests the nearest name, or one of its `spellings`."""
    meanings = {canonical: canonical for canonical in known} | dict(spellings or {})
    nearest = difflib.get_close_matches(name[:40].lower(), meanings, n=1)
    guess = f" Did you mean {meanings[nearest[0]]}?" if nearest else ""
    return BanditError(f"unknown {what} {quoted(name)}.{guess} Choose from: {', '.join(known)}")
