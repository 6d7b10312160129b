"""How a typed answer is read."""

import math
import re
from math import exp, log, sqrt

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bandit_tui.core.errors import BanditError
from bandit_tui.features.course.model.exercises.expressions import TwoReadings, read_expression


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("sqrt(2*ln(100)/8)", sqrt(2 * log(100) / 8)),
        ("0,35", 0.35),
        (" −.5", -0.5),
        ("35 %", 0.35),
        ("0,125", 0.125),
        ("1,250,000", 1_250_000),
        ("1,250.5", 1250.5),
        ("0,5·√(2×2,5 ln(100) / 8)", 0.5 * sqrt(5 * log(100) / 8)),
        ("2e^-2", 2 * exp(-2)),
        ("2exp(-3²/2)", 2 * exp(-4.5)),
        ("1e-3", 0.001),
        ("LOG10(1000) + log(e)", 4),
        ("1 in 80", 0.0125),
        ("Machine 02", 2),
        ("= ⌈7/2⌉", 4),
        ("45 ln 10^5 + 2.25", 45 * log(1e5) + 2.25),
        ("ln(10)^2", log(10) ** 2),
        ("-2^2", -4),
        ("8/4/2*3 - 2 - 1", 0),
        ("2**3^2", 512),
        ("5%^2", 0.0025),
        ("1/50%", 2),
        ("1½", 1.5),
        ("1/½", 2),
        ("1.5625 x 10^1", 15.625),
        ("2.5/[0.4^2]", 15.625),
        ("10⁻³", 0.001),
        ("１５．６", 15.6),
        ("۳", 3),
        ("0·125", 0.125),
        ("u = 142 pulls", 142),
        ("1.5/12 = 0.125", 0.125),
        (r"2 \cdot \frac{1}{\sqrt{4}} \left(1 + 2\right)", 3),
    ],
)
def test_an_answer_is_read_as_people_type_it(typed, value):
    assert read_expression(typed).value() == pytest.approx(value)


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("1,106", 1106, 1.106),
        ("1/2e", 1 / (2 * math.e), math.e / 2),
        ("1/-2e", -1 / (2 * math.e), -math.e / 2),
        ("ln 2/0.05", log(40), log(2) / 0.05),
        ("ln 2 ln 3", log(2 * log(3)), log(2) * log(3)),
        ("1/2 e e", 0.5 / math.e**2, math.e**2 / 2),
        ("1.25 e-1", 0.125, 1.25 * math.e - 1),
        ("9^1/2", 3, 4.5),
        ("e^-2/3", exp(-2 / 3), exp(-2) / 3),
    ],
)
def test_an_answer_with_two_readings_is_asked_about_in_words_that_can_be_typed(typed, one, other):
    with pytest.raises(TwoReadings) as question:
        read_expression(typed)
    readings = re.fullmatch(r"Do you mean (.+) or (.+)\? Retype that part\.", str(question.value)).groups()
    assert [read_expression(reading).value() for reading in readings] == pytest.approx([one, other])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("1e999*10", "too large"),
        ("1/0", "divides by 0"),
        ("sqrt(-1)", "has no value"),
        ("(-8)^(1/3)", "has no value"),
        ("__import__('os')", "'__import__' means nothing"),
        ("'a'*9", "means nothing"),
        ("1, 2", "means nothing"),
        ("1 2", "Put a sign"),
        ("1 1/2", "Put a sign"),
        ("sqrt", "cannot be read"),
        ("sqrt()", "cannot be read"),
        ("()", "cannot be read"),
        ("(" * 199, "cannot be read"),
        ("1" * 201, "at most 200"),
    ],
)
def test_what_is_no_answer_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BanditError, match=cause):
        read_expression(typed).value()


@pytest.mark.parametrize("typed", ["-" * 199 + "1", "(" * 99 + "1" + ")" * 99, "√" * 199 + "2", "1^" * 99 + "1"])
def test_the_deepest_answers_are_read(typed):
    answer = read_expression(typed)
    assert (abs(answer.value()), "1" in answer.written or "2" in answer.written) == (pytest.approx(1), True)


PIECES = [*"0159.,+-*/^()%e ²√½xn", "ln", "exp", "ceil", "**", "//", "eps"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_whatever_is_read_is_written_so_that_it_reads_the_same(typed):
    try:
        answer = read_expression(typed)
        point = dict.fromkeys(answer.symbols, 1.5)
        value = answer.value(point)
    except BanditError as error:
        assert str(error).endswith(".")
    else:
        assert read_expression(answer.written).value(point) == value


# A printer, which has each piece's text, its value, and how tightly it binds. It sets only the brackets that it must.
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
POINT = {"σ": 0.7, "ε": 1.3, "n": 5.0}


def at_least(piece, tightness):
    text, _, own = piece
    return text if own >= tightness else f"({text})"


def joined(signs, left_tightness, right_tightness, tightness, operation):
    def join(left, sign, right):
        text = at_least(left, left_tightness) + sign + at_least(right, right_tightness)
        return text, lambda: operation(left[1](), right[1]()), tightness

    return lambda pieces: st.builds(join, pieces, st.sampled_from(signs), pieces)


def longer(pieces):
    functions = st.sampled_from([("ln", log), ("sqrt", sqrt), ("√", sqrt), ("EXP", exp), ("abs ", abs)])
    return st.one_of(
        joined(["+", " + "], SUM, PRODUCT, SUM, lambda a, b: a + b)(pieces),
        joined(["-", " − "], SUM, PRODUCT, SUM, lambda a, b: a - b)(pieces),
        joined(["*", "·", " x ", "×"], PRODUCT, SIGNED, PRODUCT, lambda a, b: a * b)(pieces),
        joined(["/", " ÷ "], PRODUCT, SIGNED, PRODUCT, lambda a, b: a / b)(pieces),
        joined(["^", "**"], ATOM, POWER, POWER, math.pow)(pieces),
        st.builds(lambda a, b: (f"{at_least(a, ATOM)}({b[0]})", lambda: a[1]() * b[1](), PRODUCT), pieces, pieces),
        pieces.map(lambda a: (f"-{at_least(a, SIGNED)}", lambda: -a[1](), SIGNED)),
        pieces.map(lambda a: (f"{at_least(a, ATOM)}²", lambda: a[1]() ** 2, POWER)),
        st.builds(lambda f, a: (f"{f[0]}[{a[0]}]", lambda: f[1](a[1]()), ATOM), functions, pieces),
    )


LEAVES = {"2": 2, "0.5": 0.5, "12,5": 12.5, "30%": 0.3, "sigma": 0.7, "eps": 1.3, "ε": 1.3, "n": 5}
PRINTED = st.recursive(
    st.sampled_from([(text, lambda v=v: v, ATOM) for text, v in LEAVES.items()]), longer, max_leaves=8
)


@settings(max_examples=1_000)
@given(PRINTED)
@pytest.mark.slow
def test_a_printed_expression_has_its_value_unless_it_is_asked_about(piece):
    text, work_out, _ = piece
    try:
        value = work_out()
    except (ArithmeticError, ValueError):
        value = math.nan
    assume(abs(value) < 1e6)
    try:
        assert read_expression(text).value(POINT) == pytest.approx(value, rel=1e-6, abs=1e-6)
    except TwoReadings:
        assert re.search(r"(\^|\*\*).*[/÷]", text)  # only a power before a quotient can be, as in 2^n/2
