"""Replay, review, retry and the list of sessions."""

import pytest

from bandit_tui.game.requests import ReviewRequested
from bandit_tui.storage.reader import read_session
from tests.driver import opened, playing
from tests.games import OPENING, edit, store, stored_games, write


def replaying(path):
    return opened(ReviewRequested(read_session(path), at=0))


async def test_replay_shows_the_panels_of_play_at_any_round():
    async with replaying(store("game.jsonl")) as ui:
        for keys, t in (
            (["left"], 0),
            (["right", "l"], 2),
            (["g", "1", "7", "enter"], 17),
            (["home"], 0),
            (["end"], 24),
        ):
            await ui.press(*keys)
            assert f"round {t}/100" in ui.text
        assert "0.29 − 0.76 = −0.47" in ui.text
        await ui.click_at(37, 22)  # halfway along the scrubber
        assert "round 12/100" in ui.text
        await ui.press("plus", "space")
        await ui.until("round 24/100")


async def test_taking_over_makes_a_retry_and_leaves_the_original(home):
    path = store(home / "first.jsonl")
    before = path.read_bytes()
    async with replaying(path) as ui:
        await ui.press("g", "6", "enter", "b", "4")
        assert "first" in ui.text.lower()  # the ghost's legend
    original, retry = stored_games(home)
    assert path.read_bytes() == before
    assert (retry.header.retry_of.session, retry.header.retry_of.round) == ("first", 5)
    assert retry.game.pulls["you"].tolist() == [*OPENING[:5], 3]
    assert retry.game.losses.tolist() == original.game.losses[:6].tolist()


async def test_the_review_jumps_between_flagged_moves_and_takes_one_back():
    async with playing() as ui:
        await ui.hold("12345332")
        await ui.press("f", "e")
        await ui.until("had a price of")
        await ui.press("]")
        assert all(
            text in ui.text for text in ("Round 5 had a price of 0.08, as insurance", "UCB would have done the same")
        )
        await ui.press("]", "]", "[")
        assert "Round 6 had a price" in ui.text
        await ui.press("b")
        assert (ui.screen, ui.app.game.live.played) == ("Game", 5)


async def test_the_review_marks_autopilot_and_revealed_moves():
    async with playing("all") as ui:
        await ui.press("u", "f", "e", "tab", "tab", "home")
        await ui.until("Round 1 was")
        assert all(text in ui.text for text in ("autopilot ucb", "means revealed"))


async def test_an_unfinished_blind_game_asks_before_it_is_revealed():
    async with replaying(store("game.jsonl", show="blind")) as ui:
        for _ in range(3):
            await ui.press("tab")
            assert "judging it would give its machines away" in ui.text
        await ui.press("tab", "end", "v")
        assert ui.screen == "RevealDialog"
        await ui.press("escape")
        assert "UCB plays unseen" in ui.text


async def test_the_list_replays_reviews_and_resumes(home):
    edit(store(home / "old.jsonl", show="blind"), 0, player="[/]\x1b[2J")
    write(home / "broken.jsonl", "{")
    async with playing() as ui:
        await ui.press("s")
        await ui.until("1 damaged")
        assert "[/]" in ui.text
        for keys, screen in ((["e"], "Review"), (["down", "enter"], "Dialog")):
            await ui.press(*keys)
            assert ui.screen == screen
            await ui.press("escape")
        await ui.press("up", "enter", "enter")
        assert all(text in ui.text for text in ("round 26/100", "blind"))
    resumed = read_session(home / "old.jsonl").game
    assert resumed.pulls["you"].tolist() == [*OPENING, OPENING[-1]]  # the last machine was still selected


async def test_the_mouse_alone_plays_reviews_and_retries():
    async with playing() as ui:
        for wanted, screen in (
            ("═ 1 ═", "Game"),
            ("Finish", "Result"),
            ("Review", "Review"),
            ("Every move", "Review"),
            ("Retry", "Game"),
            ("Help", "Help"),
            ("Back", "Game"),
            ("Menu", "Menu"),
        ):
            await ui.click(wanted)
            assert ui.screen == screen


@pytest.mark.parametrize("show", ["blind", "open"])
async def test_reviewing_the_game_in_play_asks_and_then_marks_it_revealed(show, home):
    async with playing(show) as ui:
        await ui.press("1", "s")
        await ui.until("1 game")
        await ui.press("e", "v", "escape")
        assert stored_games(home)[0].marks == ("unfinished",)
        await ui.press("v", "y")
        assert ui.screen == "Review"
    assert "revealed" in stored_games(home)[0].marks


async def test_opening_a_finished_game_from_the_list_reviews_it():
    async with playing() as ui:
        await ui.press("f", "s")
        await ui.until("1 game")
        await ui.press("enter")
        assert ui.screen == "Review"
