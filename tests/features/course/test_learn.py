import re
import shutil

import pytest

from bandit_tui.features.course.model.syllabus import lesson_number, text_of
from bandit_tui.game.review.words.moves import LESSON_TITLES
from bandit_tui.storage.profile import record_lesson
from tests.games import FIXTURES


def test_the_list_shows_progress(cli):
    record_lesson(2)
    words = cli("learn --list").words
    assert "1 done" in words
    assert "○ 1 Two machines" in words
    assert "● 2 Averages lie" in words


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("learn 18", "17"),
        ("learn --exercises 0", "1 to 500"),
        ("learn --exercises 3 --output a.pdf", ".tex"),
        ("learn --json", "--exercises"),
        ("learn 3 --summary a.md", "whole course"),
        ("learn 3 --exercises 2", "--lessons"),
        ("learn --lessons 5-8", "--exercises"),
        ("learn --exercises 2 --lessons 5-99999999999", "17"),
        ("learn --exercises 2 --lessons five", "5-8"),
        ("learn --exercises 2 --output a.md --solutions a.md", "of their own"),
        ("learn brake", "lesson"),
        ("learn 1", "--list"),
        ("learn --seed -1", "seed"),
    ],
)
def test_refusals(cli, command, cause):
    assert cause in cli(command).refusal


def test_a_lesson_opens_by_number_or_title():
    assert lesson_number("8") == lesson_number("why it works") == 8


def test_a_damaged_profile_stops_nothing(cli, home):
    home.mkdir()
    (home / "profile.json").write_bytes(b"{")
    assert cli("play --pulls 1,2,3").code == 0
    listed = cli("learn --list")
    assert "0 done" in listed.words
    assert "set aside" in listed.err


def test_the_first_ten_lessons_keep_their_numbers_and_their_progress(cli, home):
    shutil.copytree(FIXTURES / "release-1.1" / "home", home)
    titles = "Two machines|Averages lie|What it cost|When to stop looking|How wrong, how often?|What σ is|Be optimistic"
    titles += "|Why it works|Break it|The other way up"
    assert [lesson_number(title) for title in titles.split("|")] == list(range(1, 11))
    assert re.findall(r"● (\d+)", cli("learn --list").words) == ["1", "3"]


def test_a_review_names_lessons_by_their_titles():
    assert {number: text_of(number).title for number in LESSON_TITLES} == LESSON_TITLES
