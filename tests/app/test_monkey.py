"""Seeded keys, clicks and resizes across all screens. MONKEY_EVENTS=100000 makes a long run."""

import asyncio
import os
import random

import pytest
from textual import events
from textual.geometry import Size

from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.reader import first_difference
from tests.driver import opened, playing
from tests.games import stored_games

EVENTS_PER_RUN = 500
RUNS = int(os.environ.get("MONKEY_EVENTS", 2_500)) // EVENTS_PER_RUN
GAMES = [
    {},
    {"arms": 50, "rival": "thompson"},
    {"scenario": "jackpot", "show": "blind"},
    {"rounds": 3, "rewards": True},
    {"family": "gaussian", "rounds": 20, "coached": True, "first_ever": True},
]
CHARACTERS = {"question_mark": "?", "plus": "+", "minus": "-", "left_square_bracket": "[", "right_square_bracket": "]"}
NAMED = ["left", "right", "up", "down", "enter", "space", "tab", "home", "end", "pagedown", "backspace", "ctrl+p"]
KEYS = [*"1230abcdeefghilmnoprrstuvwxyé", *CHARACTERS, *NAMED, *["escape"] * 5]
LESSON_KEYS = [*"12345bf", "up", "down", "left", "right", *["enter"] * 5]
HOME_KEYS = [*"12345dflmsy", "up", "down", "down", *["enter", "escape"] * 4]
SIZES = [(1, 1), (2, 50), (200, 2), (59, 19), (60, 20), (80, 24), (80, 24), (120, 40), (200, 60)]


def random_events(chance, size, keys):
    roll = chance.random()
    if roll < 0.75:
        key = chance.choice(keys)
        return [events.Key(key, CHARACTERS.get(key))]
    if roll < 0.97:
        x, y = chance.randrange(size.width), chance.choice([size.height - 1, *chance.choices(range(size.height), k=2)])
        kinds = (events.MouseDown, events.MouseUp) if roll < 0.94 else (events.MouseScrollDown,)
        return [kind(None, x, y, 0, 0, 1, False, False, False) for kind in kinds]
    size = Size(*chance.choice([*SIZES, (chance.randint(1, 140), chance.randint(1, 45))]))
    return [events.Resize(size, size)]


async def rampage(ui, chance, keys, monkeypatch):
    monkeypatch.setattr(ui.app, "action_quit", lambda: None)
    for _ in range(EVENTS_PER_RUN):
        for event in random_events(chance, ui.app.size, keys):
            ui.app.post_message(event)
        if chance.random() < 0.3:  # the others arrive in bursts
            await ui.pilot.pause(0)
    await ui.pilot.pause()
    assert ui.app.is_running
    ui.app.quit_in_turn()  # Pilot would close the screens under a key that is still on its way
    await ui.until_it_has_quit()


@pytest.mark.parametrize("seed", range(RUNS // 2))
@pytest.mark.slow
async def test_no_lesson_crashes(seed, monkeypatch):
    async with opened(Open(Place.LESSON, 1 + seed * 3 % 10, seed)) as ui:
        await rampage(ui, random.Random(seed), LESSON_KEYS, monkeypatch)


@pytest.mark.parametrize("seed", range(RUNS // 2))
@pytest.mark.slow
async def test_nothing_that_home_offers_crashes(seed, monkeypatch):
    opening = [Open(Place.HOME), Open(Place.PUZZLES), Open(Place.DAILY)][seed % 3]
    async with opened(opening) as ui:
        await rampage(ui, random.Random(seed), HOME_KEYS, monkeypatch)


@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.slow
async def test_nothing_crashes_and_every_file_is_genuine(seed, home, monkeypatch):
    async with playing(**GAMES[seed % len(GAMES)]) as ui:
        await ui.press("enter")
        await rampage(ui, random.Random(seed), KEYS, monkeypatch)
    assert {first_difference(session) for session in stored_games(home)} == {None}


@pytest.mark.parametrize(
    "keys",
    [
        ["ctrl+p"],
        ["n"],
        ["n", "end", "enter"],
        ["n", "end", "enter", "tab", "tab", "space"],
        ["1", "s"],
        ["f", "r", "g"],
    ],
    ids=["menu", "offers", "form", "list in the form", "sessions", "dialog"],
)
@pytest.mark.slow
async def test_text_is_never_wrapped_to_no_columns(keys):
    async with playing() as ui:
        await ui.press(*keys)
        await ui.finish_work()
        screen = ui.screen
        for width in range(30, 0, -1):
            await ui.pilot.resize_terminal(width, 24)
        assert (ui.app.is_running, ui.screen) == (True, screen)


@pytest.mark.parametrize("ticks", range(8))
@pytest.mark.parametrize("key", ["ctrl+p", "n", "s", "t"])
async def test_a_screen_may_be_closed_before_it_is_built(key, ticks):
    async with playing() as ui:
        ui.burst(key)
        for _ in range(4 * ticks):
            await asyncio.sleep(0)
        ui.app.call_later(ui.app.show_game)
        await ui.settle()
        if ui.screen != "Game":  # the key came second
            await ui.press("escape")
        await ui.press("1")
        assert "round 2/100" in ui.text
