"""The course on the screen."""

import pytest

from bandit_tui.features.course.model.steps import Experiment, Practice, Question
from bandit_tui.features.course.model.syllabus import EXAM
from bandit_tui.features.course.model.tasks import NextLine, TypedAnswer
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.profile import load_profile
from tests.app.test_snapshots import TextFile, picture
from tests.driver import opened, playing
from tests.features.course.learner import right_answer


async def by_keys(ui, step):
    if isinstance(step, Practice):
        await ui.hold("121")
        await ui.press(*(["1"] * 4 if step.live.settings.stakes else ["f"]))
    elif isinstance(step, Experiment):
        await ui.press("up" if step.dials[0].value == step.dials[0].stops[0] else "down")
        return await ui.press("enter" if step.may_go_on else "tab")
    elif isinstance(step, NextLine):
        await ui.press(str(step.right_option + 1))
    elif isinstance(step, TypedAnswer):
        await ui.press(*right_answer(step), "enter")
        assert "Right." in ui.text
    await ui.press("2" if isinstance(step, Question) else "enter")


async def by_mouse(ui, step):
    if isinstance(step, Practice) and step.live.settings.stakes:
        while step.may_pull:
            await ui.click("│")
    elif isinstance(step, Practice):
        await ui.click("│")
        await ui.click("Stop looking" if step.open_ended else "Finish on")
        if step.open_ended:
            return None
    elif isinstance(step, Experiment):
        await ui.click("›" if step.dials[-1].value == step.dials[-1].stops[0] else "‹")
        return await ui.click("Enter" if step.may_go_on else "Skip")
    elif isinstance(step, NextLine):
        await ui.click(f"[{step.right_option + 1}]")
    elif isinstance(step, TypedAnswer):
        await ui.click("Tab")
        await ui.click("Tab")
    await ui.click("[2]" if isinstance(step, Question) else "Enter")


@pytest.mark.parametrize("act", [by_keys, by_mouse])
@pytest.mark.parametrize("number", [1, 4, 12, 13])  # which have every kind of step between them
@pytest.mark.slow
async def test_a_whole_lesson(number, act, home):
    async with opened(Open(Place.LESSON, number, 7)) as ui:
        await ui.finish_work()
        lesson = ui.app.screen.lesson
        while getattr(ui.app.screen, "lesson", None) is lesson:
            step = lesson.step
            dials = [dial.value for dial in getattr(step, "dials", ())]
            await act(ui, step)
            await ui.finish_work()
            assert step.is_last or lesson.step is not step
            assert not dials or dials != [dial.value for dial in step.dials]
        assert {1: "Lesson 2 of", 4: "Lesson 5 of", 12: "Mock exam", 13: "Lesson 4 of"}[number] in ui.text
    assert (load_profile().lessons_done, load_profile().lessons_left) == ({number}, {})
    assert not list(home.rglob("*.jsonl"))


@pytest.mark.slow
async def test_enter_checks_a_dial_and_a_lesson_is_taken_up_where_it_was_left():
    async with opened(Open(Place.LESSON, 6, 7)) as ui:
        for key in ("", "enter", "enter", "enter"):
            await ui.press(*key.split())
            await ui.finish_work()
        assert "Not yet" in ui.text
        await ui.press("up")
    async with opened(Open(Place.COURSE)) as ui:
        assert "◐ 6" in ui.text
        await ui.press("enter")
        await ui.until("σ 0.3 ")
        await ui.press(*["up"] * 4, "enter")
        await ui.until("The variance is never")
        await ui.choose("Start again")
        await ui.until("How noisy can one pull be?")


async def test_letters_are_typed_into_an_answer_and_open_nothing():
    async with opened(Open(Place.LESSON, EXAM, 7)) as ui:
        await ui.finish_work()
        await ui.press(*"sqrt(ln 55", "backspace", "enter")
        assert "sqrt(ln 5 " in ui.text
        assert "cannot be read" in ui.text
        await ui.press(*"^2)")
        assert "Read as sqrt(ln(5^2))" in ui.text


async def test_the_review_leads_from_a_mistake_to_its_lesson():
    for use in ("i", "See lesson"):
        async with playing(rounds=40, means=(0, 0, 0, 0, 1)) as ui:
            await ui.press("5", "f", "e")
            await ui.until("i opens lesson 3")
            await (ui.press(use) if use == "i" else ui.click("lesson 3"))
            await ui.until("Lesson 3 of 17")


async def test_a_step_waits_for_its_game_and_keeps_its_answer():
    async with opened(Open(Place.LESSON, 1, 7)) as ui:
        await ui.finish_work()
        await ui.press("enter")
        assert "0 of 20 pulls" in ui.text
        for key in ("1", "f", "enter", "2"):
            await ui.press(key)
            await ui.finish_work()
        await ui.press("b")
        assert "You said" not in ui.text
        await ui.press("backspace", "1")
        assert "You said: Machine 2" in ui.text
    assert load_profile().lessons_done == set()


async def test_the_course_opens_from_a_game_and_leads_back_to_it():
    async with playing() as ui:
        await ui.press("1", "i")
        assert ui.screen == "Course"
        await ui.press("escape")
        assert "round 2/100" in ui.text


SCENES = {
    "contents": (Open(Place.COURSE, 7), ""),
    "play": (Open(Place.LESSON, 1, 7), "1 2 2"),
    "ending": (Open(Place.LESSON, 1, 7), "1 2 f enter 2 enter enter enter"),
    "threshold": (Open(Place.LESSON, 8, 7), "tab 1 up up up up"),
    "finale": (Open(Place.LESSON, 12, 7), "1 2 enter enter tab enter 3 enter enter 1"),
    "proof": (Open(Place.LESSON, 15, 7), "enter 1"),
    "exercise": (Open(Place.LESSON, EXAM, 7), "tab tab enter " * 7 + "9 enter"),
    "from-memory": (Open(Place.LESSON, EXAM, 7), "tab tab enter " * 5 + "e p s / n"),
    "hypotheses": (Open(Place.LESSON, EXAM, 7), "tab tab enter " * 2 + "1 enter"),
    "summary": (Open(Place.SUMMARY), ""),
}


@pytest.mark.parametrize("scene", SCENES)
async def test_screen(scene, snapshot):
    opening, keys = SCENES[scene]
    async with opened(opening) as ui:
        await ui.finish_work()
        for key in keys.split():
            await ui.press(key)
            await ui.finish_work()
        assert picture(ui) == snapshot(extension_class=TextFile)


async def test_help_speaks_of_rewards_in_a_lessons_game_of_rewards():
    async with opened(Open(Place.LESSON, 10, 7)) as ui:
        await ui.finish_work()
        for key in ("enter", "3"):
            await ui.press(key)
            await ui.finish_work()
        await ui.press("question_mark")
        assert "the higher total wins" in ui.text


@pytest.mark.parametrize(("row", "screen"), [("The lab", "Lab"), ("The proof at work", "Proof")])
async def test_the_lab_and_the_proof_open_from_the_course_and_number_their_views_alike(row, screen):
    async with opened(Open(Place.COURSE)) as ui:
        await ui.click(row)
        assert ui.screen == screen
        labels = ui.app.screen.VIEWS.values()
        assert [int(label[0]) for label in labels] == list(range(1, len(labels) + 1))
