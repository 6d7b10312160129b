import os
import re
from pathlib import Path
from types import SimpleNamespace

import platformdirs
import pytest

from bandit_tui.core.limits import MB
from bandit_tui.storage import folder, history
from tests.games import edit, store, write


def test_games_are_listed_newest_first_with_a_record_and_damage_hides_nothing(cli, home):
    edit(store(home / "won.jsonl", rounds=24), 0, started="2026-01-01T10:00:00Z")
    edit(store(home / "lost.jsonl", [4] * 100, rival="moss", seed=2), 0, started="2026-01-03T10:00:00Z")
    edit(store(home / "going.jsonl"), 0, started="2026-01-02T10:00:00Z")
    write(home / "broken.jsonl", "oops\n")
    listed = cli("sessions --json").json
    results = [(session["id"], session["result"]) for session in listed["sessions"]]
    assert results == [("lost", "lost"), ("going", None), ("won", "won")]
    assert listed["record"] == {"moss": {"won": 0, "tied": 0, "lost": 1}, "ucb": {"won": 1, "tied": 0, "lost": 0}}
    text = cli("sessions")
    assert "won by 3" in text.out
    assert "round 25" in text.out
    assert "broken.jsonl: line 1" in text.err


def test_an_unfinished_blind_game_stays_blind(cli, home):
    store(home / "blind.jsonl", show="blind")
    assert cli("sessions --json").json["sessions"][0]["rival_total_loss"] is None
    assert cli("sessions").out.splitlines()[1].split()[3:] == ["5×100", "UCB", "round", "25", "blind"]
    for command in ("replay", "review"):
        assert "--reveal" in cli(f"{command} --json").refusal
        assert cli(f"{command} --json --reveal").json["rival"]["total_loss"] == 13


def test_a_session_is_found_by_path_by_id_or_as_the_latest(cli, home):
    os.utime(store(home / "old.jsonl", seed=1), (0, 0))
    store(home / "new.jsonl", seed=2, rounds=24)
    assert cli("replay --json").json["seed"] == 2
    assert cli("replay --json --reveal old").json["seed"] == 1
    assert cli("replay --json --reveal", home / "old.jsonl").json["seed"] == 1
    assert history.latest_unfinished() == home / "old.jsonl"


def test_the_cache_follows_the_files_and_survives_damage(cli, home):
    path = store(home / "game.jsonl")
    write(path, path.read_text(encoding="utf-8") + " " * MB + "\n")  # large enough to be worth caching
    first = cli("sessions --json").json
    (cache,) = home.glob(".*")
    assert cli("sessions --json").json == first
    cache.write_bytes(cache.read_bytes().replace(b'"played":24', b'"played":-1'))
    assert cli("sessions --json").json == first
    write(cache, "[" * 100_000)
    assert cli("sessions --json").json == first
    edit(path, 0, player="renamed")
    assert cli("sessions --json").json["sessions"][0]["player"] == "renamed"


def test_the_record_counts_only_games_without_marks(cli, home):
    store(home / "honest.jsonl", rounds=24)
    edit(store(home / "revealed.jsonl", rounds=24, seed=1), 5, show="all")
    edit(store(home / "autopilot.jsonl", rounds=24, seed=2), 5, by="ucb")
    edit(store(home / "scripted.jsonl", rounds=24, seed=3), 5, by="script")
    edit(store(home / "retried.jsonl", rounds=24, seed=4), 0, retry_of={"session": "honest", "round": 3})
    store(home / "unfinished.jsonl", seed=5)
    assert cli("sessions --json").json["record"] == {"ucb": {"won": 1, "tied": 0, "lost": 0}}


def test_a_seed_that_was_played_before_is_no_first_attempt(cli, home):
    edit(store(home / "first.jsonl", [4] * 100), 0, started="2026-01-01T10:00:00Z")
    edit(store(home / "knowing.jsonl", [2] * 100, show="blind"), 0, started="2026-01-02T10:00:00Z")
    listed = cli("sessions --json").json
    assert [(each["result"], each["marks"]) for each in listed["sessions"]] == [("won", ["retried"]), ("lost", [])]
    assert listed["record"] == {"ucb": {"won": 0, "tied": 0, "lost": 1}}


@pytest.mark.parametrize(
    ("other", "marks"),
    [
        ({"family": "uniform"}, ["retried"]),  # which is dealt the same means
        ({"arms": 3}, ["retried"]),
        ({"means": (0.9, 0.1)}, []),
        ({"family": "gaussian"}, []),
        ({"name": "bob"}, []),
    ],
)
def test_only_a_players_own_game_on_the_same_means_makes_another_a_retry(other, marks, cli, home):
    edit(store(home / "first.jsonl", [0, 1], rounds=2), 0, started="2026-01-01T10:00:00Z")
    edit(store(home / "second.jsonl", [0, 1], rounds=2, **other), 0, started="2026-01-02T10:00:00Z")
    assert cli("sessions --json").json["sessions"][0]["marks"] == marks


def test_the_printed_list_fits_80_columns(cli, home):
    store(home / "20270104-090026-somebody-4866.jsonl", [4] * 100, show="blind")
    assert max(map(len, cli("sessions").out.splitlines())) <= 80


def test_on_screen_the_record_is_split_by_kind_of_game(cli, home):
    store(home / "full.jsonl", [2] * 100)
    store(home / "another seed.jsonl", [0] * 100, seed=109)
    store(home / "tiny.jsonl", [0, 1], rounds=2, seed=1)
    store(home / "blind.jsonl", [4] * 100, show="blind", seed=2)
    assert sorted(re.findall(r"\d won, .*?\)", cli("sessions").words)) == [
        "0 won, 0 tied, 1 lost without help in this kind of game (5 bernoulli machines, 100 rounds, ucb, blind)",
        "0 won, 1 tied, 0 lost without help in this kind of game (5 bernoulli machines, 2 rounds, ucb, open)",
        "2 won, 0 tied, 0 lost without help in this kind of game (5 bernoulli machines, 100 rounds, ucb, open)",
    ]
    assert cli("sessions --json").json["record"] == {"ucb": {"won": 2, "tied": 1, "lost": 1}}


@pytest.mark.parametrize("platformdirs_chooses", ["Library/Application Support", "xdg"])
@pytest.mark.parametrize("used", [["Library/Application Support"], ["xdg"], ["xdg", "Library/Application Support"]])
def test_on_macos_games_are_found_whichever_folder_platformdirs_chooses(used, platformdirs_chooses, monkeypatch):
    user = Path.cwd()
    monkeypatch.delenv("BANDIT_TUI_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(user / "xdg"))
    monkeypatch.setattr(Path, "home", lambda: user)
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: user / platformdirs_chooses / name)
    monkeypatch.setattr(folder, "sys", SimpleNamespace(platform="darwin"))
    paths = [store(user / place / "bandit-tui" / f"game-{number}.jsonl") for number, place in enumerate(used)]
    assert {file.path for file in folder.session_files()} == set(paths)
    assert [folder.find_session(path.stem) for path in paths] == paths
    assert folder.home() in [path.parent for path in paths]
