"""Lessons 5 and 6: bounds on the chance that an average is far off, and the sub-Gaussian σ that they need."""

import math
from functools import partial

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.machines.concentration import parabola
from bandit_tui.core.machines.families.continuous import Gaussian, Uniform
from bandit_tui.features.course.model.pictures import (
    Bar,
    BarChart,
    FormulaCard,
    Histogram,
    Picture,
    amount_bars,
    proof_of,
)
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import (
    Lab,
    Tails,
    draw_deviations,
    make_lab,
    measure,
    measured_spread,
    sample_means,
)
from bandit_tui.features.lab.model.findings import exponential_mean, psi_curves, sum_curves
from bandit_tui.features.lab.views.figures import chernoff_figure, draws_figure, psi_figure, sum_figure
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.numbers import fixed, one_in, short

MEAN = 0.3
PULLS = 100
MISS = 0.15
SIGMA = 0.5
_SAMPLES = 20_000
_SHOWN_LAMBDA = 30
_DECADES = 10  # that a full bar of chances spans
UNLIKE = (Gaussian(0, 0.3), Uniform(0, 0.4))
_SIGMAS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7)
_POINTS = 200


def how_wrong(text: LessonText, seed: int) -> Steps:
    """Teach the bounds of Markov, Chebyshev and Chernoff, and that the bell curve is no bound."""
    tails = _tails_after(PULLS)
    truth = tails.exact or 0.0
    averages = sample_means(MEAN, PULLS, _SAMPLES, seed)
    title = f"averages of {PULLS} pulls"
    a_few = Histogram(f"10 {title}", averages[:10], (0.05, 0.55), Mark("true mean", MEAN), 1 / PULLS, far=MISS)
    bet = Question(text("bet", mean=MEAN, pulls=PULLS, miss=MISS), a_few, text.options["how_often"])
    yield bet
    many = Histogram(f"{_SAMPLES:,} {title}", averages, (0.05, 0.55), Mark("true mean", MEAN), 1 / PULLS, far=MISS)
    yield Step(f"{bet.reply(right_answer=2)} {text('truth', truth=one_in(truth))}", many)

    usual_miss = short(tails.markov * MISS, 2)
    yield Step(text("markov", usual=usual_miss, miss=MISS, bound=one_in(tails.markov)), _bounds(tails, 1))
    variance = short(MEAN * (1 - MEAN))
    yield Step(text("chebyshev", variance=variance, bound=one_in(tails.chebyshev)), _bounds(tails, 2))
    yield Step(text("exponential"), _weights_figure())
    yield _find_lambda(text)
    yield Step(text("both_tails"), FormulaCard(text.options["three_bounds"], []))
    yield Experiment(
        lambda pulls: _which_is_best(text, _tails_after(pulls)),
        lambda pulls: _bounds(_tails_after(pulls), 3),
        LessonDial("pulls n", (25, 50, PULLS, 200, 400), 25),
        goal=lambda pulls: pulls == PULLS,
    )

    trust = Question(text("trust", estimate=one_in(tails.clt)), _bounds(tails, 3), text.options["trust"])
    yield trust
    verdict = text("below", estimate=one_in(tails.clt), truth=one_in(truth))
    yield Step(f"{trust.reply(right_answer=1)} {verdict}", _bounds(tails, 4))
    yield Step(text("gaussian_tail"), proof_of("gaussian-tail"))
    closed_form = text("closed_form", estimate=one_in(tails.clt_closed_form), truth=one_in(truth))
    yield Step(closed_form, proof_of("central-limit"))


def _tails_after(pulls: int) -> Tails:
    lab = make_lab(mean=MEAN, n=pulls, epsilon=MISS)
    return measure(lab, measured_spread(next(draw_deviations(lab))))


def _bounds(tails: Tails, known: int) -> Picture:
    """Return bars for the true chance and for the first `known` answers, on a logarithmic scale."""
    answers = [
        ("Markov", tails.markov, "dim"),
        ("Chebyshev", tails.chebyshev, "good"),
        ("Chernoff", tails.chernoff, "rival"),
        ("central limit", tails.clt, "bad"),
    ]
    title = f"How often an average of {tails.n} pulls deviates by {MISS} or more"
    bars = [
        Bar(label, 1 + math.log10(np.clip(chance, 10**-_DECADES, 1)) / _DECADES, one_in(chance), style)
        for label, chance, style in [("true chance", tails.exact or 0.0, "you"), *answers[:known]]
    ]
    return BarChart(title, bars, "The scale is logarithmic: each tenth of the full width is a factor of ten.")


