"""The shape of every lesson, and what each one claims."""

import itertools
import math
import random
import re

import numpy as np
import pytest
import scipy.stats

from bandit_tui.features.course.model.committing import TwoMachines
from bandit_tui.features.course.model.lessons import averages
from bandit_tui.features.course.model.steps import Ending, Experiment, Practice, Question
from bandit_tui.features.course.model.syllabus import LESSONS, text_of
from bandit_tui.features.course.model.taking import LessonInProgress
from bandit_tui.features.course.model.tasks import NextLine
from bandit_tui.features.course.views import draw_picture, prose_lines, step_page
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.text import plain
from tests.features.course.learner import do, every_position, picture_text, take, turned

NUMBERS = range(1, len(LESSONS) + 1)
WIDTH, HEIGHT = 78, 16  # what an 80 × 24 window leaves for a picture
WORDS = {
    "m̂": "average loss",
    "Δ": "gap",
    "ε": "deviation",
    "ψ": "moment-generating function",
    "δ": "confidence level",
    "α": "exploration parameter",
}


def stressed(step):
    return [float(figure) for figure in re.findall(r"\*([\d.]+)\*", step.prose)]


def of_kind(kind, steps):
    return [step for step in steps if type(step) is kind]


def step_after(question, steps):
    return steps[steps.index(question) + 1]


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.parametrize(("seed", "pulls"), [(1, None), (2, [])])
def test_every_step_fits_with_three_lines_of_prose(number, seed, pulls):
    steps = take(number, seed, pulls)
    assert of_kind(Question, steps) or of_kind(NextLine, steps)
    for step in itertools.chain.from_iterable(map(every_position, steps)):
        assert 1 <= len(prose_lines(step.prose, WIDTH)) <= 3, step.prose
        picture = draw_picture(step.picture, WIDTH, HEIGHT)
        assert 2 <= len(picture) <= HEIGHT, step.prose
        assert max(map(width_of, [*picture, step.controls()])) <= WIDTH, step.prose


@pytest.mark.parametrize(("symbol", "word"), WORDS.items())
def test_a_symbol_comes_with_or_after_its_word(symbol, word):
    said = ""
    for number in NUMBERS:
        for step in take(number):
            shown = f"{step.prose} {picture_text(step)}"
            said += shown
            if symbol in shown:
                assert word in said
                return
    pytest.fail(f"{symbol} is never taught")


@pytest.fixture(scope="module")
def all_steps():
    return [step for number in NUMBERS for step in take(number)]


@pytest.mark.parametrize(
    "term",
    [
        "gap",
        "pseudo-regret",
        "regret",
        "bonus",
        "index",
        "union bound",
        "prior",
        "price",
        "score",
        "deviation",
        "moment-generating function",
        "variance proxy",
        "confidence level",
        "optimism in the face of uncertainty",
        "regret bound",
    ],
)
def test_a_term_is_introduced_where_it_first_appears(term, all_steps):
    first = next(step for step in all_steps if re.search(rf"(?<!-){term}", f"{step.prose} {picture_text(step)}", re.I))
    assert f"*{term}*" in first.prose


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_keeps_to_the_textbooks_terms(number):
    words = repr(text_of(number)).replace("the machine's best case", "")
    assert not re.findall(
        r"(?<!its )best case|\bbars?\b|hindsight|gave away|promise|steepness|caution|guarantee|√\(n\)", words
    )
    assert not re.findall(r"(?<![{-])\b(?:risk|miss|noise)\b|[mnwΔΣℓ]_[it1]\b", words)


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_earns_one_sentence(number):
    assert text_of(number).earned.count(". ") == 0
    assert text_of(number).earned.endswith(".")


def test_the_first_game_has_no_notation():
    game = take(1)[0]
    assert not set(game.prose + picture_text(game)) & set("̂ΔσαB")


def test_lesson_1_tells_what_the_pulls_really_showed():
    told = set()
    for seed in range(25):
        game, _, truth, *_ = take(1, seed, pulls=[0, 1] * 10)
        best = int(game.game.means.argmin())
        paid = game.game.paid("you")
        agreed = paid[best::2].sum() < paid[1 - best :: 2].sum()
        assert f"Machine {best + 1} is free 65% of the time, and the other 35%" in truth.prose
        assert ("pointed that way" in truth.prose) == agreed
        told.add(agreed)
    assert told == {True, False}
    assert "never tried one" in take(1, pulls=[0])[2].prose


