"""Replay, review, retry and the list of sessions."""

import pytest

from bandit_tui.game.requests import ReviewRequested
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.review.words.moves import timeline
from bandit_tui.kit.text import plain
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.reader import read_session
from tests.driver import opened, playing
from tests.games import OPENING, edit, session_of, store, stored_games, write


def replaying(path):
    return opened(ReviewRequested(read_session(path), at=0))


@pytest.mark.slow
async def test_replay_shows_the_board_before_any_round():
    async with replaying(store("game.jsonl")) as ui:
        steps = ((["left"], 1), (["right", "l"], 3), (["g", "1", "7", "enter"], 17), (["home"], 1), (["end"], 25))
        for keys, t in steps:
            await ui.press(*keys)
            assert f"round {t}/100" in ui.text
        assert "0.29 − 0.76 = −0.47" in ui.text
        await ui.click_at(ui.rows[-4].index("│") + 1, 20)  # the start of the timeline
        assert "round 1/100" in ui.text
        await ui.press("plus", "plus", "plus", "space")
        await ui.until("round 25/100")


def test_the_timeline_names_a_machine_only_where_most_of_a_cells_rounds_went_to_it():
    review = Review(session_of([0, 1, 2, 2, 2, 2, 3, 4, 0, 0], "blind", rounds=10))
    assert [plain(timeline(review, cells)[0]) for cells in (5, 10)] == ["·3─·1", "123───451─"]
    review.take_verdict(judge(review.whole))
    lit = [cell.target.t for cell in timeline(review, 20)[0] if "reverse" in cell.style]
    assert lit == [move.row + 1 for move in review.verdict.tables[0].moves if move.grade] != []


async def test_what_the_finish_key_played_is_one_move():
    async with playing() as ui:
        await ui.press(*"1234", "f", "e")
        await ui.until("Rounds 5–100: finishing on machine 4 had a price of")
        await ui.press("right")
        assert "the end of the game" in ui.text
        await ui.press("left", "left")
        assert "Round 4: machine 4" in ui.text


def test_a_retry_from_within_what_the_finish_key_played_has_its_own_moves():
    session = session_of([0] + [3] * 4 + [2] * 3 + [1, 4], rounds=10)
    session.game.by[1:8] = "finish"
    review = Review(session)
    review.take_verdict(judge(session))
    assert [[move.row for move in run.moves] for run in review.moves_of(0)] == [[0], [1, 2, 3, 4], [5, 6, 7], [8], [9]]


async def test_an_open_games_review_shows_the_pooled_record_that_was_judged(home):
    async with playing() as ui:
        await ui.hold("123414554454122333335333")
        await ui.press("f", "e", "g", "2", "1", "enter")
        await ui.until("Round 21: machine 5 was a blunder")
        game = stored_games(home)[0].game.prefix(20)
        seen = [game.losses[(game.pulls["you"] == i) | (game.pulls["rival"] == i), i] for i in range(5)]
        assert f"pooled {' '.join(f'{(each == 0).sum()} free of {len(each)}' for each in seen)}" in ui.text


async def test_a_finished_table_of_a_rated_game_can_be_reviewed_but_not_retried():
    async with opened(Open(Place.DAILY)) as ui:
        await ui.press("1", "1", "1", "e")
        await ui.until("costs now")
        await ui.press("b")
        assert "A rated game has no" in ui.text
        await ui.press("escape", "escape", "enter")
        assert "table 2 of 4" in ui.text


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
        await ui.until("price of")
        await ui.press("home", "]")
        assert "Round 5: machine 5 was an inaccuracy, with a price of 0.08." in ui.text
        await ui.press("]", "]", "[")
        assert "Round 6: " in ui.text
        await ui.press("b")
        assert (ui.screen, ui.app.game.live.played) == ("Game", 5)


async def test_the_review_marks_autopilot_and_revealed_moves():
    async with playing("all") as ui:
        await ui.press("u", "f", "e", "home")
        await ui.until("Round 1: machine 1 was")
        assert all(text in ui.text for text in ("The autopilot (ucb) made this move", "The true means were in view"))


async def test_an_unfinished_blind_game_asks_before_it_is_revealed():
    async with replaying(store("game.jsonl", show="blind")) as ui:
        assert "judging it would give its machines away" in ui.text
        await ui.press("end", "v")
        assert ui.screen == "RevealDialog"
        await ui.press("escape")
        assert [word for word in ("UCB chose", "true", "egret", "price") if word in ui.text] == []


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
            ("Costliest", "Review"),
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
