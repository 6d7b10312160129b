"""The ten lessons: their order, their words, and which comes next."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from bandit_tui.core.limits import check_whole
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import canonical_name
from bandit_tui.kit.text import Span, Text, bold, dim

# A module in `lessons/`, and the name of both a function in it and a file in `words/`.
LESSONS = (
    ("averages", "two_machines"),
    ("averages", "averages_lie"),
    ("regret", "what_it_cost"),
    ("regret", "when_to_stop"),
    ("concentration", "how_wrong"),
    ("concentration", "what_sigma_is"),
    ("index", "be_optimistic"),
    ("guarantee", "why_it_works"),
    ("guarantee", "break_it"),
    ("index", "other_way_up"),
)
LESSON_NUMBERS = range(1, len(LESSONS) + 1)
_LARGEST_SEED = 10**9
_WORDS = Path(__file__).parent.with_name("words")


class LessonText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    question: str
    earned: str  # the one sentence that the lesson ends with
    formula: list[str]
    symbols: list[tuple[str, str]]  # each word, and its symbol
    say: dict[str, str]  # *stars* mark a word to stress
    options: dict[str, list[str]] = {}

    def __call__(self, *keys: str, **figures: object) -> str:
        """Return the sentences named by `keys`, with the figures filled in."""
        return " ".join(self.say[key].format_map(figures) for key in keys)


@cache
def text_of(number: int) -> LessonText:
    _, name = LESSONS[number - 1]
    content = (_WORDS / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(content), LessonText)


def lesson_number(typed: str) -> int:
    """Return the number of the lesson whose number or title was typed."""
    if any(character.isalpha() for character in typed):
        titles = [text_of(number).title for number in LESSON_NUMBERS]
        return titles.index(canonical_name("lesson", typed, dict.fromkeys(titles, ()))) + 1
    number = parse_whole("the lesson", typed)
    check_whole("the lesson", number, 1, len(LESSONS))
    return number


def next_lesson(done: frozenset[int]) -> int:
    """Return the first lesson that is not done, or lesson 1 if all are."""
    return next((number for number in LESSON_NUMBERS if number not in done), 1)


def check_seed(seed: int) -> None:
    check_whole("a lesson's seed", seed, 0, _LARGEST_SEED)


def progress_remark(done: frozenset[int]) -> str:
    return f"Why UCB works, in {len(LESSONS)} lessons of a few minutes. {len(done.intersection(LESSON_NUMBERS))} done."


def where_you_stand(done: frozenset[int]) -> str:
    number = next_lesson(done)
    if number in done:
        return f"all {len(LESSONS)} lessons done"
    return f"lesson {number} of {len(LESSONS)}: {text_of(number).title}"


def contents_rows(done: frozenset[int]) -> list[list[Text]]:
    """Return a row for each lesson: whether it is done, its number, its title and its question."""
    rows: list[list[Text]] = []
    for number in LESSON_NUMBERS:
        text = text_of(number)
        rows.append([Span("●", "good") if number in done else dim("○"), str(number), bold(text.title), text.question])
    return rows
