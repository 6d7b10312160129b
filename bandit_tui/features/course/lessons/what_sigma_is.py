"""Lesson 6: sub-Gaussian losses, Hoeffding's lemma, and sums."""

import math

from bandit_tui.core.machines.families.gaussian import Gaussian
from bandit_tui.core.machines.families.uniform import Uniform
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.figures import exponential_figure, fit_figure, relabelled
from bandit_tui.features.course.views.pictures import Picture, amount_bars, chart
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import Lab, make_lab
from bandit_tui.features.lab.model.findings import exponential_mean, psi_curves
from bandit_tui.features.lab.views.psi import sum_figure
from bandit_tui.kit.numbers import fixed, short

UNLIKE = (Gaussian(0, 0.3), Uniform(0, 0.4))
_SIGMAS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7)
_POINTS = 200


def steps(text: LessonText, seed: int) -> Steps:
    yield Step(text("psi"), chart(fit_figure(psi_curves(make_lab(), 1, _POINTS), with_parabola=False)))
    yield Experiment(
        lambda sigma: _how_it_fits(text, sigma),
        lambda sigma: _fit(make_lab(sigma=sigma)),
        Dial("noise σ", _SIGMAS, 0.25),
    )
    yield Experiment(
        lambda mean: text("bounded", mean=mean, needed=fixed(_least_sigma(make_lab(mean=mean)))),
        lambda mean: _fit(make_lab(mean=mean)),
        Dial("true mean", (0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99), 0.1),
    )

    mean = exponential_mean(make_lab())
    bet = Question(text("exponential"), chart(exponential_figure(mean, sigma=0.7)), text.options["enough"])
    yield bet
    yield Experiment(
        lambda sigma: f"{bet.reply(right_answer=1)} {text('escapes', wall=short(1 / mean, 2))}",
        lambda sigma: chart(exponential_figure(mean, sigma)),
        Dial("noise σ", (0.7, 1, 1.5, 2, 3, 5, 10), 0.7),
    )

    first, second = (machine.sigma for machine in UNLIKE)
    figures = {"first": first, "second": second, "together": short(math.hypot(first, second))}
    bet = Question(
        text("sum", **figures),
        amount_bars("Noise σ", [("one", first, "you"), ("the other", second, "you")], digits=1),
        text.options["sum"],
    )
    yield bet
    covered = relabelled(sum_figure(UNLIKE), "the curve ψ", f"the parabola of σ = {figures['together']}")
    yield Step(f"{bet.reply(right_answer=1)} {text('squares_add', **figures)}", chart(covered))


def _fit(lab: Lab) -> Picture:
    return chart(fit_figure(psi_curves(lab, 1, _POINTS)))


def _least_sigma(lab: Lab) -> float:
    return math.sqrt(theory.variance_proxy(lab.concentration))


def _how_it_fits(text: LessonText, sigma: float) -> str:
    if not make_lab(sigma=sigma).sigma_holds:
        return text("fit", "breaks_through")
    if make_lab(sigma=_SIGMAS[_SIGMAS.index(sigma) - 1]).sigma_holds:
        return text("fit", "loose")
    return text("fit", "snug")