def test_lesson_2_tells_each_outcome_as_it_happened():
    told = set()
    for seed in range(12):
        reveal = take(2, seed)[1]
        free = {truth: int(count) for count, truth in re.findall(r"(\d) free of 3 truly (\d+)%", picture_text(reveal))}
        outcome = {1: "told the truth", 0: "were level", -1: "lied"}[np.sign(free["60"] - free["40"])]
        assert outcome in reveal.prose
        told.add(outcome)
    assert len(told) == 3


def test_lesson_2_has_the_error_shrink_with_the_root():
    steps = take(2, answer=2)
    assert steps[4].options[2] == "Once in 3"
    assert steps[5].prose.startswith("Right. After 3 pulls of each, you are wrong 32% of the time.")
    assert "After 30, you are wrong 6%" in steps[5].prose
    for position in every_position(steps[6]):
        assert stressed(position)[0] == pytest.approx(math.sqrt(0.24 / position.dials[0].value), rel=0.06)


def test_lesson_3_adds_up_the_learners_own_pulls():
    pulls = [0] * 10 + [1] * 7 + [2] * 3
    steps = take(3, pulls=pulls)
    game = steps[0].game
    bill = sum(game.means[machine] - 0.3 for machine in pulls)
    assert stressed(steps[-3]) == [pytest.approx(bill)]
    assert f"The difference, {game.paid('you').sum() - 6:.0f}, is" in steps[-2].prose
    assert float(re.search(r"it averages (\d+\.\d)", steps[-2].prose)[1]) == pytest.approx(bill, abs=0.25)
    for question in of_kind(Question, steps):
        machine = int(question.prose.split("Machine ")[1][0]) - 1
        assert f"extra cost is {game.gaps[machine] * pulls.count(machine):.1f}." in step_after(question, steps).prose


@pytest.mark.parametrize("answer", [0, 1])
def test_lesson_4_charges_a_wrong_pick_for_every_round_left(answer):
    steps = take(4, pulls=[0, 1] * 5, answer=answer)
    for practice in of_kind(Practice, steps):
        gaps = practice.game.gaps
        outcome = steps[steps.index(practice) + 2]
        assert ("You chose the worse machine" in outcome.prose) == (gaps[answer] > 0)
        assert f"{gaps.max() * 5:.1f}" in outcome.prose
        if gaps[answer]:
            assert f"*{gaps.max() * 4_995:,.0f}* in all" in outcome.prose


def test_lesson_4_has_nothing_to_commit_after_the_last_round():
    outcome = take(4, pulls=[0, 1] * 2_500)[1]
    assert outcome.prose.endswith("to one machine. With a gap of 0.30, your pseudo-regret was 750.0.")


def test_lesson_4_looks_longer_when_there_are_more_rounds():
    (dials,) = of_kind(Experiment, take(4))
    looks, rounds = dials.dials
    best = [next(k for k in looks.stops if "dial's best" in turned(dials, k, t).prose) for t in rounds.stops]
    assert best == sorted(set(best))


@pytest.mark.parametrize("pulls", [1, 3, 30])
def test_the_cost_of_committing_matches_played_games(pulls):
    chance = np.random.default_rng(1)
    better, worse = (chance.binomial(pulls, mean, 400_000) for mean in (0.4, 0.6))
    wrong = np.mean(worse + chance.uniform(-0.5, 0.5, 400_000) < better)
    machines = TwoMachines(0.4, 0.6)
    assert machines.chance_of_wrong_pick(pulls) == pytest.approx(wrong, abs=0.003)
    assert machines.expected_regret(pulls, 100) == pytest.approx(0.2 * (pulls + wrong * (100 - 2 * pulls)), abs=0.06)


