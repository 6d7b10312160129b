"""The proofs that the learner builds: their choices, their room on the screen, and their numbers."""

import math
import re

import pytest
import scipy.stats

from bandit_tui.features.course.model.syllabus import text_of
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.features.course.model.tasks import NextLine
from bandit_tui.features.course.views import draw_picture
from bandit_tui.kit.text import plain
from tests.features.course.learner import picture_text, take

PROOFS = range(13, 18)


def numbers_of(lesson, line):
    """Those under a line, counted from 1."""
    text = picture_text(take(lesson)[line]).partition("In numbers.")[2].replace("−", "-")
    return [float(number.replace(",", "")) for number in re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?", text)]


@pytest.mark.parametrize("number", PROOFS)
def test_each_wrong_option_has_its_own_reply_and_only_the_right_one_leads_on(number):
    lesson = LessonInProgress(number, 7)
    lesson.begin()
    for written in text_of(number).proof:
        lesson.go_on()
        step = lesson.step
        assert len({reply for _, reply in written.wrong}) == len(written.wrong) >= 2
        for option, reply in written.wrong:
            step.give_answer(step.options.index(option))
            rows = draw_picture(step.picture, 78, 16)
            assert (step.may_go_on, len(rows) <= 16) == (False, True)
            assert " ".join(reply.split()) in picture_text(step)
            if written.choose == "reason":
                assert " ".join(written.line.split()) in picture_text(step)
        step.give_answer(step.right_option)
        assert step.may_go_on
        assert "{" not in picture_text(step)


def test_the_right_option_has_no_fixed_place():
    places = [step.right_option for number in PROOFS for step in take(number) if isinstance(step, NextLine)]
    assert min(places.count(place) for place in range(3)) >= 7


def test_the_options_stand_still_while_a_short_reply_comes():
    lesson = LessonInProgress(14, 7)
    lesson.begin()
    lesson.go_on()
    step = lesson.step
    before = [plain(row) for row in draw_picture(step.picture, 78, 16)]
    step.give_answer((step.right_option + 1) % 3)
    after = [plain(row) for row in draw_picture(step.picture, 78, 16)]
    assert (
        after.index(next(row for row in before if row.startswith(f"[{step.right_option + 1}]")))
        == 3 + step.right_option
    )


def test_the_numbers_of_the_decomposition_agree():
    *_, by_round, _, second, _, third, by_machine = numbers_of(13, 4)
    assert by_round == by_machine == pytest.approx(0.2 * second + 0.5 * third)
    *_, decomposed, regret = numbers_of(13, 5)
    assert regret == pytest.approx(decomposed, abs=0.4)


def test_the_numbers_of_the_bounds_are_those_of_another_library():
    ten, hundred = scipy.stats.binom(10, 0.3), scipy.stats.binom(100, 0.3)
    expected = {
        (14, 3): [ten.sf(5), 3, 6],
        (14, 5): [2.1, 2.1 / 6.25, ten.sf(5) + ten.cdf(0)],
        (14, 7): [100, 0.15, 0.21 / 2.25, hundred.sf(44) + hundred.cdf(15)],
        (15, 2): [0.5, 1, scipy.stats.norm.sf(2), 2, math.exp(0.5), math.exp(-1.5)],
        (15, 6): [-2, math.exp(-2), scipy.stats.norm.sf(2)],
        (16, 2): [2, *((0.3 * math.exp(1.4) + 0.7 * math.exp(-0.6)) ** power for power in (2, 1, 1))],
        (16, 7): [100, 0.15, math.exp(-4.5), hundred.sf(44)],
        (16, 8): [0.05, math.sqrt(math.log(20) / 200), hundred.sf(42)],
        (17, 11): [2.5, 2, sum(t**-1.5 for t in range(2, 1_001))],
    }
    for (lesson, line), numbers in expected.items():
        assert numbers_of(lesson, line) == pytest.approx(numbers, rel=0.006), (lesson, line)


def test_the_real_game_obeys_each_line_of_the_guarantee():
    *_, threshold, _, pulls, late = numbers_of(17, 2)
    assert (threshold, pulls, late) == (56, 145, 89)
    _, bonus, floor, index = numbers_of(17, 5)
    assert index >= floor == pytest.approx(0.5 - 2 * bonus, abs=0.002)
    assert floor >= 0
    late, too_bad, too_good, _, neither = numbers_of(17, 7)
    assert (too_bad + too_good, neither) == (late, 0)
