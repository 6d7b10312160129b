from datetime import timedelta

import pytest

from bandit_tui.app.app import BanditApp
from bandit_tui.core import clock
from bandit_tui.features.puzzles.model.puzzle import own_puzzles
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.profile import load_profile
from bandit_tui.storage.store import FILES
from tests.driver import PLAYER, opened, playing
from tests.games import edit, store


async def test_esc_goes_back_a_step_and_then_home():
    async with playing() as ui:
        await ui.press("1", "f", "e")
        screens = []
        for _ in range(3):
            await ui.press("escape")
            screens.append(ui.screen)
        assert screens == ["Result", "Home", "Home"]


@pytest.mark.parametrize(
    ("row", "screen"),
    {
        "Continue": "Game",
        "New game": "NewGame",
        "Learn": "Course",
        "Daily": "Game",
        "Puzzles": "Puzzles",
        "none yet": "Rating",
        "Your games": "Sessions",
    }.items(),
)
async def test_the_mouse_alone_goes_there_and_back(row, screen):
    async with playing() as ui:
        await ui.press("1")
        await ui.click("Home")
        await ui.until("1 played")
        await ui.click(row)
        assert ui.screen == screen
        await ui.click("Esc")
        assert ui.screen == "Home"


async def test_continue_finds_a_game_that_was_left_another_day(home):
    store(home / "left.jsonl")
    async with opened(Open(Place.HOME)) as ui:
        await ui.until("round 25 of 100 against UCB")
        await ui.press("enter")
        assert "round 25/100" in ui.text


async def choose_in_the_menu(ui, word):
    await ui.press("ctrl+p", *word)
    await ui.finish_work()
    await ui.press("enter")
    await ui.finish_work()


@pytest.mark.parametrize(("word", "shown"), {"daily": "today's daily", "history": "score", "quiz": "1 of 5"}.items())
async def test_the_menu_knows_the_words_that_people_type(word, shown):
    async with playing() as ui:
        await ui.press("1")
        await choose_in_the_menu(ui, word)
        assert shown in ui.text


async def test_the_theme_and_the_reels_are_remembered(home):
    async with playing() as ui:
        assert not (home / "profile.json").exists()
        ui.app.animation_level = "full"
        await choose_in_the_menu(ui, "light")
        await choose_in_the_menu(ui, "still")
    later = BanditApp(PLAYER, Open(Place.HOME))
    assert (later.theme, later.animation_level) == ("bandit-day", "none")


async def test_five_puzzles_by_mouse():
    async with opened(Open(Place.PUZZLES, 1)) as ui:
        run = ui.app.screen.run
        for puzzle in run.puzzles:
            assert "Price" not in ui.text
            await ui.click(f" {puzzle.answer + 1} ─")
            assert "Right." in ui.text
            await ui.click("Enter")
        assert "5 of 5 right" in ui.text


async def test_a_missed_puzzle_of_your_own_is_remembered(home):
    path = store(home / "stubborn.jsonl", [0, 1, 2, 3] + [4] * 36, show="blind", rounds=40)
    assert own_puzzles(FILES.history()) == []  # it waits until the next day
    edit(path, 0, started=(clock.now() - timedelta(days=1)).isoformat())
    async with opened(Open(Place.PUZZLES)) as ui:
        await ui.finish_work()
        run = ui.app.screen.run
        while "From a game of your own" not in ui.text:
            assert not run.is_over
            await ui.press("1", "enter")
        await ui.press(str((run.puzzle.answer + 1) % 5 + 1))
        assert load_profile().own_puzzles == {run.puzzle.key: False}


def test_the_labs_name_leads_to_its_command(cli):
    assert "Did you mean tails?" in cli("lab").refusal


async def test_home_offers_to_continue_only_if_there_is_a_game():
    async with opened(Open(Place.HOME)) as ui:
        await ui.until("not played yet today")
        assert "Continue" not in ui.text
        await ui.press("enter")
        assert ui.screen == "NewGame"
