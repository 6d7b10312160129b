from bandit_tui.kit.layout import wrap
from bandit_tui.kit.text import bold, line, plain


def test_a_full_stop_stays_with_its_word_when_the_style_changes():
    assert [plain(row) for row in wrap(line("costs ", bold("4.9"), "."), 9)] == ["costs", "4.9."]
