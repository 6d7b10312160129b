"""One learner's way through a lesson, a mock exam or the exercises that they missed, and what is remembered of it."""

import importlib
from collections.abc import Sequence
from functools import partial

from bandit_tui.core import clock
from bandit_tui.core.options import random_seed
from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.exercises.kinds import exam_kinds, make_exercise, rescheduled
from bandit_tui.features.course.model.exercises.recall import Hypotheses, Recall, all_recalls, recalls_of
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.pictures import FormulaCard, WordTable
from bandit_tui.features.course.model.steps import Ending, Practice, Step, Steps
from bandit_tui.features.course.model.summary import hypotheses_kinds, result_of_kind, statement_kinds
from bandit_tui.features.course.model.syllabus import (
    EXAM,
    LARGEST_SEED,
    LESSON_NUMBERS,
    LESSONS,
    MISSED,
    due_kinds,
    lesson_after,
    lesson_of_kind,
    text_of,
)
from bandit_tui.features.course.model.tasks import NextLine, TypedAnswer
from bandit_tui.kit.text import Span, Text, dim
from bandit_tui.storage.profile import LessonPlace, Profile, record_due, record_lesson, record_place

_NO_PROGRESS = Profile()
_PROOFS_IN_AN_EXAM = 3
_STATEMENTS_IN_AN_EXAM = 2  # to complete, and as many again to give the hypotheses of


class LessonInProgress:
    """It stands before its first step, on a blank one, until `begin` is called."""

    def __init__(self, which: int | str, seed: int | None = None, profile: Profile = _NO_PROGRESS) -> None:
        """Open a lesson by its number, or `EXAM` or `MISSED`. It goes on where it was left, unless on another seed."""
        self.which = which
        left = profile.lessons_left.get(str(which))
        self._left = left if left and seed in (None, left.seed) and 0 <= left.seed <= LARGEST_SEED else None
        if self._left:
            seed = self._left.seed
        self.seed = random_seed() if seed is None else seed
        self.steps: list[Step] = []
        self.position = -1
        self._untouched: list[float] = []  # the inputs of the first step, before the learner has done anything
        self._scheduled: set[Step] = set()  # the exercises whose outcome the profile has
        self.following = lesson_after(which) if isinstance(which, int) else None
        self._kinds: list[str] = []  # of the questions, unless it is a lesson
        if isinstance(which, int):
            # A proof's number is not its place in the list.
            self.heading = f"Lesson {which}" if text_of(which).proof else f"Lesson {which} of {len(LESSONS)}"
            self.title = text_of(which).title
            self._coming = _lesson(which, self.seed, self.following)
        else:
            self.heading, self.title = "Exercises", "Mock exam" if which == EXAM else "Those that you missed"
            self._kinds = _kinds_of_an_exam(self.seed, self._left) if which == EXAM else due_kinds(profile)
            self._coming = _exercises(self._kinds, self.seed)

    @property
    def step(self) -> Step:
        return self.steps[self.position] if self.steps else Step("", WordTable([], ""))

    @property
    def is_at_the_end(self) -> bool:
        return self.step.is_last and self.step.may_go_on

    def begin(self) -> None:
        """Go to the first step, or to the one at which the lesson was left. That may take a few seconds."""
        self.go_on()
        self._untouched = self.step.inputs
        if self._left is None:
            return
        positions: list[int] = []  # of the steps that were stored
        for inputs in self._left.inputs:
            if positions:
                self.go_on()
            # A lesson may have gained steps since, which are only to be looked at.
            while inputs and type(self.step) in (Step, Ending) and not self.step.is_last:
                self.go_on()
            if self.position in positions:  # what was stored does not fit the lesson
                break
            positions.append(self.position)
            self.step.redo(inputs)
        if 0 <= self._left.step < len(positions):
            self.position = positions[self._left.step]
        self._scheduled.update(self._settled_exercises())

    def go_on(self) -> None:
        """Move to the next step, if the present one allows it. A new step may take a second to work out."""
        if self.step.is_last or not self.step.may_go_on:
            return
        if self.position == len(self.steps) - 1:
            if isinstance(self.step, Practice):
                self.step.is_closed = True
            self.steps.append(next(self._coming))
        self.position += 1

    def go_back(self) -> None:
        """Return to the step before. Its answer and its pulls stay as they were."""
        if self.position > 0:
            self.position -= 1

    def _settled_exercises(self) -> list[TypedAnswer]:
        return [step for step in self.steps if isinstance(step, TypedAnswer) and step.was_right_unaided is not None]

    def save(self) -> str | None:
        """Write to the profile how far the learner is, and return any notice about that file."""
        if not self.steps:
            return None
        for step in self._settled_exercises():
            if step not in self._scheduled:
                self._scheduled.add(step)
                record_due(
                    step.exercise.kind,
                    partial(rescheduled, was_right=bool(step.was_right_unaided), today=clock.today()),
                )
        is_done = self.steps[-1].is_last and self.steps[-1].may_go_on
        if is_done and isinstance(self.which, int):
            tasks = [step for step in self.steps if isinstance(step, TypedAnswer | NextLine)]
            record_lesson(self.which, is_mastered=all(task.was_right_unaided for task in tasks))
        place = LessonPlace(self.seed, [step.inputs for step in self.steps], self.position, self._kinds)
        has_begun = place.inputs != [self._untouched]
        # The missed exercises are other ones next time, so they have no place to come back to.
        is_worth_keeping = has_begun and not is_done and self.which != MISSED
        return record_place(str(self.which), place if is_worth_keeping else None).notice


