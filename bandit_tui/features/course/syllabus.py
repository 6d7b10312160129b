"""The ten lessons, and one person's way through one of them."""

import importlib
import itertools

from bandit_tui.core.limits import check_whole
from bandit_tui.core.options import random_seed
from bandit_tui.core.parsing import parse_whole
from bandit_tui.core.text import canonical_name
from bandit_tui.features.course.model.text import LessonText, lesson_text
from bandit_tui.features.course.steps import Ending, Practice, Step, Steps
from bandit_tui.features.course.views.pictures import formula_card

# Each is a module in `lessons/` and a file in `words/`.
LESSONS = (
    "two_machines",
    "averages_lie",
    "what_it_cost",
    "when_to_stop",
    "how_wrong",
    "what_sigma_is",
    "be_optimistic",
    "why_it_works",
    "break_it",
    "other_way_up",
)
_LARGEST_SEED = 10**9


def text_of(number: int) -> LessonText:
    return lesson_text(LESSONS[number - 1])


def lesson_number(typed: str) -> int:
    """From a number or a title."""
    if any(character.isalpha() for character in typed):
        titles = [text_of(number).title for number in range(1, len(LESSONS) + 1)]
        return titles.index(canonical_name("lesson", typed, dict.fromkeys(titles, ()))) + 1
    number = parse_whole("the lesson", typed)
    check_whole("the lesson", number, 1, len(LESSONS))
    return number


def next_lesson(done: frozenset[int]) -> int:
    """The first that is not done, or else the first."""
    return next((number for number in range(1, len(LESSONS) + 1) if number not in done), 1)


def check_seed(seed: int) -> None:
    check_whole("a lesson's seed", seed, 0, _LARGEST_SEED)


class LessonInProgress:
    def __init__(self, number: int, seed: int | None = None) -> None:
        self.number = number
        self.text = text_of(number)
        self.steps: list[Step] = []
        self.position = -1
        lesson = importlib.import_module(f"bandit_tui.features.course.lessons.{LESSONS[number - 1]}")
        ending = Ending(self.text.earned, formula_card(self.text.formula, self.text.symbols))
        self._coming: Steps = itertools.chain(
            lesson.steps(self.text, random_seed() if seed is None else seed), [ending]
        )

    @property
    def step(self) -> Step | None:
        return self.steps[self.position] if self.steps else None

    def go_on(self) -> None:
        """A new step may take a second to work out."""
        if self.position == len(self.steps) - 1:
            if isinstance(self.step, Practice):
                self.step.is_closed = True
            self.steps.append(next(self._coming))
        self.position += 1

    def go_back(self) -> None:
        """To look again. Answers and pulls stay as they were."""
        self.position = max(self.position - 1, 0)