def test_lesson_5_has_the_bounds_above_the_truth_and_the_bell_below_it():
    steps = take(5, answer=1)
    truth = sum(math.comb(100, k) * 0.3**k * 0.7 ** (100 - k) for k in range(101) if abs(k - 30) >= 15)
    bell = math.erfc(0.15 / math.sqrt(2 * 0.0021))
    assert (round(1 / truth, -1), round(1 / bell, -1)) == (670, 940)
    assert steps[0].options[2] == "Once in 700"
    assert take(5, answer=2)[1].prose.startswith("Right. The chance is 1 in 670")
    assert steps[-4].prose.startswith("Right. The bell says 1 in 940, but the true chance is 1 in 670")
    assert re.findall(r"1 in ([\d.]+)", picture_text(steps[-4]))[2:] == ["11", "45", "940"]
    z = 0.15 / math.sqrt(0.0021)
    assert f"gives 1 in {round(z / 2 / scipy.stats.norm.pdf(z), -1):.0f} here" in steps[-2].prose


def test_lesson_5_finds_chernoffs_best_lambda():
    steepness, pulls = of_kind(Experiment, take(5))
    assert [step.dials[0].value for step in every_position(steepness) if "is the best" in step.prose] == [60]
    assert f"1 in {math.exp(4.5):.0f}" in turned(steepness, 60).prose
    assert "it is 1, which says nothing" in turned(steepness, 120).prose
    for step in every_position(pulls):
        n = step.dials[0].value
        assert step.prose.endswith("it is smaller.") == (2 * math.exp(-0.045 * n) < 0.21 / (n * 0.0225))


def test_lesson_6_fits_the_parabola():
    steps = take(6, answer=1)
    fit, bounded, escapes = of_kind(Experiment, steps)
    lam = np.linspace(-30, 30, 6_000)

    def least_sigma(mean):
        psi = np.log(mean * np.exp(lam * (1 - mean)) + (1 - mean) * np.exp(-lam * mean))
        return math.sqrt((2 * psi / lam**2).max())

    for step in every_position(fit):
        assert ("too flat" in step.prose) == (step.dials[0].value < least_sigma(0.3))
    for step in every_position(bounded):
        needed = least_sigma(step.dials[0].value)
        assert needed <= 0.5 + 1e-9
        assert f"fits is {needed:.2f}" in step.prose
    assert f"variance 0.21, and the variance proxy {least_sigma(0.3) ** 2:.3f}" in step_after(fit, steps).prose
    assert escapes.prose.startswith("Right. ψ is infinite")
    assert steps[-3].options[1] == "0.5"
    assert steps[-2].prose.startswith("Right. Their ψ add, so the *squares* of σ add: 0.3² + 0.4² = 0.5².")


def test_lesson_7_has_indices_that_are_too_high_less_often_than_their_risk():
    risk, time = of_kind(Experiment, take(7))
    for step in every_position(risk):
        delta = step.dials[0].value
        assert f"bonus is {0.5 * math.sqrt(2 * math.log(1 / delta) / 20):.2f}," in step.prose
        assert int(re.search(r"in ([\d,]+) of 5,000", step.prose)[1].replace(",", "")) <= delta * 5_000
    assert f"{0.5 * math.sqrt(5 * math.log(1_000) / 20):.2f} at t = 1,000" in turned(time, 1_000).prose


@pytest.mark.parametrize("seed", range(6))
def test_lesson_7_explains_ucbs_real_pull(seed):
    steps = take(7, seed, answer=0)
    for question in of_kind(Question, steps):
        reveal = step_after(question, steps)
        text = picture_text(reveal).replace("−", "-")
        rows = re.search("average m̂(.*)index B(.*)pulls n(.*?)A pin", text).groups()
        averages, indices, pulls = (np.array(re.findall(r"-?[\d.]+", row), dtype=float) for row in rows)
        pull = int(indices.argmin())
        assert "optimism" in question.prose or re.search(r"σ = 0\.5.* 2\.5", question.prose)
        assert f"UCB pulls machine {pull + 1}," in reveal.prose
        assert reveal.prose.startswith("Right.") == (pull == 0)
        assert ("fewer pulls" in reveal.prose) == (averages[pull] > averages.min())
        assert averages[pull] == averages.min() or pulls[pull] < pulls[averages.argmin()]
        assert ("lowest" in picture_text(question), "lowest" in picture_text(reveal)) == (False, True)


