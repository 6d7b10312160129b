"""Reads someone's TOML file, and keeps its text so that a later error can name a line."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from bandit_tui.storage.files import NOT_UTF8, FileError, open_text, parser_cause

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_LONGEST_KEY = 100

# tomllib takes quadratic time and memory over a key such as a.a.a.a…
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""  # bare, "quoted" or 'literal'
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{16}}")


class TomlFile(msgspec.Struct, frozen=True):
    path: Path
    text: str
    table: dict[str, Any]

    def lines_that_set(self, key: str) -> list[int]:
        """The numbers of the lines that begin with `key =`, `[key]` or `[[key]]`."""
        sets_key = re.compile(rf"[ \t\[]*+{re.escape(key[:_LONGEST_KEY])}[ \t]*+[=\]]")
        return [number for number, line in enumerate(self.text.split("\n"), 1) if sets_key.match(line)]


def read_toml(path: Path, what: str, most_mb: int) -> TomlFile:
    with open_text(path, what, most_mb) as file:
        text = file.read()
    if found := _UNDECODED_BYTE.search(text):
        raise FileError(path, NOT_UTF8, _line_number(found))
    if found := _DEEP_KEY.search(text):
        raise FileError(path, "a key is nested too deeply", _line_number(found))
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise FileError(path, "the TOML is nested too deeply") from None
    except ValueError as error:
        raise FileError(path, f"this is not valid TOML: {parser_cause(error)}") from None
    if not table:
        raise FileError(path, "the file is empty")
    return TomlFile(path, text, table)


def _line_number(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
