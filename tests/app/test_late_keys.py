"""Keys that arrive in one burst, so that a request is answered only after its screen, or the app, has been closed."""

import pytest
from textual.screen import Screen

from tests.driver import playing


@pytest.mark.parametrize("key", ["escape", "n", "s", "t", "i", "v", "f", "f1"])
async def test_nothing_opens_after_quitting(key):
    async with playing() as ui:
        opened = []
        ui.app.screen_change_signal.subscribe(ui.app, opened.append, immediate=True)
        ui.burst("q", key)
        await ui.until_it_has_quit()
    assert [screen for screen in opened if type(screen) is not Screen] == []  # Textual's own blank one


async def test_a_signal_lets_the_screen_that_is_opening_be_built():
    async with playing() as ui:
        ui.app.screen_change_signal.subscribe(ui.app, lambda _: ui.app.quit_in_turn(143), immediate=True)
        ui.burst("t")
        await ui.until_it_has_quit()
    assert ui.app.return_code == 143


@pytest.mark.parametrize(
    ("way_there", "screen", "question", "screen_below"),
    [
        (["f", "e"], "Review", "g", "Result"),
        (["f", "ctrl+p", *"proof", "enter", "2"], "Proof", "g", "Result"),
        (["1"], "Game", "v", "Home"),
    ],
)
async def test_a_closed_screen_asks_no_question(way_there, screen, question, screen_below):
    async with playing() as ui:
        await ui.press(*way_there)
        assert ui.screen == screen
        ui.burst(question, "escape")
        await ui.finish_work()
        assert ui.screen == screen_below
