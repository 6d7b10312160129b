import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bandit_tui import BanditError
from bandit_tui.core.machines.catalog import ALL_FAMILIES
from bandit_tui.core.parsing import list_as_typed, parse_means, parse_number, parse_pulls, parse_whole
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.text import folded
from tests.games import settings_of


@pytest.mark.parametrize(
    ("text", "value"),
    [("−0.5", -0.5), ("–0.5", -0.5), ("1e−3", 0.001), ("30%", 0.3), ("1.1 %", 0.011), ("1/4", 0.25), (" .5", 0.5)],
)
def test_numbers(text, value):
    assert parse_number("x", text) == value


@pytest.mark.parametrize("text", ["0,5", "1,000", "", "%", "1/0", "0.3/0.5", "1½", "10²", "1 2", "5%%"])
def test_what_is_no_number(text):
    with pytest.raises(BanditError, match="x must be a number"):
        parse_number("x", text)


@pytest.mark.parametrize("text", ["10,000", "1e4", "1.0E+4", "10 000", "10\u202f000", "10'000", "10_000", "10000.0"])
def test_whole_numbers(text):
    assert parse_whole("x", text) == 10_000


def test_a_long_whole_number_is_exact():
    assert parse_whole("x", "9.007199254740993e15") == 2**53 + 1


@pytest.mark.parametrize("text", ["1.000", "1.000.000", "1,00", "0,100", "1,000 000", "2.5", "1e-9", "1e999999", "inf"])
def test_what_is_no_whole_number(text):
    with pytest.raises(BanditError, match="x must be a whole number"):
        parse_whole("x", text)


@pytest.mark.parametrize(
    "text",
    ["0.3 0.5", "0.3;0.5", "0.3 ; 0.5;", "30%,50%", "30 % 50 %", "0.3,0.5,", "[0.3, 0.5]", "0.3\n0.5\n", "3/10 1/2"],
)
def test_means(text):
    assert parse_means(text) == (0.3, 0.5)


@pytest.mark.parametrize(
    "text",
    ["0,3;0,5", "0,3 0,5", "0,3, 0,5,", "[0,3, 0,5]", "–0,3, 0,5", "0,3,0,5,", "30,5%", "30,5%, 40,5%", "1 000 2 000"],
)
def test_means_with_two_readings_are_refused(text):
    with pytest.raises(BanditError, match=r"two ways|with a point"):
        parse_means(text)


@given(st.lists(st.integers(-12, 12) | st.floats(-1e9, 1e9), min_size=1))
@example([0, 3, 0, 5])
def test_a_printed_list_is_read_as_the_same_numbers(numbers):
    assert parse_means(list_as_typed(numbers)) == tuple(numbers)


@pytest.mark.parametrize("text", ["0,3, 0,5", "1,5, −2,25, 3", "0,3,0,5", "0,05", "1,000,2,000"])
def test_probable_decimal_commas_are_refused(text):
    with pytest.raises(BanditError, match="with a point"):
        parse_means(text)


@pytest.mark.parametrize("text", ["0,1", "1,2,3,4", "0, 3, 0, 5", "0.1,0.2, 0.3", "1,2,3, 4", "0,0.5", "0.3 0.5"])
def test_plain_lists_are_read_number_by_number(text):
    assert parse_means(text) == tuple(map(float, text.replace(",", " ").split()))


@pytest.mark.parametrize("text", ["1,12,3", "1 12 3", "1; 12; 3", "1,12, 3,", "[1, 12, 3]"])
def test_pulls(text):
    assert parse_pulls(text) == [1, 12, 3]


def test_no_pulls_and_bad_pulls():
    assert parse_pulls(" ") == []
    for text in ("1,,2", "1.2", ",", "1-3"):
        with pytest.raises(BanditError, match="whole number"):
            parse_pulls(text)


@pytest.mark.parametrize("policy", CATALOG.values())
def test_a_policy_answers_to_all_its_names(policy):
    for name in (policy.name.upper(), policy.title, *policy.other_names):
        assert settings_of(rival=name).rival == policy.name


def test_no_two_families_share_a_name():
    names = [folded(other) for name, family in ALL_FAMILIES.items() for other in (name, *family.other_names)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("UCB: σ = 1; Alpha = 50%,", "ucb:alpha=0.5,sigma=1"),
        ("ucb:alpha=0.5 sigma=1", "ucb:alpha=0.5,sigma=1"),
        ("Epsilon Greedy:eps=1/4", "epsilon-greedy:epsilon=0.25"),
    ],
)
def test_parameters(text, spec):
    assert settings_of(rival=text).rival == spec


@pytest.mark.parametrize(
    ("text", "cause"), [("ucb:alpha=0,5", "with a point"), ("ucb:α=1,alpha=2", "twice"), ("ucb alpha=1", "colon")]
)
def test_bad_parameters(text, cause):
    with pytest.raises(BanditError, match=cause):
        settings_of(rival=text)
