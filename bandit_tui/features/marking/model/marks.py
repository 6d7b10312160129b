"""The points of each student for each task, with the reasons."""

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.runs.results import standard_error
from bandit_tui.features.marking.model.tournament import is_clearly_positive
from bandit_tui.storage.assignments import Assignment


class RegretComparison(msgspec.Struct, frozen=True):
    """A student's mean pseudo-regret beside the one to beat."""

    mean: float
    bar: float
    standard_error: float  # of their difference, game by game
    is_below: bool
    is_too_close: bool

    @classmethod
    def of(cls, regrets: Floats, bar: Floats | float) -> "RegretComparison":
        """`bar` is a number, or another policy's pseudo-regret in the same games."""
        saved = bar - regrets
        is_below = is_clearly_positive(saved)
        return cls(
            mean=float(regrets.mean()),
            bar=float((regrets + saved).mean()),
            standard_error=standard_error(saved) or 0,
            is_below=is_below,
            is_too_close=not is_below and not is_clearly_positive(-saved),
        )


class TaskMark(msgspec.Struct, frozen=True):
    name: str
    points: float
    out_of: float
    reason: str
    feedback: tuple[str, ...] = ()  # lines that explain the reason


class StudentMarks(msgspec.Struct, frozen=True):
    student: str
    id: str | None  # on the course site
    file: str
    points: float
    tasks: tuple[TaskMark, ...]
    notes: tuple[str, ...]


class Gradebook(msgspec.Struct, frozen=True):
    """The marks of a class. Its fields, and theirs, are the keys of the JSON."""

    title: str
    seed: int
    out_of: float
    students: list[StudentMarks]

    @classmethod
    def of(cls, assignment: Assignment, students: list[StudentMarks]) -> "Gradebook":
        out_of = sum(task.points for task in assignment.tasks)
        return cls(assignment.title, assignment.tasks[0].settings.seed, out_of, students)
