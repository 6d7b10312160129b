"""Games that leave the site as files, come to it as files, or are deleted."""

import io
import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest

from bandit_tui.core import clock
from bandit_tui.storage.reader import read_session
from tests.features.site.tabs import Tab, session_in
from tests.games import FIXTURES, edit, store

GAMES = {"do": "Browse", "place": "games"}


def unfinished_file(tab):
    (file,) = (name for name in tab.storage if name.endswith(".jsonl"))
    return tab.act({"do": "DownloadGame", "file": file, "name": "zoe"}).downloaded[1]


def all_games_of(tab):
    return tab.act(GAMES).press("Download all your games").downloaded


def standing(tab):
    return "".join(span["text"] for span in Tab(tab.storage, "#menu").scene["status"])


@pytest.fixture
def regular(monkeypatch):
    """A browser with the dailies of two days, an unfinished game, and someone else's rated game."""
    storage = {}
    start = clock.now()
    for day in range(2):
        monkeypatch.setattr(clock, "now", lambda day=day: start + timedelta(days=day))
        Tab(storage, "#daily").play_to_the_end(machine=day)
    theirs = Tab({}, "#menu").press("Rated game").play_to_the_end().download()[1]
    return Tab(storage, "#seed=5&rounds=9").pull(0).open_file(theirs)


def test_a_download_is_an_ordinary_session_file(cli):
    Path("class").mkdir()
    for machine, name in enumerate(("Zoë Ng", "../=1+1")):
        tab = Tab({}, "#seed=5&scenario=high-stakes").play_to_the_end(machine)
        download = tab.download(name)
        assert "rests on honour" in tab.words
        Path("class", download[0]).write_bytes(download[1])
    assert cli("verify class").code == 0
    (table,) = cli("standings class --json").json["games"]
    assert {(each["player"], *each["marks"]) for each in table["players"]} == {("Zoë Ng",), ("../=1+1",)}
    assert "2 students" in cli("debrief class").words


@pytest.mark.parametrize("path", sorted(FIXTURES.rglob("*.jsonl")), ids=lambda path: path.name)
def test_every_released_file_opens(path):
    session = read_session(path)
    tab = Tab({}).open_file(path.read_bytes())
    assert (tab.scene["alert"], tab.can_move) == ("", not session.is_over)
    if session.is_over:
        tab.press(*(["Table 1"] if session.header.set else []), "Review")
        assert "Move 1 of" in json.dumps(tab.act(tab.buttons["Next"] | {"at": 0}).scene)


def test_a_file_is_stored_once_and_someone_elses_game_is_not_rated():
    daily = Tab({}, "#menu").press("Rated game").play_to_the_end().download()[1]
    unfinished = store("a.jsonl", [0], rounds=9).read_bytes()
    tab = Tab({}).open_file(daily).open_file(daily).open_file(unfinished).pull(1).open_file(unfinished)
    assert (len(tab.storage), "7 pulls left" in tab.words) == (2, True)
    assert "You have no rating yet" in tab.press("Menu").words


def test_a_later_stage_of_the_game_in_hand_takes_its_place():
    elsewhere = Tab({}, "#seed=5&rounds=20")
    stages = []
    for pulls in (3, 12):
        for _ in range(pulls):
            elsewhere.pull(0)
        stages.append(unfinished_file(elsewhere))
    tab = Tab({}).open_file(stages[0]).open_file(stages[1])
    assert "5 pulls left" in tab.words
    assert "4 pulls left" in tab.pull(1).words


@pytest.mark.parametrize("name", ["", "  ", "...", "\u200b"])
def test_a_download_needs_a_name(name):
    tab = Tab({}, "#rounds=1").play_to_the_end()
    assert (tab.download(name), tab.scene["title"]) == (None, "Download")
    assert tab.scene["alert"].startswith("Type your name")


