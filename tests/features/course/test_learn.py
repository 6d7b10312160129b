import pytest

from bandit_tui.features.course.model.syllabus import lesson_number
from bandit_tui.storage.profile import record_lesson


def test_the_list_shows_progress(cli):
    record_lesson(2)
    words = cli("learn --list").words
    assert "1 done" in words
    assert "○ 1 Two machines" in words
    assert "● 2 Averages lie" in words


@pytest.mark.parametrize(
    ("command", "cause"),
    [("learn 11", "10"), ("learn brake", "lesson"), ("learn 1", "--list"), ("learn --seed -1", "seed")],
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
