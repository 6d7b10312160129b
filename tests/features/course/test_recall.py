"""A proof's key lines, typed from memory, and the mark of a lesson that is mastered."""

import itertools
import random
from datetime import timedelta

import pytest

from bandit_tui.core import clock
from bandit_tui.features.course.model.exercises.kinds import KINDS
from bandit_tui.features.course.model.exercises.recall import Hypotheses, all_recalls
from bandit_tui.features.course.model.summary import hypotheses_kinds
from bandit_tui.features.course.model.syllabus import MISSED
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.features.course.model.tasks import NextLine, TypedAnswer
from bandit_tui.features.course.views import step_page
from bandit_tui.kit.text import plain
from bandit_tui.storage.profile import load_profile
from tests.features.course.learner import do, picture_text, right_answer

# Each in another form than its proof has.
BY_HAND = {
    "line-regret": "E[n_i(T)] Delta_i",
    "line-markov": "(1/a) E(Y)",
    "line-chebyshev": "var/n/eps^2",
    "line-any-lambda": "e^(-lambda eps) e^((lambda sigma)^2/2)",
    "line-best-lambda": "eps sigma^-2",
    "line-chernoff": "1/exp(0.5 (eps/sigma)^2)",
    "line-average": "sqrt(sigma^2/n)",
    "line-tail": "exp(-n eps^2/(2 sigma^2))",
    "line-width": "sqrt(-2 sigma^2 ln(delta)/n)",
    "line-threshold": "ceil(8 alpha (sigma/Delta)^2 log T)",
    "line-risk": "1/t^alpha",
    "line-pulls": "8 sigma^2 alpha ln T/Delta^2 + 1 + 2/(alpha-2)",
    "statement-pseudo-regret": r"n(T) \Delta_{i}",
    "statement-gaussian-tail": "1/sqrt(2 pi z^2 e^(z^2))",
    "statement-sub-gaussian": "e^((sigma lambda)^2/2)",
    "statement-hoeffding": "abs(b/2 - a/2)",
    "statement-index": "sqrt(2 alpha sigma^2 ln(t)/(n_i (t-1)))",
    "statement-regret-bound": "alpha (8 sigma^2 ln(T)/Delta + Delta/(alpha-2))",
    "statement-ucb-delta": "3 Delta + 16 sigma^2 ln(T)/Delta",
}


def step_of(kind):
    return TypedAnswer(all_recalls()[kind], "From memory")


@pytest.mark.parametrize("kind", all_recalls())
def test_any_equal_form_is_right_and_a_near_one_is_not(kind):
    assert kind not in KINDS
    step = step_of(kind)
    page = "\n".join(map(plain, step_page(step, step.controls(), 80, 22, frame=0)))
    assert ("_____" in page, step.exercise.blank.formula in page) == (True, False)
    step.submit(BY_HAND[kind])
    assert step.was_right_unaided
    step = step_of(kind)
    step.submit(f"1.001 ({BY_HAND[kind]})")
    assert step.was_right_unaided is False
    rows = step_page(step, step.controls(), 80, 22, frame=0)
    assert " ".join(step.exercise.hint.split()) in " ".join(" ".join(map(plain, rows)).split())


def test_a_known_slip_gets_the_reply_of_its_option():
    step = step_of("line-tail")
    step.submit("exp(-(n eps/sigma)^2/2)")
    assert "so one n comes into the exponent" in picture_text(step)


@pytest.mark.parametrize(
    ("typed", "reply"),
    [("8 sigma^2 alpha ln(T)/delta^2", "without δ"), ("ln(T)/2 Delta", "Do you mean"), ("sqrt(-T)", "no value")],
)
def test_what_may_be_meant_well_costs_no_try(typed, reply):
    step = step_of("line-threshold")
    step.submit(typed)
    assert (reply in picture_text(step), step.was_right_unaided) == (True, None)


def finish(lesson, stumble=lambda step: None):
    lesson.begin()
    while not lesson.is_at_the_end:
        stumble(lesson.step)
        do(lesson.step, random.Random(1))
        lesson.go_on()
    lesson.save()


def test_a_proof_found_by_trying_the_options_is_done_but_not_mastered(cli):
    def try_a_wrong_option(step):
        if isinstance(step, NextLine):
            step.give_answer((step.right_option + 1) % 3)

    finish(LessonInProgress(14, 7), try_a_wrong_option)
    assert "● 14" in cli("learn --list").out
    finish(LessonInProgress(14, 7))
    finish(LessonInProgress(14, 7), try_a_wrong_option)
    assert "✓ 14" in cli("learn --list").out


def test_a_key_line_that_was_missed_comes_back(monkeypatch):
    def forget(step):
        if isinstance(step, TypedAnswer) and step.exercise.kind == "line-chebyshev":
            step.skip()

    finish(LessonInProgress(14, 7), forget)
    assert not load_profile().lessons_mastered
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    again = LessonInProgress(MISSED, None, load_profile())
    again.begin()
    assert "P(|m̂ − m| ≥ ε) ≤ _____" in picture_text(again.step)


@pytest.mark.parametrize("typed", ["Var(x)/(n e^2)", r"\frac{Var(X)}{n \varepsilon^2}"])
def test_other_ways_to_type_epsilon_are_right(typed):
    step = step_of("line-chebyshev")
    step.submit(typed)
    assert step.was_right_unaided


def test_a_product_after_a_quotient_is_shown_for_what_it_is():
    step = step_of("line-chebyshev")
    step.submit("Var(X)/n*eps^2")
    assert "(Var(X) / n)·ε^2 is not right" in picture_text(step)


@pytest.mark.parametrize("kind", hypotheses_kinds())
def test_only_all_the_hypotheses_and_no_others_are_right(kind):
    task = Hypotheses.of(kind, hypotheses_kinds()[kind], seed=3)
    right = right_answer(TypedAnswer(task, "")).split()
    for size in range(1, 6):
        for picked in itertools.combinations("12345", size):
            step = TypedAnswer(task, "15 of 15")
            assert not step.submit("6")
            step.submit(" and ".join(reversed(picked)))
            assert step.was_right_unaided == (list(picked) == right)
            page = " ".join(" ".join(map(plain, step_page(step, step.controls(), 80, 22, frame=0))).split())
            assert all(" ".join(row.split()) in page for row in task.lines)


def test_a_wrong_choice_of_hypotheses_is_told_why():
    task = Hypotheses.of("k", hypotheses_kinds()["hypotheses-markov"], seed=3)
    number = {row[3:]: row[0] for row in task.lines}
    step = TypedAnswer(task, "")
    step.submit(number["Y is never negative."])
    assert f"It needs condition {number['a is above 0.']}. The proof divides by a." in picture_text(step)
