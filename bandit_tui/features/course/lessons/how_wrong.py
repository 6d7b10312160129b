"""Lesson 5: three bounds on a tail, and one approximation."""

import numpy as np

from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.figures import magnifier_figure, relabelled
from bandit_tui.features.course.views.pictures import Picture, chance_bars, chart, distribution
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import (
    Tails,
    draw_deviations,
    make_lab,
    measure,
    measured_spread,
    sample_means,
)
from bandit_tui.features.lab.views.psi import chernoff_figure
from bandit_tui.kit.numbers import one_in, short

MEAN = 0.3
PULLS = 100
MISS = 0.15
SIGMA = 0.5
_SAMPLES = 20_000
_SHOWN_LAMBDA = 30


def steps(text: LessonText, seed: int) -> Steps:
    tails = tails_after(PULLS)
    truth = tails.exact or 0.0
    averages = sample_means(MEAN, PULLS, _SAMPLES, seed)
    title = f"averages of {PULLS} pulls"
    a_few = distribution(f"10 {title}", averages[:10], (0.05, 0.55), (MEAN, "true mean"), 1 / PULLS, far=MISS)
    bet = Question(text("bet", mean=MEAN, pulls=PULLS, miss=MISS), a_few, text.options["how_often"])
    yield bet
    many = distribution(f"{_SAMPLES:,} {title}", averages, (0.05, 0.55), (MEAN, "true mean"), 1 / PULLS, far=MISS)
    yield Step(f"{bet.reply(right_answer=2)} {text('truth', truth=one_in(truth))}", many)

    usual_miss = short(tails.markov * MISS, 2)
    yield Step(text("markov", usual=usual_miss, miss=MISS, bound=one_in(tails.markov)), _bounds(tails, 1))
    yield Step(text("chebyshev", bound=one_in(tails.chebyshev)), _bounds(tails, 2))
    yield Step(text("exponential"), chart(magnifier_figure(MISS, _SHOWN_LAMBDA)))
    yield _find_lambda(text)
    yield Experiment(
        lambda pulls: _which_is_best(text, tails_after(pulls)),
        lambda pulls: _bounds(tails_after(pulls), 3),
        Dial("pulls n", (20, 50, PULLS, 200, 400), PULLS),
    )

    trust = Question(text("trust", estimate=one_in(tails.clt)), _bounds(tails, 3), text.options["trust"])
    yield trust
    verdict = text("below", estimate=one_in(tails.clt), truth=one_in(truth))
    yield Step(f"{trust.reply(right_answer=1)} {verdict}", _bounds(tails, 4))


def tails_after(pulls: int) -> Tails:
    lab = make_lab(mean=MEAN, n=pulls, epsilon=MISS)
    return measure(lab, measured_spread(next(draw_deviations(lab))))


def _bounds(tails: Tails, known: int) -> Picture:
    """The truth, and the first few of the answers."""
    answers = [
        ("Markov", tails.markov, "dim"),
        ("Chebyshev", tails.chebyshev, "good"),
        ("Chernoff", tails.chernoff, "rival"),
        ("bell curve", tails.clt, "bad"),
    ]
    title = f"How often an average of {tails.n} pulls misses by {MISS} or more"
    return chance_bars(title, [("the truth", tails.exact or 0.0, "you"), *answers[:known]])


def _find_lambda(text: LessonText) -> Experiment:
    def prose(lam: float) -> str:
        bound = float(theory.chernoff_at(np.array(lam), SIGMA, PULLS, MISS))
        is_best = np.isclose(lam, theory.best_lambda(SIGMA, PULLS, MISS))
        return text("chernoff", "found" if is_best else "find", bound=one_in(bound))

    def picture(lam: float) -> Picture:
        return chart(relabelled(chernoff_figure(SIGMA, PULLS, MISS, lam), ""))

    return Experiment(prose, picture, Dial("steepness λ", range(10, 121, 10), 10))


def _which_is_best(text: LessonText, tails: Tails) -> str:
    return text("more_pulls", "chernoff_wins" if tails.chernoff < tails.chebyshev else "chebyshev_wins", pulls=tails.n)
