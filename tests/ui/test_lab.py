import pytest

from bandit_tui.analysis.lab.experiment import LAB_FAMILIES, make_lab
from bandit_tui.render.lines import width_of
from bandit_tui.ui.messages import LabRequested
from tests.ui.driver import opened


@pytest.mark.parametrize("family", LAB_FAMILIES)
async def test_all_three_views_fit_80_by_24(family):
    async with opened(LabRequested(make_lab(family))) as ui:
        for key, word in (("1", "Chebyshev"), ("2", "proxy"), ("x", "exponential"), ("3", "miss"), ("d", "UCB")):
            await ui.press(key)
            assert word in ui.text
            lines = ui.app.screen.picture.draw(80, 21)
            assert len(lines) <= 21
            assert max(map(width_of, lines)) <= 80


async def test_the_pictures_follow_the_dials():
    async with opened(LabRequested(make_lab())) as ui:
        await ui.finish_work()
        assert "0.01954" in ui.text
        await ui.press("up")
        assert ui.app.screen.controls.lab.n > 50
        assert "0.01954" not in ui.text
        await ui.press("down")
        assert "0.01954" in ui.text


async def test_the_mouse_turns_a_dial_and_changes_the_view():
    async with opened(LabRequested(make_lab())) as ui:
        await ui.click("› ‹ε")
        assert "n 100" in ui.text
        await ui.click("Confidence")
        assert "miss rate" in ui.text
