from bandit_tui.core.options import Options, make_settings
from bandit_tui.kit.ui.requests import Open, Place
from tests.driver import opened


def racing(size=(80, 24)):
    return opened(Open(Place.RACE, make_settings(Options(seed=4866))), size)


async def test_the_race_opens_from_the_course_plays_by_itself_and_can_be_paused_and_skipped():
    async with opened(Open(Place.COURSE, 4866)) as ui:
        await ui.click("The race")
        assert ui.screen == "Race"
        await ui.until("Who leads")
        await ui.press("home")
        assert "round 0 of" in ui.text
        assert "won" not in ui.text
        await ui.press("p")
        await ui.until("━")
        await ui.press("p")
        assert not ui.app.screen.playback.running
        await ui.press("end")
        assert "Greedy won 78 of the 100 games" in ui.text


async def test_fresh_games_start_over_and_end_otherwise():
    async with racing() as ui:
        await ui.press("end")
        await ui.finish_work()
        before = ui.text
        await ui.press("r")
        assert ui.app.screen.playback.running
        await ui.press("end")
        await ui.finish_work()
        assert "Greedy won" in ui.text
        assert ui.text != before


async def test_enter_skips_to_the_answer_and_then_opens_the_lesson():
    async with racing() as ui:
        await ui.finish_work()
        await ui.press("enter")
        assert "Greedy won" in ui.text
        await ui.press("enter")
        assert ui.screen == "Lesson"


async def test_the_mouse_skips_and_takes_each_way_onward_in_the_smallest_window():
    async with racing((60, 20)) as ui:
        requests = []
        ui.app.screen.request = requests.append
        await ui.click("Skip")
        await ui.finish_work()
        await ui.click("Lesson")
        await ui.press("ctrl+p", *"Proof")
        await ui.until("See why UCB works")
        await ui.finish_work()
        await ui.press("enter")
        await ui.settle()
        assert [(one.place, one.arguments) for one in requests] == [(Place.LESSON, (4,)), (Place.PROOF, ())]
        await ui.click("New game")
        assert ui.screen == "NewGame"
