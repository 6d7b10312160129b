import pytest

from bandit_tui.features.lab.model.experiment import LAB_FAMILIES, make_lab
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.ui.requests import Open, Place
from tests.driver import opened


@pytest.mark.parametrize("family", LAB_FAMILIES)
async def test_all_views_fit_80_by_24(family):
    async with opened(Open(Place.LAB, make_lab(family))) as ui:
        words = {"1": "too small", "2": "Chebyshev", "3": "proxy", "right right up": "ψ = ∞", "4": "miss"}
        for keys, word in (words | {"right right down": "bonus", "5": "Each λ", "6": "the sum"}).items():
            await ui.press(*keys.split())
            assert word in ui.text
            lines = ui.app.screen.picture.draw(80, 21)
            assert len(lines) <= 21
            assert max(map(width_of, lines)) <= 80


async def test_the_pictures_follow_the_dials():
    async with opened(Open(Place.LAB, make_lab())) as ui:
        await ui.press("2")
        await ui.finish_work()
        assert "0.01954" in ui.text
        await ui.press("up")
        assert ui.app.screen.state.lab.n > 50
        assert "0.01954" not in ui.text
        await ui.press("down")
        assert "0.01954" in ui.text


async def test_the_mouse_turns_a_dial_and_changes_the_view():
    async with opened(Open(Place.LAB, make_lab())) as ui:
        await ui.click("› ‹level")
        assert "n 100" in ui.text
        await ui.click("Confidence")
        assert "miss rate" in ui.text


async def test_it_opens_on_a_question_about_ucb_and_delta_can_be_tied_to_the_round():
    async with opened(Open(Place.LAB, make_lab())) as ui:
        assert "How large must UCB's bonus be" in ui.text
        assert "Markov" not in ui.text
        await ui.press("right", "right", "up", "left", "up")
        assert "How large must UCB's bonus be" in ui.text
        assert "round t 20" in ui.text
        await ui.press("right", "up")
        assert "level δ 0.05" in ui.text


async def test_turning_lambda_finds_the_best_bound():
    async with opened(Open(Place.LAB, make_lab())) as ui:
        await ui.press("5")
        assert "Turn λ up" in ui.text
        await ui.press(*["up"] * 7)
        assert "λ = 30 0.1054" in ui.text
        assert "The best" in ui.text
        await ui.press("up")
        assert "Turn λ down" in ui.text


async def test_a_sum_follows_its_machines():
    async with opened(Open(Place.LAB, make_lab())) as ui:
        await ui.press("6")
        assert "σ² = 1.5" in ui.text
        await ui.press("up")
        assert "σ² = 2.25" in ui.text


@pytest.mark.slow
async def test_rewards_are_spoken_in_every_view_and_turn_the_right_way():
    async with opened(Open(Place.LAB, make_lab(mean=0.8, rewards=True))) as ui:
        await ui.press("left", "up")
        assert "true mean μ = 0.9" in ui.text
        await ui.press("left", "up", "left", "left", "up")
        assert "round t 10" in ui.text
        for key in "012345":
            await ui.press(key)
            assert "m̂" not in ui.text
