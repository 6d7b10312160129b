"""Lesson 8: the proof of UCB's guarantee, on real runs."""

import math
from functools import partial

from msgspec.structs import replace

from bandit_tui.core.confidence import width
from bandit_tui.core.options import Options
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.bands import bands, luckiest_case
from bandit_tui.features.course.views.pictures import Picture, amount_bars, chart
from bandit_tui.features.proof.model.counts import count_runs
from bandit_tui.features.proof.model.defaults import proof_settings
from bandit_tui.features.proof.model.run import trace_run
from bandit_tui.features.proof.model.theory import threshold, union_bound, union_limit
from bandit_tui.features.proof.views.figures import growth_figure, union_sum_figure
from bandit_tui.features.proof.views.run import run_picture
from bandit_tui.kit.numbers import fixed

RUNS = 200
RECKLESS = {"alpha": 0.25, "seed": 6}  # a run in which averages mislead, and late pulls follow
_FEW = 50
_STOPS = (5, 10, 20, 50, 100, 200, 500, 1_000)
_HORIZONS = (100, 1_000, 10_000, 100_000, 1_000_000)


def steps(text: LessonText, seed: int) -> Steps:
    settings = proof_settings(Options(seed=seed))
    run = trace_run(settings)
    (worse,) = run.machines
    yield Experiment(
        lambda _: text("watch", gap=worse.gap, sigma=settings.sigma),
        lambda t: bands(run, t),
        Dial("round t", _STOPS, 10),
    )

    bet = Question(text("how_short"), luckiest_case(worse.gap, _bar(settings, _FEW)), text.options["how_short"])
    yield bet
    reply = bet.reply(right_answer=0)
    yield Experiment(
        lambda pulls: f"{reply} {text('half_the_gap', _outlook(pulls, worse.threshold))}",
        lambda pulls: luckiest_case(worse.gap, _bar(settings, pulls)),
        Dial("pulls n", (_FEW, 100, 200, 400, worse.threshold, 800), _FEW),
    )
    yield Experiment(
        lambda _: text("log"), lambda gap: _thresholds(settings, gap), Dial("gap Δ", (0.125, 0.25, 0.5, 1), worse.gap)
    )

    reckless = trace_run(replace(settings, **RECKLESS))
    late = counted(reckless.machines[0].late_pulls, "late pull")
    yield Step(text("late", alpha=reckless.settings.alpha), bands(reckless, reckless.machines[0].t_star + 1))
    yield Experiment(
        lambda _: text("causes", late=late),
        lambda t: partial(run_picture, reckless, t),
        Dial("round t", _STOPS, 1_000),
    )
    total = fixed(union_bound(settings.alpha, settings.arms, settings.rounds))
    figure = union_sum_figure(settings.alpha, settings.arms, settings.rounds)
    limit = f"{union_limit(settings.alpha):g}"
    yield Step(text("rare", total=total, limit=limit), chart(figure))

    counts = count_runs(settings, RUNS)
    (measured,) = counts.machines
    assert measured.bound is not None
    bound = fixed(measured.bound, 0)
    prose = text("how_loose", threshold=worse.threshold, limit=limit, bound=bound)
    bet = Question(prose, chart(figure), text.options["how_loose"])
    yield bet
    figures = {"runs": RUNS, "pulls": fixed(measured.pulls, 0), "times": fixed(measured.bound / measured.pulls, 0)}
    yield Step(f"{bet.reply(right_answer=0)} {text('loose', **figures)}", chart(growth_figure(counts)))


def _bar(settings: Settings, pulls: int) -> float:
    """In the last round, when it is longest."""
    return float(width(settings.sigma, settings.alpha * math.log(settings.rounds), pulls))


def _outlook(pulls: int, enough: int) -> str:
    if pulls < enough:
        return "still_tempting"
    return "at_the_threshold" if pulls == enough else "past_the_threshold"


def _thresholds(settings: Settings, gap: float) -> Picture:
    rows = [
        (f"{rounds:,} rounds", float(threshold(settings.sigma, settings.alpha, rounds, gap)), "you")
        for rounds in _HORIZONS
    ]
    return amount_bars("The threshold: pulls of the worse machine after which its bar is short enough", rows, digits=0)