def test_lesson_8_reaches_the_threshold_when_two_bonuses_fit_the_gap():
    steps = take(8, answer=0)
    _, two_bonuses, log, _ = of_kind(Experiment, steps)
    for step in every_position(two_bonuses):
        bonus = math.sqrt(5 * math.log(1_000) / step.dials[0].value)
        assert ("do not fit" in step.prose) == (2 * bonus > 0.5)
        assert f"Its bonus is {bonus:.2f}," in picture_text(step)
    assert two_bonuses.prose.startswith("Right.")
    assert re.findall(r"█ ([\d,]+)", picture_text(turned(log, 0.5))) == ["369", "553", "737", "922", "1,106"]


def test_lesson_8_shows_a_real_miss_and_says_how_loose_the_bound_is():
    steps = take(8, answer=0)
    assert "looks too bad" in picture_text(steps[4])
    assert (
        f"to {sum((t - 1) * t**-2.5 for t in range(3, 1_001)):.2f} in 1,000 rounds, and never to more than 2"
        in steps[7].prose
    )
    assert "at most 558 pulls: the threshold of 553, 1 to spare, and 2 for each of the two" in steps[8].prose
    pulls, times = map(
        int, re.search(r"^Right\. .* (\d+) pulls on average.* about (\d+) times", steps[9].prose).groups()
    )
    assert pulls < 100
    assert times == round(558 / pulls)


@pytest.mark.slow
def test_lesson_9_breaks_ucb_and_then_its_proof():
    steps = take(9, answer=1)
    alpha, total, sigma = of_kind(Experiment, steps)
    usual, bolder, reckless = (stressed(turned(alpha, value)) for value in (2.5, 1, 0.05))
    assert bolder[0] < usual[0] < reckless[0]
    assert usual[1] == 0
    assert reckless[1] > 10
    assert steps[2].prose.startswith("Back to your bet. Right.")
    assert stressed(turned(sigma, 0.1))[1] > 10
    for step in every_position(total):
        assert ("grows for ever" in step.prose) == (step.dials[0].value <= 2)
        assert ("faster than ln t" in step.prose) == (step.dials[0].value < 2)


def test_lesson_10_plays_in_rewards(home):
    steps = take(10, answer=2)
    (in_rewards,) = of_kind(Practice, steps)
    assert steps[1].options[2] == f"{1 - (0.3 - 0.5):.1f}"
    assert (in_rewards.game.settings.rewards, in_rewards.game.settings.rival) == (True, "ucb-delta")
    assert isinstance(steps[-1], Ending)
    assert not home.exists()


@pytest.mark.parametrize("number", range(1, 13))
def test_every_task_with_a_dial_has_to_be_done_and_can_be(number):
    lesson = LessonInProgress(number, 7)
    while not isinstance(lesson.step, Ending):
        lesson.go_on()
        step = lesson.step
        if isinstance(step, Experiment) and re.search(r"\b([Tt]urn|Find|Halve)\b", step.prose):
            step.check()
            assert "Not yet" in plain(step.controls()), step.prose
            assert width_of(step.controls()) <= WIDTH
            for position in every_position(step):
                position.check()
            assert step.may_go_on, step.prose
        do(step, random.Random(1))


def test_lessons_5_and_6_state_the_formulas_in_the_words_of_their_proofs():
    lessons = " ".join(f"{step.prose} {picture_text(step)}" for number in (5, 6) for step in take(number))
    proofs = " ".join(repr(text_of(number)) for number in (14, 15, 16, 17))
    terms = ("Markov's inequality", "Chebyshev's inequality", "Chernoff's bound", "union bound", "Hoeffding's lemma")
    for words in (
        *terms,
        "moment-generating function",
        "σ-sub-Gaussian",
        "too bad",
        "too good",
        "P(Y ≥ a) ≤ E[Y]/a",
        "λ²σ²/2",
    ):
        assert (words in lessons, words in proofs) == (True, True), words
    assert "Var/(n·ε²)" in lessons


def test_lesson_11_shows_why_two_of_two_is_three_quarters():
    steps = take(11, answer=1)
    kept = steps[2].picture.values
    assert (len(kept), kept.mean()) == (pytest.approx(10_000, rel=0.04), pytest.approx(0.75, abs=0.01))
    assert "It gives 75% and 82%, so machine 2 was the better bet" in steps[3].prose
    assert "probably 37–98%" in steps[5].prose
    assert [round(100 * share) for share in scipy.stats.beta(3, 1).interval(0.9)] == [37, 98]
    is_better = 1 - scipy.stats.beta(18, 4).moment(3)
    assert int(re.search(r"^Right\. It pulls machine 1 (\d+)%", steps[7].prose)[1]) == pytest.approx(
        100 * is_better, abs=2
    )


