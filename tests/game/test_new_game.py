import pytest

from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.play.model import good_games, scenario_games
from tests.driver import playing
from tests.games import settings_of

TO_THE_FORM = ("n", "end", "enter")


async def fill(ui, **fields):
    for name, value in fields.items():
        ui.app.screen.query_one(f"#{name}").value = value
        await ui.settle()


def test_the_games_offered_first_have_prices():
    assert {why_no_prices(offer.game.settings) for offer in good_games()} == {None}


async def test_the_first_offer_is_the_last_game_with_new_machines():
    async with playing("blind", scenario="needle") as ui:
        last = ui.app.game
        await ui.press("n", "enter")
        new = ui.app.game
    assert new.settings.seed != last.settings.seed
    assert (new.settings.means, new.header.show, new.header.lesson) == (
        last.settings.means,
        "blind",
        last.header.lesson,
    )


async def test_a_click_starts_a_good_game():
    async with playing() as ui:
        await ui.press("n")
        await ui.click("With a coach")
        assert "round 1/40" in ui.text
        assert ui.app.game.coach_is_on


async def test_a_scenario_starts_as_it_is_written_whatever_came_before():
    async with playing(rival="moss", rounds=7, rewards=True) as ui:
        await ui.press("n", "end", "up", "enter")
        assert all(offer.title in ui.text for offer in scenario_games())
        await ui.click("Steady or jackpot")
        assert ui.app.game.settings == settings_of("jackpot", seed=ui.app.game.settings.seed)


async def test_the_form_starts_its_game_and_refuses_a_bad_one():
    async with playing() as ui:
        await ui.press(*TO_THE_FORM)
        await fill(ui, rival="moss", rounds="0")
        await ui.press("enter")
        assert "Cannot start: rounds must be" in ui.text
        await fill(ui, rounds="1,000", help="coach")
        assert "Cannot start: the coach needs prices" in ui.text
        await fill(ui, help="none")
        await ui.click("Start")
        game = ui.app.game
        assert (ui.screen, game.settings.rival, game.settings.rounds, game.header.no_hints) == (
            "Game",
            "moss",
            1000,
            True,
        )


@pytest.mark.parametrize(
    "game",
    [
        {"rival": "sample-average:start=-5"},
        {"family": "gaussian", "noise": 2, "sigma": 1, "alpha": 3, "arms": 7},
        {"family": "uniform", "noise": 0.1, "means": (-0.3, -0.6), "rewards": True},
    ],
)
async def test_the_form_opens_on_the_last_game(game):
    async with playing(**game) as ui:
        await ui.press(*TO_THE_FORM, "enter")
        assert ui.app.game.settings == settings_of(**game, seed=ui.app.game.settings.seed)


async def test_switching_to_rewards_keeps_the_needle_a_needle():
    async with playing(scenario="needle") as ui:
        await ui.press(*TO_THE_FORM)
        await fill(ui, speak="rewards")
        assert "0.8, 0.3, 0.3" in ui.text
        await ui.press("enter")
        settings = ui.app.game.settings
    assert (settings.rewards, settings.means) == (True, settings_of("needle").means)


async def test_the_form_refuses_decimal_commas():
    async with playing(family="gaussian") as ui:
        await ui.press(*TO_THE_FORM)
        await fill(ui, means="0,3, 0,5")
        assert "Cannot start" in ui.text
        assert "decimal" in ui.text
