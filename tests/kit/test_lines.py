from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from bandit_tui.kit.layout import fit, width_of, wrap
from bandit_tui.kit.text import bold, line, plain


def test_every_character_is_as_wide_as_rich_says():
    for code in range(0x3100):
        text = f"a{chr(code)}"
        assert width_of(text) == cell_len(plain(text)), hex(code)


@given(st.text("am̂σ─⠁漢 "), st.integers(1, 20), st.sampled_from("<^>"))
def test_a_fitted_line_has_exactly_its_width(text, width, align):
    assert cell_len(plain(fit(text, width, align))) == width


def test_a_full_stop_stays_with_its_word_when_the_style_changes():
    assert [plain(row) for row in wrap(line("costs ", bold("4.9"), "."), 9)] == ["costs", "4.9."]
