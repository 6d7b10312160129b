"""Takes a lesson with no screen."""

import itertools
import random

from bandit_tui.features.course.model.exercises.recall import Hypotheses, Recall
from bandit_tui.features.course.model.steps import Ending, Experiment, Practice, Question
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.features.course.model.tasks import NextLine, TypedAnswer
from bandit_tui.features.course.views import draw_picture
from bandit_tui.kit.text import plain


def take(number, seed=7, pulls=None, answer=None):
    """Take a lesson and return its steps up to its ending. Pulls and answers are random unless they are given."""
    chance = random.Random(seed)
    lesson = LessonInProgress(number, seed)
    while not isinstance(lesson.step, Ending):
        lesson.go_on()
        do(lesson.step, chance, pulls, answer)
    return lesson.steps


def do(step, chance, pulls=None, answer=None):
    if isinstance(step, Question):
        step.give_answer(chance.randrange(len(step.options)) if answer is None else min(answer, len(step.options) - 1))
    elif isinstance(step, NextLine):
        step.give_answer(step.right_option)
    elif isinstance(step, Practice):
        for machine in chance.choices(range(step.live.settings.arms), k=15) if pulls is None else pulls:
            step.pull(machine)
        while not (step.may_go_on or step.live.played) or (step.live.settings.stakes and step.may_pull):
            step.pull(0)
        step.finish()
    elif isinstance(step, TypedAnswer):
        step.submit(right_answer(step))
    else:
        step.skip()


def right_answer(step):
    task = step.exercise
    if isinstance(task, Hypotheses):
        needed = [text for text, _ in task.result.assumes]
        return " ".join(row[0] for row in task.lines if row[3:] in needed)
    return task.blank.formula if isinstance(task, Recall) else str(task.working.answer)


def every_position(step):
    """Yield the step with its dials in each of their positions."""
    dials = step.dials if isinstance(step, Experiment) else ()
    for values in itertools.product(*(dial.stops for dial in dials)):
        yield turned(step, *values) if values else step


def turned(step, *values):
    for dial, value in zip(step.dials, values, strict=True):
        assert value in dial.stops
        dial.value = value
    return step


def picture_text(step):
    return " ".join(" ".join(map(plain, draw_picture(step.picture, 78, 16))).split())
