from pathlib import Path

import psutil
import pytest
from textual import events
from textual.command import CommandList

from bandit_tui.core.user_code.file_policy import policy_from_spec
from bandit_tui.kit.cli.options import load_policy
from tests.driver import playing
from tests.games import FIXTURES, game_of, stored_games, write


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.slow
async def test_a_whole_game_by_every_kind_of_pull(size, home):
    async with playing(size=size) as ui:
        assert "Find the machine that costs least" in ui.text
        await ui.press("2", "right", "enter", "h", "h", "space", "u")
        await ui.click_at(size[0] - 8, 4)  # the last machine
        assert "round 6/100" in ui.text
        await ui.press("left", "left")
        await ui.hold(["f", "1", "enter", "space"])
        assert ui.screen == "Result"
        assert all(text in ui.text for text in ("You beat UCB", "bandit-tui --seed 4866"))
        await ui.press("e")
        await ui.until("You chose")
        await ui.press("escape")
        await ui.choose("Regret bound")
        await ui.finish_work()
        assert "α/(α − 2)" in ui.text
    (session,) = stored_games(home)
    assert (session.game.pulls["you"] + 1).tolist() == [2, 3, 1, 4, 5] + [3] * 95
    assert session.game.by[2:6].tolist() == ["human", "ucb", "human", "finish"]


async def test_the_autopilot_plays_as_ucb_and_the_chart_says_so(home):
    async with playing(rounds=300) as ui:
        await ui.press("u", "u")
        assert ("Auto 1.3" in ui.text, "UCB 1.3" in ui.text) == (True, True)
        await ui.press(*"++++++p")
        await ui.until("A tie:")
    assert stored_games(home)[0].game.pulls["you"].tolist() == game_of("ucb", rounds=300).pulls["rival"].tolist()


async def test_revealing_asks_once_and_is_recorded(home):
    async with playing("blind") as ui:
        await ui.press("v", "escape", "1")
        assert "UCB plays unseen" in ui.text
        await ui.press("v")
        assert ui.screen == "RevealDialog"
        await ui.press("y")
        assert "revealed" in ui.text
        await ui.press("v", "1", "1", "v")
        assert ui.screen == "Game"
    assert stored_games(home)[0].game.show.tolist() == ["blind", "all", "blind"]


async def test_an_autopilot_that_hangs_holds_up_nothing_and_is_ended():
    before = psutil.Process().children()
    async with playing() as ui:
        ui.app.game.autopilot = policy_from_spec(str(FIXTURES / "policies" / "never_returns.py"))
        await ui.press("p", "u")
        await ui.until("Waiting for")
        await ui.press("1", "2")
        assert "round 3/100" in ui.text
        await ui.press("q")
    assert psutil.Process().children() == before


async def test_a_class_as_the_autopilot_has_heard_your_own_pulls():
    pulls = []
    for spec in (str(FIXTURES / "policies" / "plain_class.py"), "ucb:alpha=4"):
        async with playing() as ui:
            ui.app.game.autopilot = load_policy(spec, ui.app.game.settings)
            for turn in (1, 2):
                await ui.hold("555" + "u" * 17)
                await ui.until(f"round {20 * turn + 1}/100")
            pulls.append(ui.app.game.live.game.pulls["you"].tolist())
    assert pulls[0] == pulls[1]


async def test_a_failing_autopilot_says_where_and_keeps_the_game(home):
    Path("[").mkdir()
    write("[/].py", "def f(seen): return seen.counts + 1 / (3 - seen.t)")
    async with playing() as ui:
        ui.app.game.autopilot = policy_from_spec("[/].py:f")
        await ui.press(*"uuu")
        await ui.until("[/].py:f failed in round 3")
        await ui.press("enter", "1")
    assert stored_games(home)[0].game.played == 3


async def test_an_unwritable_folder_is_said_and_the_game_goes_on(home):
    write(home, "a file where the folder should be")
    async with playing() as ui:
        await ui.press("1", "2")
        assert all(text in ui.text for text in ("not being saved", "round 3/100"))
    assert "Rounds not saved: 2" in ui.app.exit_messages[0]
    assert ui.app.games_left[0].unsaved == 2


async def test_a_small_window_says_so_and_recovers():
    async with playing() as ui:
        await ui.pilot.resize_terminal(40, 10)
        await ui.until("Too small")
        await ui.pilot.resize_terminal(80, 24)
        await ui.until("round 1/100")
        assert "Too small" not in ui.text


async def test_the_last_of_fifty_machines_is_one_key_away(home):
    async with playing(arms=50) as ui:
        await ui.press("0", *["left"] * 10, "enter")
    assert stored_games(home)[0].game.pulls["you"].tolist() == [9, 49]


@pytest.mark.slow
async def test_every_screen_is_a_key_away_and_escape_comes_back(home):
    async with playing() as ui:
        for key, screen in (
            ("f1", "Help"),
            ("n", "NewGame"),
            ("s", "Sessions"),
            ("t", "Lab"),
            ("ctrl+p", "Menu"),
        ):
            await ui.press(key)
            assert ui.screen == screen
            await ui.press("escape")
            assert ui.screen == "Game"
        await ui.press(*"???")
        assert len(ui.app.screen_stack) == 3
    assert not home.exists()


async def test_a_double_click_closes_only_the_menu():
    async with playing() as ui:
        await ui.press("ctrl+p")
        for kind in (events.MouseDown, events.MouseUp) * 2:
            ui.app.post_message(kind(None, 0, 0, 0, 0, 1, False, False, False))
        await ui.finish_work()
        assert ui.screen == "Game"


async def test_a_click_in_the_menu_runs_its_command_once(home):
    async with playing() as ui:
        await ui.press("ctrl+p", *"one auto")
        await ui.finish_work()
        x, y = ui.app.screen.query_one(CommandList).content_region.offset
        for kind in (events.MouseDown, events.MouseUp) * 2:
            ui.app.post_message(kind(None, x + 3, y, 0, 0, 1, False, False, False))
        await ui.until("round 2/100")
    assert stored_games(home)[0].game.by.tolist() == ["ucb"]


@pytest.mark.slow
async def test_the_menu_changes_the_theme():
    async with playing() as ui:
        for text in ("theme", "bandit-day"):
            await ui.press(*(["ctrl+p"] if ui.screen == "Game" else []), *text)
            await ui.finish_work()
            await ui.press("enter")
        assert (ui.screen, ui.app.theme) == ("Game", "bandit-day")


async def test_a_long_page_scrolls_to_its_last_line():
    async with playing() as ui:
        await ui.press("?")
        assert "its whole bonus." not in ui.text
        await ui.press("end")
        await ui.until("its whole bonus.")
