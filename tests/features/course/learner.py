"""Takes a lesson with no screen."""

import itertools
import random

from bandit_tui.features.course.model.steps import Experiment, LessonInProgress, Practice, Question
from bandit_tui.features.course.views import draw_picture
from bandit_tui.kit.text import plain


def take(number, seed=7, pulls=None, answer=None):
    """Take a lesson to its end and return its steps. The pulls and the answers are random unless they are given."""
    chance = random.Random(seed)
    lesson = LessonInProgress(number, seed)
    while not lesson.is_at_the_end:
        lesson.go_on()
        step = lesson.step
        if isinstance(step, Question):
            step.give_answer(
                chance.randrange(len(step.options)) if answer is None else min(answer, len(step.options) - 1)
            )
        if isinstance(step, Practice):
            for machine in chance.choices(range(step.live.settings.arms), k=15) if pulls is None else pulls:
                step.pull(machine)
            step.finish()
    return lesson.steps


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
