"""Commands for people to paste into their own shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w+=:,./\\-]+")
_ACTS_IN_DOUBLE_QUOTES = re.compile('[$`%!"“”„]|\\\\$')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def command_text(words: Iterable[str], platform: str = sys.platform) -> str:
    if platform == "win32":
        return " ".join(_quoted_for_windows(word) for word in words)
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Double quotes serve both PowerShell and cmd. Where they would not keep text as text, PowerShell's own do."""
    if _PLAIN.fullmatch(word):
        return word
    if not _ACTS_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