def _weights_figure() -> Figure:
    """Return a chart of the weight that each of the three bounds gives a deviation, scaled to 1 at `MISS`."""
    misses = np.linspace(0, 1.15 * MISS, 200)
    return Figure(
        title=f"Weights, 1 at {MISS}",
        x_axis=Axis("deviation", 0, float(misses[-1])),
        y_axis=Axis("", 0, 2),
        series=(
            Series("the deviation", misses, misses / MISS, Look("dim", "sparse")),
            Series("squared", misses, (misses / MISS) ** 2, Look("good", "dotted")),
            Series("exp(λ × deviation)", misses, np.exp(_SHOWN_LAMBDA * (misses - MISS)), Look("rival")),
        ),
        marks=(Mark("far", MISS),),
    )


def _find_lambda(text: LessonText) -> Experiment:
    def is_best(lam: float) -> bool:
        return math.isclose(lam, theory.best_lambda(SIGMA, PULLS, MISS))

    def prose(lam: float) -> str:
        bound = float(theory.chernoff_at(np.array(lam), SIGMA, PULLS, MISS))
        reading = "useless" if np.isclose(bound, 1) else "chernoff"
        return text(reading, "found" if is_best(lam) else "find", bound=one_in(bound))

    return Experiment(
        prose, partial(chernoff_figure, SIGMA, PULLS, MISS), LessonDial("λ", range(10, 121, 10), 10), goal=is_best
    )


def _which_is_best(text: LessonText, tails: Tails) -> str:
    return text("more_pulls", "chernoff_wins" if tails.chernoff < tails.chebyshev else "chebyshev_wins", pulls=tails.n)


def what_sigma_is(text: LessonText, seed: int) -> Steps:
    """Teach sub-Gaussian losses, Hoeffding's lemma, and the σ of a sum."""
    covered = _fit_figure(make_lab())
    yield Step(text("psi"), replace(covered, series=covered.series[:1]))
    yield Step(text("gaussian"), proof_of("gaussian-mgf"))
    yield Experiment(
        lambda sigma: text("fit", _fit_of(sigma)),
        lambda sigma: _fit_figure(make_lab(sigma=sigma)),
        LessonDial("σ", _SIGMAS, 0.25),
        goal=lambda sigma: _fit_of(sigma) == "snug",
    )
    fitted = make_lab().concentration
    sizes = {"variance": short(fitted.variance), "proxy": short(theory.variance_proxy(fitted))}
    yield Step(text("variance", **sizes), proof_of("variance"))
    yield Experiment(
        lambda mean: text("bounded", mean=mean, needed=fixed(_least_sigma(make_lab(mean=mean)))),
        lambda mean: _fit_figure(make_lab(mean=mean)),
        LessonDial("true mean", (0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99), 0.1),
        goal=lambda mean: mean == 0.5,
    )

    mean = exponential_mean(make_lab())
    bet = Question(text("exponential"), _exponential_figure(mean, sigma=0.7), text.options["enough"])
    yield bet
    yield Experiment(
        lambda sigma: f"{bet.reply(right_answer=1)} {text('escapes', wall=short(1 / mean, 2))}",
        lambda sigma: _exponential_figure(mean, sigma),
        LessonDial("σ", (0.7, 1, 1.5, 2, 3, 5, 10), 0.7),
        goal=lambda sigma: sigma == 10,
    )
    yield Step(text("why_infinite"), proof_of("exponential"))

    first, second = (machine.sigma for machine in UNLIKE)
    figures = {"first": first, "second": second, "together": short(math.hypot(first, second))}
    bet = Question(
        text("sum", **figures),
        amount_bars("The σ of each machine", [("one", first, "you"), ("the other", second, "you")], digits=1),
        text.options["sum"],
    )
    yield bet
    yield Step(f"{bet.reply(right_answer=1)} {text('squares_add', **figures)}", sum_figure(sum_curves(UNLIKE)))


def _fit_figure(lab: Lab) -> Figure:
    return draws_figure(psi_curves(lab, 1, _POINTS))


def _exponential_figure(mean: float, sigma: float) -> Figure:
    lam = np.linspace(0, 1.3 / mean, 400)
    cover = parabola(sigma**2, lam)
    top = 1.2 * float(cover[-1])  # the axis grows with the parabola, and the curve leaves it all the same
    return psi_figure("One exponential loss", lam, np.minimum(theory.exponential_psi(mean, lam), 2 * top), cover, top)


def _least_sigma(lab: Lab) -> float:
    return math.sqrt(theory.variance_proxy(lab.concentration))


def _fit_of(sigma: float) -> str:
    if not make_lab(sigma=sigma).sigma_holds:
        return "breaks_through"
    return "loose" if make_lab(sigma=_SIGMAS[_SIGMAS.index(sigma) - 1]).sigma_holds else "snug"
