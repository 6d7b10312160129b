"""What the site does, through its model."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from bandit_tui.core import clock
from bandit_tui.features.daily.model.career import read_career
from bandit_tui.features.daily.model.choice import new_daily
from bandit_tui.features.daily.words import standing_line
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.game_session import Player
from bandit_tui.kit.text import plain
from bandit_tui.storage.reader import parse_session, read_session
from tests.features.site.tabs import ADDRESS, Tab
from tests.games import FIXTURES, edit, store, write


def session_in(download):
    return parse_session(download["text"].encode(), Path(download["name"]))


def test_it_opens_on_a_game_with_its_pins_and_says_where_the_course_is(home):
    tab = Tab({})
    assert "100 pulls left" in tab.words
    assert "UCB: Machine 1 could be the best" in tab.words
    assert "UCB to you" not in tab.words
    assert tab.storage == {}
    assert f"pipx install {ADDRESS}game.whl" in tab.press("Menu").words
    assert not home.exists()


@pytest.mark.parametrize("link", ["", "#rounds=9", "#scenario=high-stakes", "#daily"])
def test_a_reload_or_a_new_tab_comes_back_to_the_game(link):
    tab = Tab({}, link).pull(1, 0)
    assert tab.reloaded().words.endswith(tab.words.removeprefix(tab.scene["title"]).strip())
    assert Tab(tab.storage, link).move_on(0)["number"] == 2
    assert len(tab.storage) == 1


def test_a_reload_between_tables_keeps_the_result_and_the_way_on():
    tab = Tab({}, "#scenario=high-stakes").pull(0, 0, 0).reloaded()
    assert tab.scene["title"] == "Table 1 of 4: result"
    assert tab.press("Next table").reloaded().scene["title"] == "Table 2 of 4"


def test_a_link_to_one_game_leads_back_to_its_result_and_a_second_try_is_marked():
    storage = {}
    for link, is_new in (("#seed=5&rounds=3", False), ("#rounds=3", True)):
        Tab(storage, link).play_to_the_end()
        assert Tab(storage, link).can_move == is_new
    again = Tab(storage, "#seed=5&rounds=3").press("Play it again").play_to_the_end()
    assert session_in(again.download()).marks == ("retried",)


def test_two_tabs_share_one_game_and_lose_no_move():
    one = Tab({}, "#seed=5&rounds=4")
    other = Tab(one.storage, "#seed=5&rounds=4")
    one.pull(0)
    other.pull(4)  # it was showing the first round, so this is not played
    assert "3 pulls left" in other.words
    other.pull(1)
    one.act({"do": "LookAgain"}).pull(2, 3).play_to_the_end()
    assert session_in(one.download()).game.pulls["you"].tolist() == [0, 1, 2, 3]


def test_two_tabs_cannot_each_begin_the_daily():
    one = Tab({}, "#daily")
    other = Tab(one.storage, "#daily")
    one.pull(0)
    other.pull(1)
    assert (len(one.storage), other.move_on(0)["number"]) == (1, 1)


def test_two_games_of_one_second_and_seed_have_a_record_each(monkeypatch):
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    storage = {}
    for link in ("#seed=5", "#seed=5&rounds=9"):
        Tab(storage, link).pull(0)
    assert len(storage) == 2


def test_the_daily_has_the_terminals_tables_rating_and_streak(home, monkeypatch):
    home.mkdir()
    storage = {}
    start = clock.now()
    for day in range(2):
        monkeypatch.setattr(clock, "now", lambda day=day: start + timedelta(days=day))
        tab = Tab(storage, "#daily").play_to_the_end(machine=day)
        assert f"Streak {day + 1} day" in tab.words
        assert f"{ADDRESS}#daily" in tab.words
        download = Tab(storage, "#daily").download()
        assert session_in(download).header.set == new_daily(Player("zoe")).header.set
        write(home / download["name"], download["text"])
    assert plain(standing_line(read_career())) in Tab(storage).press("Menu").words


def test_a_result_is_passed_on_as_a_link_to_the_same_game():
    for link in ("", "#scenario=high-stakes&rewards"):
        tab = Tab({}, link).play_to_the_end()
        (challenge,) = (part["text"] for part in tab.scene["panels"] if part["kind"] == "Shareable")
        friend = Tab({}, challenge.partition(ADDRESS)[2]).play_to_the_end()
        assert session_in(friend.download()).header.machines == session_in(tab.download()).header.machines


def test_a_download_is_an_ordinary_session_file(cli):
    Path("class").mkdir()
    for machine, name in enumerate(("Zoë Ng", "../=1+1")):
        tab = Tab({}, "#seed=5&scenario=high-stakes").play_to_the_end(machine)
        download = tab.download(name)
        assert "rests on honour" in tab.words
        write(Path("class", download["name"]), download["text"])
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


def test_a_file_is_stored_once_and_someone_elses_daily_is_not_rated():
    daily = Tab({}, "#daily").play_to_the_end().download()["text"].encode()
    unfinished = store("a.jsonl", [0], rounds=9).read_bytes()
    tab = Tab({}).open_file(daily).open_file(daily).open_file(unfinished).pull(1).open_file(unfinished)
    assert (len(tab.storage), "7 pulls left" in tab.words) == (2, True)
    assert "You have no rating yet" in tab.press("Menu").words


def test_a_bad_file_is_refused_with_its_cause():
    edited = edit(store("a.jsonl", [0], rounds=9), 1, rival=5).read_bytes()
    for content, cause in ((b"", "is empty"), (b"PK\x03\x04\n", "not a session header"), (edited, "round 1 differs")):
        tab = Tab({}).open_file(content, "<b>.jsonl")
        assert (tab.scene["title"], tab.storage) == ("Your games", {})
        assert tab.scene["alert"].startswith("<b>.jsonl: ")
        assert cause in tab.scene["alert"]


def test_a_tables_review_goes_move_by_move_with_the_true_means():
    tab = Tab({}, "#seed=7&scenario=high-stakes").play_to_the_end()
    table = judge(session_in(tab.download())).tables[2]
    tab.press("Back to the game", "Table 3", "Review")
    assert f"Move {table.key_move.number + 1}: putting" in tab.words  # the costliest
    tab.act(tab.buttons["Next"] | {"at": 0})
    assert (tab.scene["title"], tab.reloaded().words) == ("Review: table 3 of 4", tab.words)
    assert f"Move 1: putting {table.moves[0].stakes[0]} pulls on machine 1" in tab.words
    shown = [face["truth"].removesuffix(", the best") for face in tab.machines["faces"]]
    assert shown == [f"really {1 - mean:.0%}" for mean in table.game.means]
    assert "the end of the game" in tab.act(tab.buttons["Next"] | {"at": 99}).words


def test_a_review_leads_to_a_retry_from_the_move_on_show():
    tab = Tab({}, "#seed=4866&rounds=9").pull(0, 1, 2, 3).play_to_the_end().press("Review")
    tab.act(tab.buttons["Next"] | {"at": 3}).press("Retry from here")
    assert "6 pulls left" in tab.words


def test_the_long_run_is_one_tap_from_the_result_and_leads_on():
    tab = Tab({}, "#seed=674016").pull(0, 1, 2, 3, 4).play_to_the_end().press("What if it went on?")
    assert "in a straight line up to 709.4. UCB ends at 170.3" in tab.words
    assert tab.visit.use_spare_time()  # which plays the thousand games a little at a time
    assert "On average, UCB is ahead from round 105 on." in tab.press("Was that typical?").reloaded().words
    assert "40 pulls left" in tab.press("Toughest rival").words


def test_an_unfinished_game_has_no_review_and_no_result():
    tab = Tab({}, "#daily").pull(0)
    (file,) = tab.storage
    for action in ({"place": "review"}, {"place": "long run"}, {"place": "table"}, {"place": "table", "table": 3}):
        assert "eally" not in json.dumps(tab.act(action | {"do": "OpenGame", "file": file}).scene)
        assert tab.can_move


def test_puzzles_survive_a_reload_and_include_yesterdays_own_mistakes(monkeypatch):
    tab = Tab({}, "#seed=7&scenario=high-stakes").play_to_the_end()
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    tab.press("Menu", "Puzzles")
    seen = ""
    for _ in range(5):
        seen += tab.words
        answered = tab.pull(0).words
        tab = tab.reloaded()
        assert tab.words == answered
        tab.act(tab.onward)
    assert "of 5 right" in tab.words
    assert "From a game of your own" in seen
    assert json.loads(tab.storage["preferences"])["own_puzzles"]


def test_released_records_open_and_a_damaged_or_newer_one_is_listed_and_left():
    storage = json.loads((FIXTURES / "release-2.0" / "browser.json").read_text(encoding="utf-8"))
    storage |= {"damaged": "{", "newer": '{"format": 2}'}
    before = dict(storage)
    tab = Tab(storage, "#seed=5&rounds=20")
    assert "18 pulls left" in tab.words
    assert "Rating" in tab.press("Menu").words
    assert "copy is damaged" in tab.press("Your games").words
    assert "newer version" in tab.words
    assert storage == before
    for name in [name for name in storage if name.endswith(".jsonl")]:  # as if summaries had changed their fields
        storage[name] = json.dumps(json.loads(storage[name]) | {"summary": {}, "score": None})
    assert Tab(storage).press("Menu", "Your games").words == tab.words


def test_a_daily_that_came_as_a_file_is_not_dealt_again_and_replaces_its_earlier_stage():
    elsewhere = Tab({}, "#daily").pull(0)
    (file,) = elsewhere.storage
    begun = elsewhere.act({"do": "DownloadGame", "file": file, "name": "zoe"}).reply["download"]["text"].encode()
    finished = elsewhere.play_to_the_end().download("zoe")["text"].encode()
    tab = Tab({}).open_file(finished).press("Menu", "Today's daily")
    assert (tab.can_move, "not dealt again" in tab.words) == (False, True)
    tab = Tab({}).open_file(begun).open_file(finished).press("Menu")
    assert (len(tab.storage), "Continue" in tab.buttons, "Streak 1 day" in tab.words) == (1, False, True)


def test_a_later_stage_of_the_game_in_hand_takes_its_place():
    elsewhere = Tab({}, "#seed=5&rounds=20")
    stages = []
    for pulls in (3, 12):
        for _ in range(pulls):
            elsewhere.pull(0)
        (file,) = (name for name in elsewhere.storage if name.endswith(".jsonl"))
        stages.append(elsewhere.act({"do": "DownloadGame", "file": file, "name": "zoe"}).reply["download"]["text"])
    tab = Tab({}).open_file(stages[0].encode()).open_file(stages[1].encode())
    assert "5 pulls left" in tab.words
    assert "4 pulls left" in tab.pull(1).words


def test_the_list_of_games_has_the_score_of_an_unrated_set():
    tab = Tab({}, "#scenario=high-stakes&seed=1").play_to_the_end()
    score = re.search(r"score is (\d+)", tab.words)[1]
    assert f"score {score}" in tab.press("Menu", "Your games").words.lower()


def test_the_address_follows_the_screen_and_tomorrow_leads_to_a_new_daily(monkeypatch):
    tab = Tab({}, "#seed=5&rounds=3").pull(0)
    assert [tab.link, tab.press("Menu", "New game").link] == ["seed=5&rounds=3", ""]
    assert tab.press("Menu", "Today's daily").play_to_the_end().link == "daily"
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert tab.reloaded().can_move
    assert Tab({}, "#Daily").scene["title"] == "Table 1 of 4"


def test_ones_own_challenge_leads_to_ones_result():
    tab = Tab({}, "#rounds=3").play_to_the_end()
    assert Tab(tab.storage, tab.words.partition(ADDRESS)[2].partition("The same")[0]).scene["title"] == "Your result"
