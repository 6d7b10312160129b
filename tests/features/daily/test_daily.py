"""Rated games and the daily, on a clock that the tests set."""

import errno
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from textual import events

from bandit_tui.core import clock
from bandit_tui.core.rated import daily_seed
from bandit_tui.features.daily.model import daily_game, new_daily, read_career, unfinished_rated_game
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.kit.ui.keys import FASTEST_TAP
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.history import read_history
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.store import GrowingFile
from tests.driver import PLAYER, opened, playing
from tests.games import FIXTURES, stored_games

MONDAY = datetime(2027, 3, 1, 9, tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(day, **later):
        monkeypatch.setattr(clock, "now", lambda: MONDAY + timedelta(days=day, **later))

    set_to(0)
    monkeypatch.setattr(clock, "LOCAL_ZONE", UTC)
    return set_to


def daily():
    return opened(Open(Place.DAILY))


async def finish(ui):
    await ui.play_out_the_set()
    await ui.until("Streak")


@pytest.mark.slow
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
        await ui.finish_work()
        await ui.press("e")
        await ui.finish_work()
        await ui.press("home", "b", "2")
        assert ui.app.game.header.retry_of
    async with daily() as ui:
        await ui.until("Streak 2 days")
        assert ui.screen == "RatedResult"
    assert (standing(), cli("sessions --json").json["rating"]) == ((2, 2), rating)

    set_clock(3)  # Wednesday was missed, and Thursday's game is abandoned
    assert standing() == (2, 0)
    async with daily() as ui:
        await ui.press("1", "2")
    assert standing() == (2, 0)

    set_clock(4)
    async with daily() as ui:
        assert "daily of 4 March" in ui.text
        assert ui.app.game.live.played == sum(ui.app.game.settings.stakes[:2])
        await finish(ui)
        assert "Today's daily is waiting." in ui.text
    async with daily() as ui:
        await finish(ui)
    assert standing() == (4, 2)

    set_clock(5, hours=14, minutes=59)  # it counts for the day on which it began
    async with daily() as ui:
        await ui.press("1")
        set_clock(5, hours=15, minutes=1)
        await finish(ui)
    assert standing() == (5, 3)
    async with daily() as ui:
        await finish(ui)
    assert standing() == (6, 4)

    rated = [game for game in stored_games(home) if not game.header.retry_of]
    assert [game.header.day.day for game in rated] == [1, 2, 4, 5, 6, 7]
    mean = sum(judge(game).score for game in rated) / 6
    assert cli("sessions --json").json["rating"] == pytest.approx(mean)


@pytest.mark.slow
async def test_the_lines_to_share_are_copied_and_printed_and_name_no_machine(set_clock):
    async with daily() as ui:
        await finish(ui)
        await ui.press("c")
        title, tables, wins = ui.app.clipboard.splitlines()
        verdict = judge(ui.app.game.session)
        assert title == f"bandit-tui daily, 1 March: {verdict.score:.0f}/100"
        assert [len(table) for table in tables.split()] == [len(table.game.settings.stakes) for table in verdict.tables]
        assert set(tables) <= set("🟩🟨🟧🟥 ")
        assert wins == f"I beat UCB at {sum(table.game.result == 'won' for table in verdict.tables)} of 4 tables."
    assert ui.app.exit_messages[-3:] == [title, tables, wins]


async def test_an_unfinished_rated_game_gives_no_help_and_comes_back(cli, home):
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.press("1")
        seed = str(ui.app.game.settings.seed)
        played = ui.app.game.settings.stakes[0]
        assert "▸" not in ui.text
        assert "index" not in ui.text
        await ui.press("v", "o", "p", "u")
        assert (ui.screen, ui.app.game.live.played, ui.app.game.session.marks) == ("Game", played, ("unfinished",))
        await ui.press("s")
        await ui.finish_work()
        assert "table 1 of 4" in ui.text
        await ui.press("e")
        assert (ui.screen, "Retry" in ui.text, "Flagged" in ui.text) == ("Review", False, False)
        for keys in (["v"], ["b"]):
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
        assert (ui.app.game.live.played, str(ui.app.game.settings.seed)) == (played, seed)


def play_out(game):
    while not game.session.is_over:
        game.go_to_next_table()
        game.pull(1)


def rated_files(cli):
    return [game["file"] for game in cli("sessions --json").json["sessions"] if game["rated"]]


@pytest.mark.slow
async def test_a_copy_or_a_clock_set_back_changes_no_rating(set_clock, cli, home):
    async with daily() as ui:
        await finish(ui)
        path = ui.app.game.path
        set_clock(0, hours=-2)
        await ui.press("e")
        await ui.finish_work()
        await ui.press("home", "b", "1")
    assert rated_files(cli) == [str(path)]
    shutil.copy(path, home / "copy.jsonl")
    assert len(rated_files(cli)) == 1


def test_of_two_windows_the_one_that_finishes_first_keeps_the_rating(set_clock, cli):
    earlier = new_daily(PLAYER)
    set_clock(0, minutes=5)
    later = new_daily(PLAYER)
    with closing(earlier), closing(later):
        earlier.pull(0)
        play_out(later)
        assert rated_files(cli) == [str(later.path)]
        assert unfinished_rated_game(read_history()) is None
        play_out(earlier)
    assert rated_files(cli) == [str(later.path)]
    assert cli("sessions --json").json["rated_games"] == 1


def test_the_dailys_seed_is_pinned_and_is_not_the_date():
    assert daily_seed(MONDAY.date()) == 13_265_056_127_591_548_139


@pytest.mark.slow
async def test_a_daily_that_cannot_be_saved_says_so(set_clock, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(GrowingFile, "append", fail)
    async with daily() as ui:
        await ui.play_out_the_set()
        await ui.until("not rated until it can be saved: no space left on device")


async def test_no_key_spends_every_stake_at_once():
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.press("1", "f", "f")
        assert ui.app.game.live.played == ui.app.game.settings.stakes[0]


@pytest.mark.parametrize(
    ("first_pause", "seconds_apart", "moves"),
    [(0.033, 0.033, 1), (0.09, 0.09, 1), (0.25, 0.03, 1), (0.66, 0.04, 1), (1, 0.09, 1), (0.13, 0.13, 8), (2, 2, 8)],
)
async def test_with_stakes_a_held_key_pulls_once_and_quick_taps_all_count(first_pause, seconds_apart, moves):
    async with playing(stakes=(3,) * 10) as ui:
        for time in [0, *(first_pause + number * seconds_apart for number in range(7))]:
            event = events.Key("3", None)
            event.time = 100 + time
            ui.app.post_message(event)
        await ui.pilot.pause(3 * FASTEST_TAP)
        await ui.settle()
        assert ui.app.game.live.played == 3 * moves


async def test_a_key_that_may_be_held_is_not_lost_to_the_menu():
    async with playing(stakes=(1,) * 10) as ui:
        for number in range(2):
            event = events.Key("3", None)
            event.time = 100 + 0.4 * number
            ui.app.post_message(event)
        await ui.settle()
        ui.burst("ctrl+p")
        await ui.pilot.pause(3 * FASTEST_TAP)
        assert (ui.screen, ui.app.game.live.played) == ("Menu", 2)


async def test_a_key_that_may_be_held_keeps_its_place_before_the_next():
    async with playing(stakes=(1,) * 10) as ui:
        for number, key in enumerate("3312"):
            event = events.Key(key, None)
            event.time = 100 + 0.2 * number
            ui.app.post_message(event)
        await ui.settle()
        assert ui.app.game.live.game.pulls["you"].tolist() == [2, 2, 0, 1]


async def test_an_unfinished_rated_game_does_not_hold_back_the_export_of_its_folder(cli, home):
    async with opened(Open(Place.RATED_GAME)) as ui:
        await ui.press("1")
    cli("play --seed 5 --rounds 3 --pulls 1,2,3 --save", home / "whole.jsonl")
    exported = cli("export --reveal", home)
    assert exported.code == 0
    assert "A rated game stays hidden" in exported.err
    assert sum("whole.jsonl" in row for row in exported.out.splitlines()) == 6


def test_no_option_deals_the_dailys_tables(set_clock, cli):
    secret = daily_seed(MONDAY.date())
    first_table = rated_set(secret).settings
    assert cli(f"--scenario high-stakes --seed {secret % 2**53} --autopilot ucb --json --save set.jsonl").code == 0
    assert first_table.seed not in [table.game.settings.seed for table in read_session(Path("set.jsonl")).tables]
    assert "seed" in cli(f"--scenario high-stakes --seed {secret | 2**63} --autopilot ucb --json").refusal


@pytest.mark.parametrize("hours", [-12, -8, 0, 5.5, 14])
def test_the_day_is_the_players_own(hours, monkeypatch):
    zone = timezone(timedelta(hours=hours))
    monkeypatch.setattr(clock, "LOCAL_ZONE", zone)
    for day, hour in ((1, 9), (2, 18), (3, 0), (4, 23)):
        monkeypatch.setattr(clock, "now", lambda day=day, hour=hour: datetime(2027, 3, day, hour, tzinfo=zone))
        with closing(new_daily(PLAYER)) as game:
            play_out(game)
        assert (game.header.day.day, read_career().streak) == (day, day)


@pytest.mark.parametrize("hours", [-12, -8, 0, 5.5, 14])
@pytest.mark.parametrize("utc_hour", [0, 12, 23])
def test_no_streak_breaks_by_the_upgrade(hours, utc_hour, home, monkeypatch):
    """The stored dailies are those of 27 and 28 December, so under their rules the 29th, in UTC, goes on."""
    shutil.copytree(FIXTURES / "release-1.1" / "home", home)
    monkeypatch.setattr(clock, "LOCAL_ZONE", timezone(timedelta(hours=hours)))
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 12, 29, utc_hour, tzinfo=UTC))
    assert read_career().streak == 2
    with closing(daily_game(PLAYER)) as game:
        play_out(game)
    assert read_career().streak == 3


def test_released_sessions_are_listed_reviewed_and_unrated(cli, home):
    shutil.copytree(FIXTURES / "release-1.0" / "files", home)
    cli("play --seed 5 --rounds 40 --show blind --autopilot ucb --json --save", home / "like-a-rated-one.jsonl")
    report = cli("sessions --json").json
    assert [game["rated"] for game in report["sessions"]] == [False] * 6
    assert (report["rating"], report["rated_games"], report["streak"]) == (None, 0, 0)
    assert cli("review finished --json").json["you"]["accuracy"] is not None
