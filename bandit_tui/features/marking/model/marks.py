"""The points of each student for each task, with the reasons."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.runs.results import standard_error
from bandit_tui.storage.assignments import Assignment

LEAST_STANDARD_ERRORS = 3  # with 2, a copy of the policy to beat would win a few times in a hundred
LEAST_LEAD = 0.02  # of the policy to beat; a copy of it with ln(t − 1) for ln t is a little ahead, given enough games


class RegretComparison(msgspec.Struct, frozen=True):
    """A student's mean pseudo-regret beside the one to beat."""

    mean: float
    bar: float
    margin: float  # the least difference that counts

    @classmethod
    def of(cls, regrets: Floats, bar: Floats | float) -> "RegretComparison":
        """`bar` is a number, or another policy's pseudo-regret in the same games."""
        margin = LEAST_STANDARD_ERRORS * (standard_error(bar - regrets) or 0)
        mean_bar = float(np.mean(bar))
        if isinstance(bar, np.ndarray):
            margin = max(margin, LEAST_LEAD * mean_bar)
        return cls(float(regrets.mean()), mean_bar, margin)

    @property
    def is_below(self) -> bool:
        return self.mean < self.bar - self.margin

    @property
    def is_too_close(self) -> bool:
        return not self.is_below and self.mean <= self.bar + self.margin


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