def test_lesson_12_works_a_price_out():
    steps = take(12, answer=0)
    assert steps[1].prose.startswith("Right.")
    assert take(12, answer=1)[2].prose.startswith("Right. On machine 2 the pull costs 0.08 more now.")
    assert f"or {10 * (2 / 3 - 7 / 12) / 2:.2f}." in steps[2].prose
    assert "0.33 for machine 1" in steps[3].prose
    pays = ["it does." in step.prose for step in every_position(steps[4])]
    assert pays == sorted(pays, reverse=True)
    assert 1 < sum(pays) < len(pays)


def by_the_finales_advice(step):
    """Only the first two tables print the rule's numbers, so they are worked out here, and compared where printed."""
    seen = step.game.observed("you")
    stakes = step.game.settings.stakes[len(step.game.move_rows) :]
    to_add = round(0.7 * math.log(sum(stakes) / stakes[0]), 1)
    beliefs = scipy.stats.beta(1 + seen.counts[0] - seen.sums[0], 1 + seen.sums[0])
    bands = np.rint(100 * np.column_stack([beliefs.mean(), beliefs.std()]))
    if "judge by the bands" not in step.prose:
        assert float(re.search(r"add \*([\d.]+)\* doubts", step.prose)[1]) == to_add
        assert np.array(re.findall(r"(\d+) ± (\d+)", step.prose), float).tolist() == bands.tolist()
    return int(np.argmax(bands[:, 0] + to_add * bands[:, 1]))


@pytest.mark.slow
def test_the_finale_rewards_what_was_taught_and_not_one_key():
    scores = {by_the_finales_advice: [], (lambda step: 0): []}
    for seed, (choose, found) in itertools.product(range(12), scores.items()):
        lesson = LessonInProgress(12, seed)
        while not isinstance(lesson.step, Ending):
            lesson.go_on()
            step = lesson.step
            while isinstance(step, Practice) and not step.may_go_on:
                step.finish()
                assert step.pull(choose(step))
            do(step, random.Random(seed), pulls=[])
        found += stressed(lesson.steps[-2])
    taught, one_key = scores.values()
    assert (np.mean(taught) > 75, np.mean(one_key) < 35, max(one_key) < 70) == (True, True, True)


@pytest.mark.parametrize("width", [58, 78, 100])
@pytest.mark.slow
def test_no_line_of_prose_ends_within_a_formula(width, all_steps):
    for step in all_steps:
        for before, after in itertools.pairwise(map(plain, prose_lines(step.prose, width))):
            assert not re.search(r"( [=≤≥<>+−×/]|\bln)$", before), step.prose
            assert not re.match(r"[=≤≥<>+−×/] ", after), step.prose


def test_the_star_of_a_symbol_stresses_nothing():
    (row,) = prose_lines("Up to t* and m*, it is *late*.", WIDTH)
    assert (plain(row), [span.text for span in row if span.style]) == ("Up to t* and m*, it is late.", ["late"])


@pytest.mark.parametrize(("number", "place"), [(2, 5), (5, 0), (5, 7), (7, 2), (8, 0), (8, 1), (8, 3), (9, 0)])
def test_a_picture_grows_with_the_terminal(number, place):
    page = step_page(take(number)[place], [], 160, 48, frame=0)[4:]
    used = [row for row, text in enumerate(page) if plain(text).strip()]
    assert used[-1] - used[0] >= 22


def test_a_wrong_guess_that_the_pulls_supported_is_called_unlucky():
    replies = set()
    for seed in range(12):
        for answer in (0, 1):
            steps = averages.averages_lie(text_of(2), seed)
            next(steps).give_answer(answer)
            prose = next(steps).prose
            is_wrong = f"Machine {answer + 1} is the better" not in prose
            assert prose.startswith("A fair guess") == (is_wrong and "told the truth" not in prose)
            replies.add(prose.partition(".")[0])
    assert replies == {"Right", "Not quite", "A fair guess, but unlucky"}