def _lesson(number: int, seed: int, following: int | None) -> Steps:
    text = text_of(number)
    module, name = LESSONS[number - 1]
    yield from getattr(importlib.import_module(f"{__package__}.lessons.{module}"), name)(text, seed)
    yield Ending(text.earned, FormulaCard(text.formula, text.symbols))
    exercises = [TypedAnswer(make_exercise(kind, seed, number), "Exercise") for kind in text.exercises]
    exercises += [TypedAnswer(recall, "From memory") for recall in recalls_of(number)]
    exercises[-1].is_last = True
    exercises[-1].onward = f"Next: {text_of(following).title}" if following else "Back to the course"
    yield from exercises


def _kinds_of_an_exam(seed: int, left: LessonPlace | None) -> list[str]:
    """Return statements, hypotheses, key lines of proofs and computations, so that few give a later one away."""
    if left and left.kinds and all(map(lesson_of_kind, left.kinds)):
        return left.kinds
    lots = Lots(seed, "proofs in an exam")
    proofs = lots.shuffled([number for number in LESSON_NUMBERS if text_of(number).proof])[:_PROOFS_IN_AN_EXAM]
    lines = [lots.one_of(*recalls_of(proof)).kind for proof in proofs]
    if left:  # an exam that was stored without its kinds had these questions
        return [*exam_kinds(seed), *lines]
    unproved = [kind for kind, result in hypotheses_kinds().items() if not set(result.lessons) & set(proofs)]
    hypotheses = lots.shuffled(unproved)[:_STATEMENTS_IN_AN_EXAM]
    others = [kind for kind, result in statement_kinds().items() if result not in map(result_of_kind, hypotheses)]
    return [*lots.shuffled(others)[:_STATEMENTS_IN_AN_EXAM], *hypotheses, *lines, *exam_kinds(seed)]


def _task(kind: str, seed: int, place: int) -> Exercise | Recall | Hypotheses:
    if result := hypotheses_kinds().get(kind):
        return Hypotheses.of(kind, result, seed)
    return all_recalls().get(kind) or make_exercise(kind, seed, place)


def _exercises(kinds: Sequence[str], seed: int) -> Steps:
    steps = [TypedAnswer(_task(kind, seed, place), f"{place + 1} of {len(kinds)}") for place, kind in enumerate(kinds)]
    yield from steps
    right = sum(bool(step.was_right_unaided) for step in steps)
    prose = f"You got *{right} of {len(steps)}* right at the first try, with no hint."
    if right < len(steps):
        lessons = sorted({lesson_of_kind(step.exercise.kind) or 0 for step in steps if not step.was_right_unaided})
        prose += f" Revise {'lesson' if len(lessons) == 1 else 'lessons'} {', '.join(map(str, lessons))}."
        prose += " What you missed comes back tomorrow, at the top of the course."
    rows: list[list[Text]] = []
    for step in steps:
        kind = step.exercise.kind
        mark = Span("●", "good") if step.was_right_unaided else Span("×", "bad bold")
        rows.append([mark, step.exercise.title, dim(f"lesson {lesson_of_kind(kind)}")])
    ending = Ending(prose, WordTable(rows, "<<<"))
    ending.is_last = True
    ending.onward = "Back to the course"
    yield ending