def test_a_bad_file_is_refused_in_a_players_words():
    edited = edit(store("a.jsonl", [0], rounds=9), 1, rival=5).read_bytes()
    for name, content, cause in (
        ("<b>.jsonl", b"", "is not a game"),
        ("cat.png", b"\x89PNG\n", "is not a game"),
        ("a.jsonl", edited, "round 1 differs"),
        ("a.zip", b"PK\x03\x04\n", "not a whole zip"),
        ("empty.zip", b"PK\x05\x06" + bytes(18), "holds no game"),
    ):
        tab = Tab({}).open_file(content, name)
        assert (tab.scene["title"], tab.storage) == ("Your games", {})
        assert tab.scene["alert"].startswith(f"{name} ")
        assert cause in tab.scene["alert"]


@pytest.mark.parametrize("is_finished", [False, True])
@pytest.mark.parametrize("own_moves", [0, 1])
def test_someone_elses_file_neither_takes_over_the_daily_nor_gives_it_away(is_finished, own_moves, monkeypatch):
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)  # both begin in one second, on the same machine
    friend = Tab({}, "#daily").pull(0, 0)
    content = friend.play_to_the_end().download()[1] if is_finished else unfinished_file(friend)
    content = content.replace(b'"ms":', b'"ms":9')
    tab = Tab({}, "#daily").pull(*[0] * own_moves).open_file(content)
    assert (tab.scene["title"], "would give away a daily" in tab.scene["alert"]) == ("Your games", True)
    assert tab.press("Menu", "Today's daily").move_on(0)["number"] == own_moves
    tab.play_to_the_end(machine=1)
    rated = standing(tab)
    assert "Streak 1 day" in rated
    assert tab.open_file(content).play_to_the_end().scene["title"] == "Your result"
    assert standing(tab) == rated


def test_ones_own_daily_goes_on_from_a_file_and_replaces_its_earlier_stage():
    elsewhere = Tab({}, "#daily").pull(0)
    begun = unfinished_file(elsewhere)
    finished = elsewhere.play_to_the_end().download()[1]
    tab = Tab({}).open_file(begun).open_file(begun, is_own=True)  # at first as someone else's, by mistake
    assert tab.press("Menu", "Today's daily").move_on(0)["number"] == 1
    tab.open_file(finished, is_own=True).press("Menu")
    assert (len(tab.storage), "Continue" in tab.buttons, standing(tab)) == (1, False, standing(elsewhere))


@pytest.mark.slow
def test_all_games_move_to_another_phone_with_the_rating_and_the_streak(regular):
    name, content = all_games_of(regular)
    phone = Tab({}).open_file(content, name, is_own=True).open_file(content, name, is_own=True)
    assert (len(phone.storage), f"4 games from {name}" in phone.words) == (4, True)
    assert (standing(phone), phone.words.count("someone else's")) == (standing(regular), 1)
    assert "Streak 2 days" in standing(phone)
    assert "8 pulls left" in Tab(phone.storage, "#seed=5&rounds=9").words
    assert standing(Tab({}).open_file(content, name)) == ""


@pytest.mark.slow
def test_all_games_move_to_the_terminal_and_back(regular, cli):
    Path("phone.zip").write_bytes(all_games_of(regular)[1])
    assert "Added 3 games. Left out as someone else's: 1." in cli("sessions --unpack phone.zip").err
    assert standing(regular) in cli("sessions").out
    Path("later.zip").write_bytes(all_games_of(Tab(regular.storage, "#seed=5&rounds=9").pull(1))[1])
    again = cli("sessions --unpack later.zip --json")
    assert ("Added 1 game." in again.err, "here already: 2" in again.err) == (True, True)
    assert [game["played"] for game in again.json["sessions"] if not game["daily"]] == [2]

    (unfinished,) = (game["id"] for game in again.json["sessions"] if not game["daily"])
    assert cli(f"review {unfinished} --reveal --json").code == 0
    assert cli("sessions --pack terminal.zip").code == 0
    phone = Tab({}).open_file(Path("terminal.zip").read_bytes(), "terminal.zip", is_own=True)
    assert standing(phone) == standing(regular)
    assert session_in(phone.press("Menu", "Continue").play_to_the_end().download()).marks == ("revealed",)


