"""Reads a command as the shell of the system at hand would."""

import re
import shlex
import sys

# PowerShell's reading: a backslash is plain, and inside single quotes a doubled one stands for itself.
_WINDOWS_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")
_QUOTED = re.compile(r"""(?:"([^"]*)"|'((?:[^']|'')*)')""")


def words_of(command, platform=sys.platform):
    if platform != "win32":
        return shlex.split(command)
    return [_QUOTED.sub(_unquoted, word) for word in _WINDOWS_WORD.findall(command)]


def _unquoted(match):
    in_double_quotes, in_single_quotes = match.groups()
    if in_single_quotes is None:
        return in_double_quotes
    return in_single_quotes.replace("''", "'")
