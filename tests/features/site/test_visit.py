"""What the site does, through its model."""

import json
import re
from datetime import timedelta

import pytest

from bandit_tui.core import clock
from bandit_tui.features.daily.model import new_daily, read_career
from bandit_tui.features.daily.words import standing_line
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.game_session import Player
from bandit_tui.kit.text import plain
from tests.features.site.tabs import ADDRESS, Tab, session_in
from tests.games import FIXTURES


def challenge_in(tab):
    (text,) = (part["text"] for part in tab.scene["panels"] if part["kind"] == "Shareable")
    return text.partition(ADDRESS)[2]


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
        (home / download[0]).write_bytes(download[1])
    assert plain(standing_line(read_career())) in Tab(storage).words


@pytest.mark.slow
def test_a_result_is_passed_on_as_a_link_to_the_same_game():
    for link in ("", "#scenario=high-stakes&rewards"):
        tab = Tab({}, link).play_to_the_end()
        friend = Tab({}, challenge_in(tab)).play_to_the_end()
        assert session_in(friend.download()).header.machines == session_in(tab.download()).header.machines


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


@pytest.mark.slow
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
    assert Tab(storage).press("Your games").words == tab.words


def test_the_list_of_games_has_the_score_of_an_unrated_set():
    tab = Tab({}, "#scenario=high-stakes&seed=1").play_to_the_end()
    score = re.search(r"score is (\d+)", tab.words)[1]
    assert f"score {score}" in tab.press("Menu", "Your games").words.lower()


def test_the_address_follows_the_screen_and_tomorrow_leads_to_a_new_daily(monkeypatch):
    tab = Tab({}, "#seed=5&rounds=3").pull(0)
    assert [tab.link, tab.press("Menu", "New game").link] == ["#/seed=5&rounds=3/", "#"]
    assert tab.press("Menu", "Today's daily").play_to_the_end().link == "#daily"
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert tab.reloaded().can_move
    assert Tab({}, "#Daily").scene["title"] == "Table 1 of 4"


def test_ones_own_challenge_leads_to_ones_result():
    tab = Tab({}, "#rounds=3").play_to_the_end()
    assert Tab(tab.storage, challenge_in(tab)).scene["title"] == "Your result"


def titles_going_back(tab):
    titles = []
    while len(tab.scene["trail"]) > 1:
        titles.append(tab.back().scene["title"])
    return titles


def test_back_goes_up_one_screen_also_after_a_reload():
    tab = Tab({}, "#seed=5&rounds=3").play_to_the_end().press("What if it went on?", "Was that typical?")
    assert titles_going_back(tab.reloaded()) == ["The long run", "Your result", "bandit-tui"]
    tab.press("Menu", "Your games", "5 machines, 3 rounds", "Download")
    assert titles_going_back(tab) == ["Your result", "Your games", "bandit-tui"]
    tab = Tab({}, "#daily").pull(0, 0, 0)
    while tab.can_move:
        tab.pull(0)
    tab.press("See this table's result", "Review")
    assert titles_going_back(tab) == ["Table 1 of 4: result", "Table 1 of 4", "bandit-tui"]
    tab.press("Continue").play_to_the_end().press("Table 2", "Review")
    assert titles_going_back(tab.reloaded()) == ["Table 2 of 4: result", "Your result", "bandit-tui"]


@pytest.mark.parametrize("other", ["show=blind", "no-hints"])
def test_a_link_opens_the_game_that_it_names_and_marks_a_second_look_at_its_machines(other):
    first = Tab({}, "#seed=4866&rounds=10").pull(0)
    homework = Tab(first.storage, f"#seed=4866&rounds=10&{other}")
    assert ("10 pulls left" in homework.words, "marked as a second try" in homework.words) == (True, True)
    homework.play_to_the_end(machine=1)
    session = session_in(Tab(first.storage, homework.link).download())
    assert (session.header.show == "blind", session.header.aids.no_hints) == (other != "no-hints", other == "no-hints")
    assert (session.marks, session.game.pulls["you"].tolist()) == (("retried",), [1] * 10)
    assert "9 pulls left" in Tab(first.storage, first.link).words


@pytest.mark.parametrize(
    ("other", "marks"),
    [*((each, ("retried",)) for each in ("rounds=4", "rival=thompson", "rewards", "arms=6")), ("means=0.1,0.9", ())],
)
def test_other_rules_on_the_same_machines_make_a_second_try(other, marks):
    first = Tab({}, "#seed=4866&rounds=3").play_to_the_end()
    link = f"#seed=4866&{other}" + ("" if "rounds" in other else "&rounds=3")
    assert session_in(Tab(first.storage, link).play_to_the_end().download()).marks == marks


@pytest.mark.parametrize("pulls", [1, 3])
def test_after_playing_it_again_the_link_still_leads_to_the_first_try(pulls):
    link = "#seed=5&rounds=3"
    again = Tab({}, link).play_to_the_end().press("Play it again").pull(*[1] * pulls)
    assert (again.scene["title"], again.link) == ("Second try", "#")
    session = session_in(Tab(again.storage, link).download())
    assert (session.marks, session.game.pulls["you"].tolist()) == ((), [0, 0, 0])
    assert again.press("Menu", "Your games").words.count("second try") == 1


def test_a_result_leads_to_another_game_like_it_or_to_the_daily():
    tab = Tab({}, "#seed=5&rounds=3").play_to_the_end()
    assert "Today's daily" in tab.buttons
    assert session_in(tab.press("Next game").play_to_the_end().download()).game.settings.rounds == 3
    assert len(tab.storage) == 3  # with the name
    tab.press("Back to the game", "Today's daily").play_to_the_end()
    assert "Today's daily" not in tab.buttons
    assert "Streak 1 day" in Tab(tab.storage).words
    tab.press("Next game").play_to_the_end()
    assert "last 2 rated games" in tab.press("Menu").words


def test_a_tab_left_open_overnight_offers_the_new_daily(monkeypatch):
    played = Tab({}, "#daily").play_to_the_end()
    untouched = Tab({}, "#daily")
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    for tab in (played, untouched):
        tab.act({"do": "LookAgain"})
    for tab in (played.press("Today's daily"), untouched):
        assert session_in(tab.play_to_the_end().download()).header.day == clock.today()


def test_a_stake_is_counted_up_once_with_what_its_pulls_had_given_by_then():
    tab = Tab({}, "#seed=5&stakes=500,1&show=blind&no-hints").pull(1)
    steps = tab.scene["lead_up"]
    assert tab.act({"do": "LookAgain"}).scene["lead_up"] == []
    assert tab.pull(0).scene["lead_up"] == []  # a single pull
    free = (1 - session_in(tab.play_to_the_end().download()).game.paid("you")).cumsum()
    faces = [step["parts"][-1]["faces"][1] for step in steps]
    counted = [tuple(map(int, re.fullmatch(r"(\d+) free of (\d+)", face["record"]).groups())) for face in faces]
    assert (len(counted), sorted(counted) == counted, counted[-1][1] < 500) == (6, True, True)
    assert [wins for wins, _ in counted] == [free[pulls - 1] for _, pulls in counted]
    widths = [face["belief"]["high"] - face["belief"]["low"] for face in faces]
    assert widths[0] > 2 * widths[-1]
    assert [face["action"] for face in faces] == [None] * 6


def test_the_progress_through_a_set_is_shown():
    tab = Tab({}, "#seed=7&scenario=high-stakes")
    assert tab.scene["progress"] == 0
    while tab.can_move:
        tab.pull(0)
    assert (tab.scene["progress"], Tab({}).scene["progress"]) == (0.25, None)
