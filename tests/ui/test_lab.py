import pytest

from bandit_tui.analysis.lab.experiment import LAB_FAMILIES, make_lab
from bandit_tui.render.lines import width_of
from tests.ui.driver import opened


@pytest.mark.parametrize("family", LAB_FAMILIES)
async def test_all_three_views_fit_80_by_24(family):
    async with opened(lambda app: app.lab(make_lab(family))) as ui:
        for key, word in (("1", "Chebyshev"), ("2", "proxy"), ("x", "exponential"), ("3", "miss"), ("d", "UCB")):
            await ui.press(key)
            assert word in ui.text
            lines = ui.app.screen.body(80, 23)
            assert len(lines) <= 23
            assert max(map(width_of, lines)) <= 80


async def test_the_pictures_follow_the_dials():
    async with opened(lambda app: app.lab(make_lab())) as ui:
        await ui.finish_work()
        assert "0.01954" in ui.text
        await ui.press("up")
        assert ui.app.screen.bench.lab.n > 50
        assert "0.01954" not in ui.text
        await ui.press("down")
        assert "0.01954" in ui.text
