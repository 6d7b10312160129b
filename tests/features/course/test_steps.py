"""What each input does to a lesson, with no screen."""

import pickle
import subprocess
import sys

import pytest

from bandit_tui.features.course.model.steps import Experiment, LessonInProgress
from bandit_tui.features.course.model.syllabus import LESSON_NUMBERS
from bandit_tui.kit.text import plain
from tests.features.course.learner import take

WITH_NO_TERMINAL = """
import sys
sys.modules.update(dict.fromkeys(["rich", "textual", "click"]))
from bandit_tui.features.course.model.steps import LessonInProgress

number = 1
while number:
    lesson = LessonInProgress(number, 7)
    while not lesson.is_at_the_end:
        lesson.go_on()
        step = lesson.step
        step.pull(1) or step.give_answer(1)
        step.finish()
        step.choose_dial(1)
        step.turn(1)
        assert step.prose and step.picture and step.controls()
    print(number, end=" ")
    number = lesson.following
"""


def begun(number):
    lesson = LessonInProgress(number, 7)
    lesson.go_on()
    return lesson


def test_the_whole_course_needs_no_terminal():
    taken = subprocess.run([sys.executable, "-c", WITH_NO_TERMINAL], capture_output=True, text=True, timeout=120)
    assert taken.stdout.split() == [str(number) for number in LESSON_NUMBERS], taken.stderr


@pytest.mark.parametrize("number", LESSON_NUMBERS)
def test_a_picture_holds_no_closure(number):
    assert pickle.dumps([step.picture for step in take(number)])


def test_a_game_must_be_played_out_on_its_own_machines():
    lesson = begun(1)
    game = lesson.step
    assert not game.pull(2)
    assert not game.give_answer(0)
    assert game.pull(1)
    assert plain(game.controls()) == "1-2 or a click pulls   f Finish on machine 2"
    lesson.go_on()
    assert lesson.step is game
    game.finish()
    assert game.game.pulls["you"].tolist() == [1] * 20
    lesson.go_on()
    assert lesson.step is not game


def test_an_open_ended_game_cannot_be_finished_or_taken_up_again():
    lesson = begun(4)
    lesson.step.pull(0)
    lesson.step.finish()
    lesson.go_on()
    lesson.go_back()
    assert not lesson.step.pull(0)
    assert lesson.step.game.played == 1


def test_a_question_waits_for_one_of_its_options_and_keeps_it():
    lesson = begun(2)
    question = lesson.step
    assert not question.give_answer(2)
    lesson.go_on()
    assert lesson.step is question
    assert question.give_answer(1)
    lesson.go_on()
    lesson.go_back()
    lesson.go_back()
    assert not lesson.step.give_answer(0)
    assert plain(lesson.step.controls()) == "You said: Machine 2   Enter Go on"


def test_choosing_a_dial_turns_none_and_a_dial_stops_at_its_ends():
    (step,) = (step for step in take(4) if isinstance(step, Experiment))
    step.choose_dial(1)
    assert [dial.value for dial in step.dials] == [5, 5_000]
    step.turn(1)
    step.turn(1)
    step.turn(-9, dial=0)
    assert [dial.value for dial in step.dials] == [1, 50_000]
    assert step.chosen == 0


def test_a_lesson_stays_on_its_ending_which_names_what_follows():
    lesson = begun(6)
    for _ in range(20):
        lesson.step.give_answer(0)
        lesson.go_on()
    assert lesson.is_at_the_end
    assert plain(lesson.step.controls()) == "Enter Next: Be optimistic"
    assert plain(take(10)[-1].controls()) == "Enter Back to the course"
