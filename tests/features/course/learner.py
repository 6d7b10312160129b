"""Takes a lesson with no screen."""

import itertools
import random

from bandit_tui.features.course.steps import Ending, Experiment, Practice, Question
from bandit_tui.features.course.syllabus import LessonInProgress
from bandit_tui.kit.text import plain


def take(number, seed=7, pulls=None, answer=None):
    """Returns its steps. The pulls and the answers are random unless they are given."""
    chance = random.Random(seed)
    lesson = LessonInProgress(number, seed)
    while not isinstance(lesson.step, Ending):
        lesson.go_on()
        step = lesson.step
        if isinstance(step, Question):
            step.answer = chance.randrange(len(step.options)) if answer is None else answer
        if isinstance(step, Practice):
            for machine in chance.choices(range(step.live.settings.arms), k=15) if pulls is None else pulls:
                step.pull(machine)
            if not step.open_ended:
                step.finish()
    return lesson.steps


def every_position(step):
    """Yields the step with its dials in each of their positions."""
    dials = step.dials if isinstance(step, Experiment) else ()
    for values in itertools.product(*(dial.stops for dial in dials)):
        yield turned(step, *values) if values else step


def turned(step, *values):
    for dial, value in zip(step.dials, values, strict=True):
        assert value in dial.stops
        dial.value = value
    return step


def picture_text(step):
    return " ".join(" ".join(map(plain, step.draw(78, 16))).split())
