"""What a release stored opens whole, and its seeds deal the same games."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bandit_tui.core import clock
from bandit_tui.features.classroom.model.record import read_room
from bandit_tui.features.daily.model import unfinished_rated_game
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.storage.history import read_history
from bandit_tui.storage.profile import Profile, load_profile
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import encode_session
from tests.games import FIXTURES

OLDER = FIXTURES / "release-1.0" / "files"
NEWER = FIXTURES / "release-1.1"
LATEST = FIXTURES / "release-2.0"
SESSIONS = sorted([*OLDER.glob("*.jsonl"), *NEWER.rglob("*.jsonl"), LATEST / "stakes.jsonl"])


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("path", SESSIONS, ids=lambda path: path.stem)
def test_a_stored_game_opens_whole_and_is_what_its_seed_deals(path, cli):
    session = read_session(path)
    written_again = b"".join(encode_session(session))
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


def test_earlier_rated_games_are_listed_and_keep_their_streak_and_the_rating_starts_again(cli, home, monkeypatch):
    shutil.copytree(NEWER / "home", home)
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 12, 29, 12, tzinfo=UTC))
    report = cli("sessions --json").json
    assert (report["rating"], report["rated_games"], report["streak"]) == (None, 0, 2)
    assert [game["rated"] for game in report["sessions"]] == [False, True, True, True]  # the first is unfinished
    assert unfinished_rated_game(read_history()) is None


def test_an_earlier_rated_game_that_was_left_unfinished_resumes_unrated(home):
    shutil.copytree(NEWER / "home", home)
    path = home / "20261229-090000-zoe-20261229.jsonl"
    before = read_session(path).game.pulls["you"].tolist()
    with closing(GameSession.resume(path)) as game:
        assert "goes on unrated" in game.notice
        game.finish(0)
    session = read_session(path)
    assert session.game.pulls["you"].tolist() == before + [0] * (40 - len(before))
    assert not session.header.rated


def test_a_set_deals_and_scores_as_it_did(cli):
    stored = cli("review --json", LATEST / "high-stakes.jsonl").json
    again = cli("--scenario high-stakes --seed 7 --autopilot ucb --json --save again").json
    assert cli("replay --json", LATEST / "high-stakes.jsonl").json == again
    assert stored["score"] == cli("review --json again").json["score"]


def test_the_profile_opens_whole(home):
    shutil.copytree(NEWER / "home", home)
    assert load_profile() == Profile(frozenset({1, 3}), "bandit-day", False, {"0-0 6-4 / 40": False})


def test_a_class_folder_opens_whole(cli):
    room = read_room(NEWER / "class")
    assert (room.code, [seat.name for seat in room.seats]) == ("123456", ["Ana", "Bo"])
    assert "1 student" in cli("debrief", NEWER / "class").words
