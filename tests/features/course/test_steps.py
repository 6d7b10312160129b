"""What each input does to a lesson, with no screen."""

import pickle
import random
import subprocess
import sys
from datetime import timedelta

import pytest

from bandit_tui.core import clock
from bandit_tui.features.course.model.steps import Experiment
from bandit_tui.features.course.model.summary import result_of_kind
from bandit_tui.features.course.model.syllabus import (
    EXAM,
    LESSON_NUMBERS,
    MISSED,
    due_kinds,
    lesson_of_kind,
    where_you_stand,
)
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.kit.text import plain
from bandit_tui.storage.profile import LessonPlace, Profile, load_profile
from tests.features.course.learner import do, picture_text, take

WITH_NO_TERMINAL = """
import sys
sys.modules.update(dict.fromkeys(["rich", "textual", "click"]))
from bandit_tui.features.course.model.taking import LessonInProgress

number = 1
while number:
    lesson = LessonInProgress(number, 7)
    while not lesson.is_at_the_end:
        lesson.go_on()
        step = lesson.step
        for choice in (1, 1, 1, 1, 0, 2):
            step.pull(choice) or step.give_answer(choice)
            step.skip()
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


@pytest.mark.slow
def test_the_whole_course_needs_no_terminal():
    taken = subprocess.run([sys.executable, "-c", WITH_NO_TERMINAL], capture_output=True, text=True, timeout=120)
    assert taken.stdout.split() == [
        "1",
        "2",
        "3",
        "13",
        "4",
        "5",
        "14",
        "6",
        "15",
        "16",
        "7",
        "8",
        "17",
        "9",
        "10",
        "11",
        "12",
    ], taken.stderr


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


@pytest.mark.parametrize(
    ("number", "typed", "onward"),
    [(6, 5, "Next: Proof: Chernoff"), (17, 5, "Next: Break it"), (12, 1, "Back to the course")],
)
def test_a_lesson_ends_on_its_exercises_and_names_what_follows(number, typed, onward):
    lesson = begun(number)
    for _ in range(45):
        do(lesson.step, random.Random(1))
        lesson.go_on()
    assert lesson.is_at_the_end
    assert [type(step).__name__ for step in lesson.steps[-1 - typed :]] == ["Ending", *["TypedAnswer"] * typed]
    assert plain(lesson.step.controls()) == f"Enter {onward}"


def shown(lesson):
    return [(step.prose, picture_text(step), plain(step.controls())) for step in lesson.steps], lesson.position


@pytest.mark.parametrize(("which", "steps"), [(1, 5), (4, 11), (7, 3), (12, 11), (14, 3), (EXAM, 2)])
def test_a_lesson_resumes_as_it_was_left(which, steps):
    lesson = LessonInProgress(which)
    lesson.begin()
    for _ in range(steps):
        lesson.step.turn(1)
        lesson.step.give_answer(0)
        do(lesson.step, random.Random(1))
        lesson.go_on()
    lesson.go_back()
    lesson.save()
    again = LessonInProgress(which, None, load_profile())
    again.begin()
    assert shown(again) == shown(lesson)
    afresh = LessonInProgress(which, 5, load_profile())
    afresh.begin()
    assert (afresh.seed, len(afresh.steps)) == (5, 1)


@pytest.mark.parametrize(("step", "prose"), [(2, "Hoeffding's lemma"), (5, "add the two losses"), (9, "Exercise")])
def test_a_place_is_found_again_in_a_lesson_that_has_gained_steps_since(step, prose):
    inputs = [[], [1, 0.5], [1, 0.5], [1], [1, 10], [2], [], [], [1, 1], [0, 0]]
    lesson = LessonInProgress(6, None, Profile(lessons_left={"6": LessonPlace(7, inputs, step)}))
    lesson.begin()
    assert prose in lesson.step.prose
    assert [step.inputs for step in lesson.steps if step.inputs] == [each for each in inputs if each]


@pytest.mark.parametrize("which", [1, 4, 14, EXAM])
def test_a_place_that_does_not_fit_its_lesson_does_no_harm(which):
    place = LessonPlace(seed=7, inputs=[[-1, 1e300, 0.5, 1]] * 40, step=99)
    lesson = LessonInProgress(which, None, Profile(lessons_left={str(which): place}))
    lesson.begin()
    assert lesson.position == len(lesson.steps) - 1
    assert picture_text(lesson.step)


def test_a_missed_exercise_comes_back_tomorrow_and_is_counted_once(monkeypatch):
    exam = LessonInProgress(EXAM, 7)
    exam.begin()
    missed = exam.step.exercise.kind
    exam.step.submit("123456")
    exam.save()
    assert due_kinds(load_profile()) == []
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    exam = LessonInProgress(EXAM, None, load_profile())
    exam.begin()
    while not exam.is_at_the_end:
        do(exam.step, random.Random(1))
        exam.go_on()
        exam.save()
    assert "14 of 15" in exam.step.prose
    assert f"Revise lesson {lesson_of_kind(missed)}." in exam.step.prose
    assert where_you_stand(load_profile()) == "1 exercise that you missed, to try again"
    again = LessonInProgress(MISSED, None, load_profile())
    again.begin()
    assert again.step.exercise.kind == missed
    do(again.step, random.Random(1))
    again.save()
    assert (due_kinds(load_profile()), load_profile().lessons_left) == ([], {})


def kinds_of(exam):
    exam.begin()
    while not exam.is_at_the_end:
        do(exam.step, random.Random(1))
        exam.go_on()
    return [step.exercise.kind for step in exam.steps[:-1]]


def test_an_exam_asks_for_definitions_before_a_proof_can_show_them():
    for seed in range(25):
        kinds = kinds_of(LessonInProgress(EXAM, seed))
        assert [kind.split("-")[0] for kind in kinds[:7]] == ["statement"] * 2 + ["hypotheses"] * 2 + ["line"] * 3
        assert len({kind.partition("-")[2] for kind in kinds[:4]}) == 4
        proved = {lesson for kind in kinds[2:4] for lesson in result_of_kind(kind).lessons}
        assert not proved & set(map(lesson_of_kind, kinds[4:7]))


def test_an_exam_that_was_stored_without_its_kinds_keeps_its_questions():
    exam = LessonInProgress(EXAM, None, Profile(lessons_left={EXAM: LessonPlace(7, [[0, 1], [0, 0]], 1)}))
    assert kinds_of(exam) == [
        "index-rewards",
        "chebyshev",
        "best-lambda",
        "union",
        "sigma-sum",
        "pulls-needed",
        "next-pull-rewards",
        "commit",
        "line-chernoff",
        "line-tail",
        "line-regret",
    ]
