"""The sentences of a mark, and a student's feedback."""

import textwrap

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.features.marking.model.marks import Gradebook, RegretComparison, StudentMarks, TaskMark
from bandit_tui.kit.numbers import fixed
from bandit_tui.storage.assignments import Task

_WIDTH = 100


def could_not_play(cause: str) -> str:
    return f"It could not be played: {cause.rstrip('.')}."


def plays_alike(task: Task) -> str:
    assert task.plays_like
    return f"In {task.runs:,} games, nothing set its play apart from that of {task.plays_like.spec}."


def regret_reason(task: Task, found: RegretComparison) -> str:
    bar = f"the limit of {found.bar:g}"
    if isinstance(task.regret_below, BuiltinPolicy):
        bar = f"the {fixed(found.bar)} of {task.regret_below.spec}"
    mean = f"Its mean pseudo-regret in {task.runs:,} games was {fixed(found.mean)}"
    if found.is_too_close:
        return f"{mean}, against {bar}: too close to call. The points need a lead of more than {fixed(found.margin)}."
    return f"{mean}, clearly {'below' if found.is_below else 'above'} {bar}."


def regret_feedback(found: RegretComparison, regrets: Floats) -> tuple[str, ...]:
    """Say how the regret was spread over the games, which tells too much exploring from too little."""
    if found.is_below:
        return ()
    text = (
        "Pseudo-regret adds up how far the mean of each pulled machine was from the best mean. "
        f"It was {fixed(float(np.median(regrets)))} in the middle game, and {fixed(regrets.max())} in the worst. "
        "If a few games are far worse than the rest, a policy settles on a wrong machine and should explore more. "
        "If all are alike, it keeps pulling machines that it could have ruled out."
    )
    return tuple(textwrap.wrap(text, _WIDTH))


def task_feedback(task: TaskMark) -> list[str]:
    return [*textwrap.wrap(task.reason, _WIDTH), *([""] if task.feedback else []), *task.feedback]


def student_feedback(book: Gradebook, marks: StudentMarks) -> list[str]:
    """Return the lines of a student's feedback. They hold no seed."""
    lines = [f"{book.title}: {marks.student}", f"{marks.points:g} of {book.out_of:g} points"]
    for note in marks.notes:
        lines += ["", *textwrap.wrap(f"Note: {note}", _WIDTH)]
    for task in marks.tasks:
        heading = f"{task.name}: {task.points:g} of {task.out_of:g}"
        lines += ["", heading, "-" * len(heading), *task_feedback(task)]
    return lines
