"""A lesson's words, which lie apart from its code in `words/`."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

_FOLDER = Path(__file__).parent.with_name("words")


class LessonText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    question: str
    earned: str  # the one sentence that it ends with
    formula: list[str]
    symbols: list[tuple[str, str]]  # each word, and its symbol
    say: dict[str, str]  # *stars* mark a word to stress
    options: dict[str, list[str]] = {}

    def __call__(self, *keys: str, **figures: object) -> str:
        """These sentences, with the figures filled in."""
        return " ".join(self.say[key].format_map(figures) for key in keys)


@cache
def lesson_text(name: str) -> LessonText:
    content = (_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(content), LessonText)
