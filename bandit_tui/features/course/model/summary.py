"""Every definition and result of the course, under its heading."""

import tomllib
from pathlib import Path

import msgspec

_WORDS = Path(__file__).parents[1] / "words" / "summary.toml"


class SummaryEntry(msgspec.Struct, frozen=True, array_like=True):
    name: str
    lesson: int
    statement: str  # with its mathematics between two $


def read_summary() -> dict[str, list[SummaryEntry]]:
    return msgspec.convert(tomllib.loads(_WORDS.read_text(encoding="utf-8")), dict[str, list[SummaryEntry]])
