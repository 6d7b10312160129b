"""The sentences of a mark, and a student's feedback."""

import os
import textwrap
from collections.abc import Mapping, Sequence
from statistics import median

from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.features.marking.model.marks import Gradebook, StudentMarks, TaskMark
from bandit_tui.features.marking.model.regret_bar import LEAST_LEAD, RegretComparison
from bandit_tui.kit.numbers import fixed
from bandit_tui.storage.assignments import Task

WIDTH = 100
UNDECIDED_GLOSS = "An undecided task is neither passed nor failed: a person has to look at it."


def could_not_play(error: BanditError) -> str:
    return f"It could not be played: {str(error).rstrip('.')}."


def plays_alike(games: int, reference: str) -> str:
    return f"In {games:,} games, nothing set its play apart from that of {reference}."


def marks_differ(marks: Mapping[str, TaskMark]) -> str:
    """Say what each file would get, where it cannot be told which of them is meant."""
    shared = os.path.commonprefix(list(marks))  # noqa: RUF071 (it is cut back to a whole folder)
    start = shared.rfind(os.sep) + 1
    each = [f"{file[start:]}: {_points(mark.points, mark.out_of)}" for file, mark in marks.items()]
    return f"It cannot be told which file is meant, and their marks differ ({'; '.join(each)})."


def regret_reason(task: Task, found: RegretComparison) -> str:
    mean = f"Its mean pseudo-regret in {found.games:,} games was {fixed(found.mean)}"
    if isinstance(task.regret_below, BuiltinPolicy):
        mean += f", and that of {task.regret_below.spec} was {fixed(found.bar)}"
        rule = f"The points need a lead of {LEAST_LEAD:.0%}, which is a mean below {fixed(found.needed)}"
    else:
        rule = f"The points need a mean below {found.bar:g}"
    if found.is_below is None:
        return f"{mean}. {rule}, and it is too close to that to call."
    return f"{mean}. {rule}, and it is clearly {'below' if found.is_below else 'above'} that."


def regret_feedback(regrets: Sequence[float]) -> tuple[str, ...]:
    """Say how the regret was spread over the games, which tells too much exploring from too little."""
    text = (
        "Pseudo-regret adds up how far the mean of each pulled machine was from the best mean. "
        f"It was {fixed(median(regrets))} in the middle game, and {fixed(max(regrets))} in the worst. "
        "If a few games are far worse than the rest, a policy settles on a wrong machine and should explore more. "
        "If all are alike, it keeps pulling machines that it could have ruled out."
    )
    return tuple(textwrap.wrap(text, WIDTH))


def task_feedback(task: TaskMark) -> list[str]:
    return [*textwrap.wrap(task.reason, WIDTH), *([""] if task.feedback else []), *task.feedback]


def student_feedback(book: Gradebook, marks: StudentMarks) -> list[str]:
    """Return the lines of a student's feedback. They hold no seed."""
    lines = [f"{book.title}: {marks.student}", *textwrap.wrap(total(marks, book.out_of), WIDTH)]
    for note in marks.notes:
        lines += ["", *textwrap.wrap(f"Note: {note}", WIDTH)]
    for task in marks.tasks:
        heading = f"{task.name}: {_points(task.points, task.out_of)}"
        lines += ["", heading, "-" * len(heading), *task_feedback(task)]
    return lines


def total(marks: StudentMarks, out_of: float) -> str:
    if marks.points is not None:
        return f"{marks.points:g} of {out_of:g} points"
    won = sum(task.points or 0 for task in marks.tasks)
    still_open = sum(task.out_of for task in marks.tasks if task.points is None)
    return f"{won:g} of {out_of:g} points so far, with {still_open:g} undecided. {UNDECIDED_GLOSS}"


def _points(points: float | None, out_of: float) -> str:
    return "undecided" if points is None else f"{points:g} of {out_of:g}"
