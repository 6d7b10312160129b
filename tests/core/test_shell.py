import pytest

from bandit_tui.core.command import command_text


@pytest.mark.parametrize(
    ("word", "on_linux", "on_windows"),
    [
        ("ucb:alpha=1,sigma=2", "ucb:alpha=1,sigma=2", "ucb:alpha=1,sigma=2"),
        (r"C:\games\a.jsonl", r"'C:\games\a.jsonl'", r"C:\games\a.jsonl"),
        ("my game & more", "'my game & more'", '"my game & more"'),
        ("Zoë's game", "'Zoë'\"'\"'s game'", '"Zoë\'s game"'),
        ("$(it's)", "'$(it'\"'\"'s)'", "'$(it''s)'"),
    ],
)
def test_a_word_stays_one_word_in_each_shell(word, on_linux, on_windows):
    assert command_text([word], "linux") == on_linux
    assert command_text([word], "win32") == on_windows