def test_the_good_games_of_a_zip_are_added_and_the_bad_are_named(cli):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(store("good.jsonl", [0], rounds=9))
        archive.write(edit(store("edited.jsonl", [0], rounds=8), 1, rival=5))
    tab = Tab({}).open_file(content.getvalue(), "games.zip", is_own=True)
    assert (len(tab.storage), tab.scene["alert"].startswith("edited.jsonl cannot be opened")) == (1, True)
    Path("games.zip").write_bytes(content.getvalue())
    added = cli("sessions --unpack games.zip --json")
    assert (len(added.json["sessions"]), "edited.jsonl" in added.err) == (1, True)


def test_the_terminal_refuses_what_it_cannot_pack_or_unpack(cli):
    assert "no games to pack" in cli("sessions --pack games.zip").refusal
    assert "must end in .zip" in cli("sessions --pack games").refusal
    assert "no such file" in cli("sessions --unpack games.zip").refusal


def test_a_game_is_deleted_in_every_tab_but_rated_ones_only_all_at_once(regular):
    other_tab = Tab(regular.storage, "#seed=5&rounds=9")
    rows = regular.act(GAMES).scene["parts"][0]["choices"]
    deletable = {row["button"]["label"]: row["beside"] for row in rows if row["beside"]}
    assert (len(rows), set(deletable)) == (4, {"5 machines, 9 rounds", "Rated game"})
    assert "cannot be undone" in deletable["5 machines, 9 rounds"]["question"]
    regular.act(deletable["5 machines, 9 rounds"]["action"])
    assert (other_tab.pull(0).scene["title"], len(regular.storage)) == ("bandit-tui", 3)
    assert (regular.press("Delete everything").storage, standing(regular)) == ({}, "")


def test_a_friends_earlier_daily_does_not_make_ones_own_deletable(monkeypatch):
    theirs = Tab({}, "#daily").play_to_the_end().download()[1]
    later = clock.now() + timedelta(seconds=5)
    monkeypatch.setattr(clock, "now", lambda: later)
    tab = Tab({}, "#daily").play_to_the_end(machine=1).open_file(theirs)
    rows = tab.act(GAMES).scene["parts"][0]["choices"]
    assert sorted(("someone else's" in json.dumps(row["about"]), bool(row["beside"])) for row in rows) == [
        (False, False),
        (True, True),
    ]


def test_the_terminal_says_when_an_added_daily_takes_the_place_of_its_own(cli, monkeypatch):
    Path("first.zip").write_bytes(all_games_of(Tab({}, "#daily").play_to_the_end())[1])
    later = clock.now() + timedelta(seconds=5)
    monkeypatch.setattr(clock, "now", lambda: later)
    Path("second.zip").write_bytes(all_games_of(Tab({}, "#daily").play_to_the_end(machine=1))[1])
    assert "no longer rated" not in cli("sessions --unpack second.zip").err
    assert "no longer rated" in cli("sessions --unpack first.zip").err


def test_means_that_were_seen_elsewhere_mark_the_game_that_stayed_behind(cli):
    phone = Tab({}, "#seed=5&rounds=9").pull(0, 0)
    Path("phone.zip").write_bytes(all_games_of(phone)[1])
    for command in ("sessions --unpack phone.zip", "review --reveal --json", "sessions --pack back.zip"):
        assert cli(command).code == 0
    phone.open_file(Path("back.zip").read_bytes(), "back.zip", is_own=True)
    assert session_in(phone.play_to_the_end().download()).marks == ("revealed",)


def test_a_game_whose_means_a_friends_file_has_shown_is_a_second_try():
    link = "#seed=5&rounds=3"
    tab = Tab({}).open_file(Tab({}, link).play_to_the_end().download()[1])
    assert session_in(Tab(tab.storage, link).play_to_the_end(machine=1).download()).marks == ("retried",)


def test_someone_elses_game_says_whose_it_is_and_a_second_try_says_so_at_its_download():
    theirs = Tab({}, "#seed=5&rounds=3").play_to_the_end().download("Tess")[1]
    tab = Tab({}).open_file(theirs)
    assert "“you” means Tess" in tab.words
    assert "“you” means Tess" in tab.press("Review").words
    assert "someone else's (Tess)" in tab.act(GAMES).words
    own = Tab({}, "#seed=5&rounds=3").play_to_the_end()
    assert "is a second try" not in own.press("Download").words
    assert "is a second try" in own.press("Back to the game", "Play it again").play_to_the_end().press("Download").words
