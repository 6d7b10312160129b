"""The course on the screen."""

import pytest

from bandit_tui.features.course.model.steps import Ending, Experiment, Practice, Question
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.profile import load_profile
from tests.app.test_snapshots import TextFile, picture
from tests.driver import opened, playing


async def by_keys(ui, step):
    if isinstance(step, Practice):
        await ui.hold("121")
        await ui.press("f")
    elif isinstance(step, Experiment):
        await ui.press("up" if step.dials[0].value == step.dials[0].stops[0] else "down")
    await ui.press("2" if isinstance(step, Question) else "enter")


async def by_mouse(ui, step):
    if isinstance(step, Practice):
        await ui.click("│")
        await ui.click("Stop looking" if step.open_ended else "Finish on")
        if step.open_ended:
            return
    elif isinstance(step, Experiment):
        await ui.click("›" if step.dials[-1].value == step.dials[-1].stops[0] else "‹")
    await ui.click("[2]" if isinstance(step, Question) else "Enter")


@pytest.mark.parametrize("act", [by_keys, by_mouse])
async def test_the_whole_course(act, home):
    async with opened(Open(Place.COURSE, 7)) as ui:
        assert "0 done" in ui.text
        await (ui.press("enter") if act is by_keys else ui.click("Two machines"))
        endings = 0
        while ui.screen == "Lesson":
            await ui.finish_work()
            lesson = ui.app.screen.lesson
            step = lesson.step
            dials = [dial.value for dial in getattr(step, "dials", ())]
            await act(ui, step)
            await ui.app.workers.wait_for_complete()
            assert isinstance(step, Ending) or lesson.step is not step
            assert not dials or dials != [dial.value for dial in step.dials]
            endings += isinstance(step, Ending)
        assert endings == 10
        assert "10 done" in ui.text
    assert load_profile().lessons_done == set(range(1, 11))
    assert not list(home.rglob("*.jsonl"))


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
    "threshold": (Open(Place.LESSON, 8, 7), "enter 1 up up up up"),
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
