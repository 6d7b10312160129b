"""The lessons: their order, their words, and which comes next."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from bandit_tui.core import clock
from bandit_tui.core.limits import check_whole
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import canonical_name, counted
from bandit_tui.features.course.model.summary import result_of_kind
from bandit_tui.kit.text import Span, Text, bold, dim
from bandit_tui.storage.profile import Profile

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
    ("beliefs", "what_to_believe"),
    ("clock", "the_clock"),
    ("proofs", "proof_of_regret"),
    ("proofs", "proof_of_markov"),
    ("proofs", "proof_of_chernoff"),
    ("proofs", "proof_of_sums"),
    ("proofs", "proof_of_guarantee"),
)
LESSON_NUMBERS = range(1, len(LESSONS) + 1)
# The order in which they are listed and taken: each proof follows the lesson that it proves.
ORDER = (1, 2, 3, 13, 4, 5, 14, 6, 15, 16, 7, 8, 17, 9, 10, 11, 12)
# Two runs of exercises alone, which are opened as lessons are.
EXAM = "exam"
MISSED = "missed"
LARGEST_SEED = 10**9
_WORDS = Path(__file__).parent.with_name("words")


class Blank(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The formula in a proof's key line that is to be typed from memory."""

    kind: str  # the name under which a profile has it come back
    title: str
    formula: str  # just as the line has it
    also: list[str] = []  # formulas of other values that are right too
    ask: str = ""  # in place of the line's own question
    hint: str = ""  # in place of the line's reason, where that holds the formula


class ProofLine(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One line of a proof, as its lesson's words give it."""

    ask: str
    line: str
    reason: str
    choose: Literal["line", "reason"]  # which of the two the learner has to find
    wrong: list[tuple[str, str]]  # each wrong option, and the reply to it
    numbers: str = ""  # that show the line true, with names for its figures
    blank: Blank | None = None


class LessonText(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    question: str
    earned: str  # the one sentence that the lesson ends with
    formula: list[str]
    symbols: list[tuple[str, str]]  # each word, and its symbol
    exercises: list[str]  # the kinds that it ends with
    say: dict[str, str]  # *stars* mark a word to stress
    options: dict[str, list[str]] = {}
    proof: list[ProofLine] = []

    @property
    def kinds(self) -> list[str]:
        """Its kinds of exercise, and those of its proof's key lines."""
        return [*self.exercises, *(line.blank.kind for line in self.proof if line.blank)]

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


def next_lesson(profile: Profile) -> int:
    """Return the first lesson that was left half done, or else the first that is not done, or else lesson 1."""
    begun = [number for number in ORDER if str(number) in profile.lessons_left]
    return next((number for number in (*begun, *ORDER) if number not in profile.lessons_done), 1)


def lesson_after(number: int) -> int | None:
    return next(iter(ORDER[ORDER.index(number) + 1 :]), None)


def due_kinds(profile: Profile) -> list[str]:
    """Return the kinds of exercise that were missed and whose day has come."""
    return [kind for kind, due in profile.due_exercises.items() if due.day <= clock.today() and lesson_of_kind(kind)]


def lesson_of_kind(kind: str) -> int | None:
    """Return the first lesson that ends with this kind of exercise, or that teaches the result which it asks for."""
    if result := result_of_kind(kind):
        return result.lessons[0]
    return next((number for number in LESSON_NUMBERS if kind in text_of(number).kinds), None)


def check_seed(seed: int) -> None:
    check_whole("a lesson's seed", seed, 0, LARGEST_SEED)


def progress_remark(profile: Profile) -> str:
    done = len(profile.lessons_done.intersection(LESSON_NUMBERS))
    if not done:
        return f"{len(LESSONS)} short lessons, from two machines to the exam. 0 done."
    return f"{len(LESSONS)} lessons, {done} done. ✓ marks exercises all right at the first try."


def where_you_stand(profile: Profile) -> str:
    if due := due_kinds(profile):
        return f"{counted(len(due), 'exercise')} that you missed, to try again"
    number = next_lesson(profile)
    if number in profile.lessons_done:
        return f"all {len(LESSONS)} lessons done"
    return f"lesson {number} of {len(LESSONS)}: {text_of(number).title}"


def contents_rows(profile: Profile) -> list[list[Text]]:
    """Return a row for each lesson: whether it is mastered, done or begun, its number, its title and its question."""
    rows: list[list[Text]] = []
    for number in ORDER:
        text = text_of(number)
        title = Span(f"  {text.title}") if text.proof else bold(text.title)
        rows.append([_mark_of(number, profile), str(number), title, text.question])
    return rows


def _mark_of(lesson: int, profile: Profile) -> Span:
    if lesson in profile.lessons_mastered:
        return bold("✓", "gold")
    if lesson in profile.lessons_done:
        return Span("●", "good")
    return Span("◐", "gold") if str(lesson) in profile.lessons_left else dim("○")
