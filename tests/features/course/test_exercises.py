"""The answers of every kind of exercise, and their slips."""

import re
from datetime import date, timedelta
from math import ceil, exp, log, log10, sqrt

import msgspec
import pytest
from scipy.stats import norm

from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.exercises.kinds import KINDS, exam_kinds, make_exercise, rescheduled
from bandit_tui.features.course.model.syllabus import lesson_of_kind
from bandit_tui.features.course.model.tasks import TypedAnswer
from bandit_tui.features.course.views import draw_picture, prose_lines
from tests.features.course.learner import picture_text

SEEDS = range(40)


def bonus(g, n, t, ln=log):
    return g["sigma"] * sqrt(2 * g["alpha"] * ln(t) / n)


def next_pull(g, sign):
    merit = [sign * mean + bonus(g, n, sum(g["counts"]) + 1) for mean, n in zip(g["means"], g["counts"], strict=True)]
    return merit.index(max(merit)) + 1


def belief(g):
    return (g["free"] + 1) / (g["n"] + 2)


# As a student would work each kind out from what is given.
BY_HAND = {
    "average": lambda g: 1 - g["free"] / g["n"],
    "error": lambda g: g["n"] * (g["error"] / g["wanted"]) ** 2,
    "regret": lambda g: sum((mean - min(g["means"])) * n for mean, n in zip(g["means"], g["counts"], strict=True)),
    "commit": lambda g: g["gap"] * (g["k"] + g["p"] * (g["T"] - 2 * g["k"])),
    "markov": lambda g: g["mean"] / g["a"],
    "chebyshev": lambda g: g["sd"] ** 2 / (g["n"] * g["epsilon"] ** 2),
    "chernoff": lambda g: g["tails"] * exp(-g["n"] * g["epsilon"] ** 2 / (2 * g["sigma"] ** 2)),
    "best-lambda": lambda g: g["epsilon"] / g["sigma"] ** 2,
    "sigma-bounded": lambda g: (g["b"] - g["a"]) / 2,
    "sigma-multiple": lambda g: abs(g["c"]) * g["sigma"],
    "sigma-sum": lambda g: sqrt(g["sigma_1"] ** 2 + g["sigma_2"] ** 2),
    "sigma-mean": lambda g: g["sigma"] / sqrt(g["n"]),
    "width": lambda g: g["sigma"] * sqrt(2 * log(g["tails"] / g["delta"]) / g["n"]),
    "pulls-needed": lambda g: ceil(2 * g["sigma"] ** 2 * log(g["tails"] / g["delta"]) / g["epsilon"] ** 2),
    "index-losses": lambda g: g["mean"] - bonus(g, g["n"], g["t"]),
    "index-rewards": lambda g: g["mean"] + bonus(g, g["n"], g["t"]),
    "next-pull-losses": lambda g: next_pull(g, -1),
    "next-pull-rewards": lambda g: next_pull(g, 1),
    "threshold": lambda g: ceil(8 * g["sigma"] ** 2 * g["alpha"] * log(g["T"]) / g["gap"] ** 2),
    "regret-bound": lambda g: sum(
        8 * g["sigma"] ** 2 * g["alpha"] * log(g["T"]) / gap + gap * g["alpha"] / (g["alpha"] - 2) for gap in g["gaps"]
    ),
    "union": lambda g: (g["t"] - 1) / g["t"] ** g["alpha"],
    "belief": belief,
    "gaussian-tail": lambda g: norm.pdf(z := g["epsilon"] * sqrt(g["n"]) / g["sd"]) / z,
    "gaussian-mgf": lambda g: norm(0, g["sigma"]).expect(lambda x: exp(g["lam"] * x), lb=-30, ub=30),
    "variance-floor": lambda g: g["b"] * sqrt(g["p"] * (1 - g["p"])),
    "exponential": lambda g: 1 / g["mean"],
    "index-fixed-level": lambda g: g["mean"] + g["sigma"] * sqrt(4 * log(g["T"]) / g["n"]),
    "price": lambda g: g["last"] * (2 / 3 - belief(g)) / 2 - (belief(g) - 0.5),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_answer_is_that_of_a_calculation_by_hand(kind):
    assert lesson_of_kind(kind)
    questions = set()
    for seed in SEEDS:
        exercise = make_exercise(kind, seed)
        working = exercise.working
        questions.add(exercise.question)
        assert working.answer == pytest.approx(BY_HAND[kind](working.given), abs=1e-6)
        assert working.accepts(float(f"{working.answer:.3g}"))
        assert not working.accepts(working.answer + max(0.06 * abs(working.answer), 2 * working.leeway))
        assert kind not in ("markov", "chebyshev", "chernoff", "union") or working.answer < 1
        assert kind != "price" or working.given["free"] + 1 > (working.given["n"] + 3) / 2
        for slip, value in working.slips.items():
            step = TypedAnswer(exercise, "Exercise")
            step.submit(repr(float(value)))
            assert step.may_go_on == (slip == "one_too_many")
            assert exercise.about_slip(slip)
            step.submit(repr(float(value)))
            assert (len(prose_lines(step.prose, 78)) <= 4, len(draw_picture(step.picture, 78, 14)) <= 14) == (
                True,
                True,
            )
    assert len(questions) >= 7


def step_with(kind, **given):
    exercises = (make_exercise(kind, seed) for seed in range(200))
    exercise = next(each for each in exercises if given.items() <= each.working.given.items())
    return TypedAnswer(exercise, "Exercise"), exercise.working.given


@pytest.mark.parametrize(
    ("kind", "given", "slipped", "told"),
    [
        ("chernoff", {"tails": 2}, lambda g: BY_HAND["chernoff"](g | {"tails": 1}), "covers one tail"),
        ("chernoff", {"tails": 1}, lambda g: exp(-g["n"] * g["epsilon"] ** 2 / (2 * g["sigma"])), "σ in place of σ²"),
        ("width", {"tails": 2}, lambda g: BY_HAND["width"](g | {"tails": 1}), "covers one tail"),
        ("index-losses", {}, BY_HAND["index-rewards"], "wrong sign"),
        ("index-rewards", {}, lambda g: g["mean"] + bonus(g, g["n"], g["t"], log10), "log₁₀"),
        ("threshold", {}, lambda g: 8 * g["sigma"] * g["alpha"] * log(g["T"]) / g["gap"] ** 2, "σ in place of σ²"),
    ],
)
def test_a_known_slip_is_named_and_the_hint_comes_before_the_solution(kind, given, slipped, told):
    step, g = step_with(kind, **given)
    assert not step.submit("sqrt(")
    assert step.was_right_unaided is None
    step.submit(f"{slipped(g):.3g}")
    assert told in picture_text(step)
    assert ("Hint." in picture_text(step), "Solution" in picture_text(step)) == (True, False)
    step.submit("123456")
    assert ("Solution" in picture_text(step), step.may_go_on, step.was_right_unaided) == (True, True, False)


def test_an_answer_is_read_out_with_its_value():
    assert make_exercise("markov", 0).reading("sqrt(ln 5^2)") == "sqrt(ln(5^2)) = 1.794"


def test_rounding_on_the_way_is_forgiven():
    for seed in SEEDS:
        index = make_exercise("index-losses", seed).working
        g = index.given
        root = round(sqrt(2 * g["alpha"] * round(log(g["t"]), 2) / g["n"]), 2)
        assert index.accepts(round(g["mean"] - g["sigma"] * root, 2))
        pulls = make_exercise("pulls-needed", seed).working
        assert pulls.accepts(pulls.unrounded)


def test_a_missed_kind_comes_back_until_it_is_right_on_two_later_days():
    day = date(2027, 1, 1)
    assert rescheduled(None, True, day) is None
    missed = rescheduled(None, False, day)
    assert rescheduled(missed, True, day) == missed
    once = rescheduled(missed, True, missed.day)
    assert (missed.day, once.day) == (day + timedelta(1), day + timedelta(5))
    assert rescheduled(once, False, once.day).rights == 0
    assert rescheduled(once, True, once.day) is None


def test_mock_exams_mix_the_kinds():
    exams = [exam_kinds(seed) for seed in SEEDS]
    assert {len(set(kinds)) for kinds in exams} == {8}
    assert len({kind for kinds in exams for kind in kinds}) == 19


def test_a_near_answer_is_told_the_exact_one_and_a_single_digit_is_asked_for_another():
    step = TypedAnswer(
        Exercise(
            "threshold", msgspec.structs.replace(make_exercise("threshold", 0).working, answer=346, unrounded=345.4)
        ),
        "Exercise",
    )
    step.submit("345")
    assert "Right. The answer is a whole number, and exactly 346." in picture_text(step)

    working = msgspec.structs.replace(make_exercise("chernoff", 0).working, answer=0.0366, slips={})
    step = TypedAnswer(Exercise("chernoff", working), "Exercise")
    step.submit("0.04")
    assert "Give one more digit." in picture_text(step)
    step.submit("0.037")
    assert (step.was_right_unaided, "Without rounding" in picture_text(step)) == (True, False)


@pytest.mark.parametrize("typed", ["0.12", "0.13"])
def test_a_half_may_be_rounded_either_way(typed):
    working = msgspec.structs.replace(make_exercise("markov", 0).working, answer=0.125)
    assert Exercise("markov", working).check(typed).is_right


def test_the_proofs_weaker_union_bound_is_right():
    step, g = step_with("union")
    step.submit(f"{g['t']}^(1-{g['alpha']})")
    assert ("A tighter one" in picture_text(step), step.was_right_unaided) == (True, True)


def test_a_solution_shows_why_it_is_rounded_up():
    for seed in SEEDS:
        exact, whole = re.search(
            r"= ([\d.]+)\$, so \$u = (\d+)", make_exercise("threshold", seed).solution[-1]
        ).groups()
        assert ceil(float(exact)) == int(whole)


def test_pulls_that_are_not_rounded_are_asked_about_at_no_cost():
    step, _ = step_with("pulls-needed")
    step.submit(f"{step.exercise.working.unrounded:.3f}")
    assert ("Which way" in picture_text(step), step.was_right_unaided) == (True, None)
