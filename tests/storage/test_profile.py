import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bandit_tui.storage.profile import Profile, load_profile, record_lesson


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "profile.json"


def test_looking_creates_nothing(home):
    assert load_profile() == Profile()
    assert not home.exists()


def test_format_1(path):
    record_lesson(8)
    record_lesson(2)
    record_lesson(8)
    assert path.read_bytes() == b'{"format":1,"lessons_done":[2,8]}\n'
    assert load_profile() == Profile(frozenset({2, 8}))


def test_copies_that_write_at_once_lose_nothing(path):
    with ThreadPoolExecutor(5) as pool:
        notices = {profile.notice for profile in pool.map(record_lesson, range(1, 21))}
    assert notices == {None}
    assert load_profile().lessons_done == set(range(1, 21))


def test_progress_is_kept_though_windows_finds_the_file_open_for_a_moment(path, monkeypatch):
    record_lesson(1)
    refusals = [PermissionError(13, "Access is denied")] * 3
    replace = Path.replace

    def replace_once_closed(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_once_closed)
    assert record_lesson(2).notice is None
    assert load_profile().lessons_done == {1, 2}


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    record_lesson(1)

    def full_disk(_draft, _path):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    assert "cannot be kept" in record_lesson(2).notice
    assert load_profile().lessons_done == {1}
    assert [file.name for file in path.parent.iterdir() if "lock" not in file.name] == ["profile.json"]


@pytest.mark.parametrize(
    "content", [b"", b"{", b"[]", b"\xff\x00\x80", b'{"format":1,"lessons_done":"3"}', b"[" * 5_000]
)
def test_a_damaged_profile_is_set_aside(path, content):
    for number in (1, 2):
        path.write_bytes(content)
        profile = record_lesson(3)
        assert f"profile-damaged-{number}.json" in profile.notice
        assert path.with_name(f"profile-damaged-{number}.json").read_bytes() == content
    assert load_profile() == Profile(frozenset({3}))


def test_a_newer_profile_is_left_alone(path):
    path.write_bytes(b'{"format":2,"lessons_done":{}}')
    assert "newer" in record_lesson(1).notice
    assert path.read_bytes() == b'{"format":2,"lessons_done":{}}'


def test_a_profile_from_notepad_keeps_its_other_keys(path):
    path.write_bytes(b'\xef\xbb\xbf{"format": 1,\r\n "lessons_done": [1], "later": true}\r\n')
    record_lesson(2)
    assert json.loads(path.read_bytes()) == {"format": 1, "lessons_done": [1, 2], "later": True}
