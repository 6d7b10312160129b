"""The one error that bad input raises."""

import difflib
from collections.abc import Collection


class BanditError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


def quoted(text: object) -> str:
    """Someone's input, short enough to repeat in a message."""
    if isinstance(text, int) and abs(text) > 10**38:  # Python refuses to print the longest of them
        return "a number this long"
    shown = repr(text)
    if len(shown) > 40:
        return shown[:38] + "…"
    return shown


def unknown(what: str, name: str, known: Collection[str]) -> BanditError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    nearest = difflib.get_close_matches(name[:40].lower(), known, n=1, cutoff=0.5)
    guess = f" Did you mean {nearest[0]}?" if nearest else ""
    return BanditError(f"unknown {what} {quoted(name)}.{guess} Choose from: {', '.join(known)}")
