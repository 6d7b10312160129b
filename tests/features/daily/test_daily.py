"""Rated games and the daily, on a clock that the tests set."""

import errno
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from textual import events

from bandit_tui.core import clock
from bandit_tui.core.rated import daily_seed
from bandit_tui.features.daily.model.choice import new_daily, unfinished_rated_game
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.history import read_history
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.writer import GrowingFile
from tests.driver import PLAYER, opened, playing
from tests.games import FIXTURES, stored_games

MONDAY = datetime(2027, 3, 1, 9, tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(day, **later):
        monkeypatch.setattr(clock, "now", lambda: MONDAY + timedelta(days=day, **later))

    set_to(0)
    return set_to


def daily():
    return opened(Open(Place.DAILY))


async def finish(ui):
    await ui.hold("123")
    await ui.press("f", "y")
    await ui.until("Streak")


async def test_a_week_of_dailies(set_clock, cli, home):
    def standing():
        report = cli("sessions --json").json
        return report["rated_games"], report["streak"]

    async with daily() as ui:
        assert "today's daily" in ui.text
        await finish(ui)
        assert "Streak 1 day. The next daily comes in 15 h 0 min." in ui.text

    set_clock(1)  # a second attempt does not count
    assert standing() == (1, 1)
    async with daily() as ui:
        await finish(ui)
    rating = cli("sessions --json").json["rating"]
    set_clock(1, minutes=5)
    async with daily() as ui:
        await ui.choose("Again")
        await ui.press("5", "f")
    async with daily() as ui:
        await ui.until("Streak 2 days")
        assert ui.screen == "RatedResult"
    assert (standing(), cli("sessions --json").json["rating"]) == ((2, 2), rating)

    set_clock(3)  # Wednesday was missed, and Thursday's game is abandoned
    assert standing() == (2, 0)
    async with daily() as ui:
        await ui.hold("545")
    assert standing() == (2, 0)

    set_clock(4)
    async with daily() as ui:
        assert "round 4/40 daily of 4 March" in ui.text
        await finish(ui)
        assert "Today's daily is waiting." in ui.text
    async with daily() as ui:
        await finish(ui)
    assert standing() == (4, 2)

    set_clock(5, hours=14, minutes=59)  # it counts for the day on which it began
    async with daily() as ui:
        await ui.hold("1")
        set_clock(5, hours=15, minutes=1)
        await finish(ui)
    assert standing() == (5, 3)
    async with daily() as ui:
        await finish(ui)
    assert standing() == (6, 4)

    rated = [game for game in stored_games(home) if not game.header.retry_of]
    assert [game.header.day.day for game in rated] == [1, 2, 4, 5, 6, 7]
    mean = sum(judge(game).prices.you.accuracy for game in rated) / 6
    assert cli("sessions --json").json["rating"] == pytest.approx(mean)


async def test_the_lines_to_share_are_copied_and_printed_and_name_no_machine(set_clock):
    async with daily() as ui:
        await finish(ui)
        await ui.press("c")
        title, score, *grid = ui.app.clipboard.splitlines()
        assert title == "bandit-tui daily, 1 March 2027"
        assert "Accuracy" in score
        assert [len(row) for row in grid] == [10] * 4
        assert set("".join(grid)) <= set("■□!?×")
    assert ui.app.exit_messages[-6:] == [title, score, *grid]


async def test_an_unfinished_rated_game_gives_no_help_and_comes_back(cli, home):
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.hold("12")
        seed = str(ui.app.game.settings.seed)
        assert "▸" not in ui.text
        assert "index" not in ui.text
        await ui.press("v", "o", "p", "u")
        assert (ui.screen, ui.app.game.live.played, ui.app.game.session.marks) == ("Game", 2, ("unfinished",))
        await ui.press("s")
        await ui.finish_work()
        for keys in (["e", "v"], ["b"]):
            await ui.press(*keys)
            assert "A rated game has no reveal" in ui.text
            assert seed not in ui.text
            await ui.press("enter")
    for command in (
        "review",
        "review --reveal --json",
        "replay --reveal --json",
        "export --reveal",
        "resume --autopilot ucb",
    ):
        assert "A rated game has no reveal" in cli(command).refusal
    async with opened(Open(Place.RATED_GAME)) as ui:
        assert (ui.app.game.live.played, str(ui.app.game.settings.seed)) == (2, seed)


def rated_files(cli):
    return [game["file"] for game in cli("sessions --json").json["sessions"] if game["rated"]]


async def test_a_copy_or_a_clock_set_back_changes_no_rating(set_clock, cli, home):
    async with daily() as ui:
        await finish(ui)
        path = ui.app.game.path
        set_clock(0, hours=-2)
        await ui.choose("Again")
        await ui.press("1")
    assert rated_files(cli) == [str(path)]
    shutil.copy(path, home / "copy.jsonl")
    assert len(rated_files(cli)) == 1


def test_of_two_windows_the_one_that_finishes_first_keeps_the_rating(set_clock, cli):
    earlier = new_daily(read_history(), PLAYER)
    set_clock(0, minutes=5)
    later = new_daily(read_history(), PLAYER)
    with closing(earlier), closing(later):
        earlier.pull(0)
        later.finish(1)
        assert rated_files(cli) == [str(later.path)]
        assert unfinished_rated_game(read_history()) is None
        earlier.finish(2)
    assert rated_files(cli) == [str(later.path)]
    headers = [read_session(game.path).header for game in (earlier, later)]
    assert [(header.rated, header.rated_format) for header in headers] == [(False, 1), (True, 1)]


def test_the_dailys_seed_is_pinned_and_is_not_the_date():
    assert daily_seed(MONDAY.date()) == 6_458_824_612_807_915


async def test_a_daily_that_cannot_be_saved_says_so(set_clock, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(GrowingFile, "append", fail)
    async with daily() as ui:
        await ui.press("f", "y")
        await ui.until("not rated until it can be saved: no space left on device")


async def test_in_a_rated_game_f_asks_first():
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.press("1", "f", "f")
        assert "Pull machine 1 for the 39 remaining rounds?" in ui.text
        await ui.press("escape")
        assert ui.app.game.live.played == 1


@pytest.mark.parametrize("key", ["3", "enter"])
@pytest.mark.parametrize(("seconds_apart", "pulls"), [(0.033, 1), (0.09, 1), (0.13, 30)])
async def test_in_a_rated_game_a_held_key_pulls_once_and_quick_taps_all_count(key, seconds_apart, pulls):
    async with opened(Open(Place.RATED_GAME)) as ui:
        for number in range(30):
            event = events.Key(key, None)
            event.time = 100 + number * seconds_apart
            ui.app.post_message(event)
        await ui.settle()
        assert ui.app.game.live.played == pulls


async def test_an_unfinished_rated_game_does_not_hold_back_the_export_of_its_folder(cli, home):
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.hold("12")
    cli("play --seed 5 --rounds 3 --pulls 1,2,3 --save", home / "whole.jsonl")
    exported = cli("export --reveal", home)
    assert exported.code == 0
    assert "A rated game stays hidden" in exported.err
    assert sum(row.endswith("whole.jsonl") for row in exported.out.splitlines()) == 6


async def test_a_daily_whose_machines_were_played_before_is_not_rated(set_clock, cli):
    async with playing(seed=daily_seed(MONDAY.date())) as ui:
        await ui.press("1")
    async with daily() as ui:
        assert "this game is not rated" in ui.text
        await ui.press("f")
    assert cli("sessions --json").json["rated_games"] == 0


def test_released_sessions_are_listed_reviewed_and_unrated(cli, home):
    shutil.copytree(FIXTURES / "release-1.0" / "files", home)
    cli("play --seed 5 --rounds 40 --show blind --autopilot ucb --json --save", home / "like-a-rated-one.jsonl")
    report = cli("sessions --json").json
    assert [game["rated"] for game in report["sessions"]] == [False] * 6
    assert (report["rating"], report["rated_games"], report["streak"]) == (None, 0, 0)
    assert cli("review finished --json").json["you"]["accuracy"] is not None
