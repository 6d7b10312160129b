"""A sheet for a class: computations, and then statements and proofs, from the lessons that a lecturer chooses."""

import math
import re
from collections.abc import Collection
from itertools import chain, cycle, islice, zip_longest

import msgspec

from bandit_tui.core.errors import BanditError, quoted
from bandit_tui.core.limits import check_whole
from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.exercises.kinds import KINDS, exam_kinds, make_exercise
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.summary import Result, all_results
from bandit_tui.features.course.model.syllabus import LESSON_NUMBERS, lesson_number, text_of

MOST_EXERCISES = 500
_REDRAWS = 20
CONVENTIONS = (
    "Lower losses are better, unless a question counts rewards. All losses $ℓₜ(i)$ are independent. Those of machine "
    "$i$ have one distribution, with the mean $mᵢ$ and the gap $Δᵢ = mᵢ − m*$ to the lowest mean. It has had $nᵢ(t)$ "
    "pulls after round $t$, and $R_T$ is the expected regret after $T$ rounds. In round $t$, UCB gives a machine with "
    "$n$ earlier pulls the bonus $σ·√(2α·ln t / n)$, and the index $Bₜ(i)$, which is its average loss minus that "
    "bonus. It pulls each machine once, and then the lowest index. In rewards it adds the bonus, and pulls the highest."
)


class TheoryQuestion(msgspec.Struct, frozen=True):
    """A question that asks for a definition, a statement or a proof."""

    question: str
    solution: list[str]

    @classmethod
    def of(cls, result: Result) -> "TheoryQuestion":
        derivation = ["Derivation:", *result.proof] if result.proof else []
        return cls(result.ask, [result.statement, *derivation])


class Sheet(msgspec.Struct, frozen=True):
    seed: int
    exercises: list[Exercise]
    theory: list[TheoryQuestion]

    @property
    def items(self) -> list[Exercise | TheoryQuestion]:
        return [*self.exercises, *self.theory]


def make_sheet(count: int, seed: int, lessons: Collection[int] = LESSON_NUMBERS) -> Sheet:
    """Return so many computations, and half as many questions on theory, as far as the lessons have them."""
    check_whole("--exercises", count, 1, MOST_EXERCISES)
    kinds = islice(cycle(_kinds_in_order(seed, lessons)), count)
    exercises: list[Exercise] = []
    for place, kind in enumerate(kinds):
        for redraw in range(_REDRAWS):  # on a long sheet, a kind may have no new numbers left
            exercise = make_exercise(kind, seed, place + redraw * MOST_EXERCISES)
            if exercise not in exercises:
                break
        exercises.append(exercise)
    results = _results_to_ask(math.ceil(count / 2), seed, lessons)
    return Sheet(seed, exercises, [TheoryQuestion.of(result) for result in results])


def _kinds_in_order(seed: int, lessons: Collection[int]) -> list[str]:
    """Return the lessons' kinds of exercise, with those of the seed's mock exam first."""
    taught = {kind for lesson in lessons for kind in text_of(lesson).exercises}
    first = exam_kinds(seed)
    others = Lots(seed, "sheet").shuffled([kind for kind in KINDS if kind not in first])
    return [kind for kind in first + others if kind in taught]


def _results_to_ask(count: int, seed: int, lessons: Collection[int]) -> list[Result]:
    """Choose results with a proof and results without one by turns, and return them in the summary's order."""
    taught = [result for result in all_results().values() if set(result.lessons) & set(lessons)]
    mixed = Lots(seed, "theory").shuffled(taught)
    to_prove = [result for result in mixed if result.proof]
    to_state = [result for result in mixed if result.ask and not result.proof]
    chosen = [result for result in chain(*zip_longest(to_prove, to_state)) if result][:count]
    return sorted(chosen, key=taught.index)


def parse_lessons(typed: str) -> set[int]:
    """Read a choice of lessons such as 5-8, or 3,5-8,17."""
    lessons: set[int] = set()
    for part in re.split(r"[,; ]+", re.sub(r" *[-–−] *", "-", typed).strip(", ")):
        ends = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", part)
        if ends is None:
            raise BanditError(f"--lessons takes numbers and ranges, such as 5-8 or 3,5-8,17, not {quoted(typed)}")
        first, last = sorted(lesson_number(end) for end in ends.groups(default=ends[1]))
        lessons.update(range(first, last + 1))
    return lessons
