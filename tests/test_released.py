"""What a release stored opens whole, and its seeds deal the same games."""

import json
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from bandit_tui.core import clock
from bandit_tui.features.classroom.model.record import read_room
from bandit_tui.features.daily.model.choice import unfinished_rated_game
from bandit_tui.storage.history import read_history
from bandit_tui.storage.profile import Profile, load_profile
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import encode_session
from tests.games import FIXTURES

OLDER = FIXTURES / "release-1.0" / "files"
NEWER = FIXTURES / "release-1.1"
SESSIONS = sorted([*OLDER.glob("*.jsonl"), *NEWER.rglob("*.jsonl")])


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("path", SESSIONS, ids=lambda path: path.stem)
def test_a_stored_game_opens_whole_and_is_what_its_seed_deals(path, cli):
    session = read_session(path)
    written_again = b"".join(encode_session(session.header, session.game))
    assert [json.loads(line) for line in written_again.splitlines()] == lines_of(path)
    assert cli("verify", path).code == 0
    assert session.refuses_help or cli("review --reveal --json", path).json["played"] == session.game.played


def test_a_stored_scenario_deals_the_same_game(cli):
    assert cli("--pulls 1,2,3,4,4 --json --scenario", OLDER / "mixed.toml").json["you"]["losses"] == [
        1.0,
        0.5856595039367676,
        -0.7414825341757552,
        0.0,
        1.0,
    ]


def test_a_game_is_stored_as_the_release_stored_it(cli):
    cli("--seed 11 --family gaussian --arms 3 --rounds 12 --rewards --name pilot --autopilot moss --json --save again")
    now, released = lines_of("again"), lines_of(OLDER / "gaussian.jsonl")
    now[0]["started"] = released[0]["started"]
    assert now == released


@pytest.mark.parametrize("name", ["start-in-rewards", "decimal-commas", "noise-on-bernoulli"])
def test_a_game_whose_options_are_now_refused_has_a_command_that_deals_it(name, cli):
    session = read_session(NEWER / "games" / f"{name}.jsonl")
    again = cli(session.command_line, "--pulls", ",".join(map(str, session.game.pulls["you"] + 1)), "--json").json
    assert again == cli("replay --json", session.path).json


def test_rated_games_keep_their_rating_and_their_days(cli, home, monkeypatch):
    shutil.copytree(NEWER / "home", home)
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 12, 29, 12, tzinfo=UTC))
    monkeypatch.setattr("bandit_tui.core.rated.RATED_ROUNDS", 41)
    report = cli("sessions --json").json
    assert (report["rated_games"], report["streak"]) == (3, 2)
    assert report["rating"] == pytest.approx(27.4754, abs=1e-4)
    assert unfinished_rated_game(read_history()).daily == date(2026, 12, 29)


def test_the_profile_opens_whole(home):
    shutil.copytree(NEWER / "home", home)
    assert load_profile() == Profile(frozenset({1, 3}), "bandit-day", False, {"0-0 6-4 / 40": False})


def test_a_class_folder_opens_whole(cli):
    room = read_room(NEWER / "class")
    assert (room.code, [seat.name for seat in room.seats]) == ("123456", ["Ana", "Bo"])
    assert "1 student" in cli("debrief", NEWER / "class").words
