"""Lessons 8 and 9: the proof of UCB's regret bound, and what breaks it."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.bounds import worst_regret
from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.options import Options
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.pictures import Histogram, LuckiestIndex, Picture, ProofPicture, amount_bars
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.proof.model.runs import count_runs, proof_settings, trace_run
from bandit_tui.features.proof.model.theory import threshold, union_bound, union_limit
from bandit_tui.features.proof.views.figures import pulls_figure, union_sum_figure
from bandit_tui.kit.figure import Mark
from bandit_tui.kit.numbers import fixed

RECKLESS = {"alpha": 0.25, "seed": 6}  # a run in which averages mislead, and late pulls follow
_FEW = 50
_STOPS = (5, 10, 20, 50, 100, 200, 500, 1_000)
_HORIZONS = (100, 1_000, 10_000, 100_000, 1_000_000)
_PROOF_RUNS = 200
_BROKEN_RUNS = 400
_BROKEN = 10  # stuck games, which the tasks ask for
ALPHAS = (0.05, 0.1, 0.25, 0.5, 1, 2.5)
SIGMAS = (0.1, 0.2, 0.3, 0.5, 1)
_LONG = 10_000


def why_it_works(text: LessonText, seed: int) -> Steps:
    """Teach the proof of UCB's regret bound, on real runs."""
    settings = proof_settings(Options(seed=seed))
    run = trace_run(settings)
    (worse,) = run.machines
    yield Experiment(
        lambda _: text("watch", gap=worse.gap, sigma=settings.sigma),
        lambda t: ProofPicture(run, t, is_whole=False),
        LessonDial("round t", _STOPS, 10),
        goal=lambda t: t == _STOPS[-1],
    )

    bet = Question(text("how_short"), LuckiestIndex(worse.gap, _last_bonus(settings, _FEW)), text.options["how_short"])
    yield bet
    reply = bet.reply(right_answer=0)
    yield Experiment(
        lambda pulls: f"{reply} {text('half_the_gap', _outlook(pulls, worse.threshold))}",
        lambda pulls: LuckiestIndex(worse.gap, _last_bonus(settings, pulls)),
        LessonDial("pulls n", (_FEW, 100, 200, 400, worse.threshold, 800), _FEW),
        goal=lambda pulls: pulls >= worse.threshold,
    )
    yield Experiment(
        lambda _: text("log"),
        lambda gap: _thresholds(settings, gap),
        LessonDial("gap Δ", (0.125, 0.25, 0.5, 1), worse.gap),
        goal=lambda gap: gap == worse.gap / 2,
    )

    reckless = trace_run(replace(settings, **RECKLESS))
    late = counted(reckless.machines[0].late_pulls, "late pull")
    first_late_pull = ProofPicture(reckless, reckless.machines[0].t_star + 1, is_whole=False)
    yield Step(text("late", alpha=reckless.settings.alpha), first_late_pull)
    yield Experiment(
        lambda _: text("causes", late=late),
        lambda t: ProofPicture(reckless, t),
        LessonDial("round t", _STOPS, 1_000),
    )
    total = fixed(union_bound(settings.alpha, settings.arms, settings.rounds))
    figure = union_sum_figure(settings.alpha, settings.arms, settings.rounds)
    limit = f"{union_limit(settings.alpha):g}"
    yield Step(text("union"), figure)
    yield Step(text("rare", total=total, limit=limit), figure)

    counts = count_runs(settings, _PROOF_RUNS)
    (measured,) = counts.machines
    assert measured.bound is not None
    bound = fixed(measured.bound, 0)
    prose = text("how_loose", threshold=worse.threshold, limit=limit, bound=bound)
    bet = Question(prose, figure, text.options["how_loose"])
    yield bet
    figures = {"pulls": fixed(measured.pulls, 0), "times": fixed(measured.bound / measured.pulls, 0)}
    yield Step(
        f"{bet.reply(right_answer=0)} {text('loose', runs=_PROOF_RUNS, **figures)}",
        pulls_figure(counts.settings, counts),
    )


def _last_bonus(settings: Settings, pulls: int) -> float:
    return float(ucb_bonus(settings.sigma, settings.alpha, settings.rounds, pulls))


def _outlook(pulls: int, enough: int) -> str:
    if pulls < enough:
        return "still_tempting"
    return "at_the_threshold" if pulls == enough else "past_the_threshold"


def _thresholds(settings: Settings, gap: float) -> Picture:
    rows = [
        (f"{rounds:,} rounds", float(threshold(settings.sigma, settings.alpha, rounds, gap)), "you")
        for rounds in _HORIZONS
    ]
    return amount_bars("The threshold: the pulls after which the bonus is at most half the gap", rows, digits=0)


class _ManyGames(msgspec.Struct, frozen=True, eq=False):
    regrets: Floats  # the pseudo-regret of each game
    worst: float  # that any player could have

    @classmethod
    def of(cls, settings: Settings) -> "_ManyGames":
        regrets = count_runs(settings, _BROKEN_RUNS).pseudo_regrets
        return cls(regrets, worst_regret(settings.listed or (), settings.rounds))

    @property
    def mean(self) -> float:
        return float(self.regrets.mean())

    @property
    def stuck(self) -> int:
        return int(np.count_nonzero(self.regrets > self.worst / 2))

    def report(self, text: LessonText, key: str) -> str:
        return text(key, "outcome", mean=fixed(self.mean, 0), stuck=self.stuck, runs=_BROKEN_RUNS)

    def picture(self) -> Picture:
        title = f"The pseudo-regret of each of {_BROKEN_RUNS} games of 1,000 rounds"
        return Histogram(title, self.regrets, (0, self.worst * 1.02), Mark("average", self.mean), above=self.worst / 2)


def _how_the_sum_grows(alpha: float) -> str:
    if alpha > 2:
        return "settles"
    return "creeps" if alpha == 2 else "grows"


def break_it(text: LessonText, seed: int) -> Steps:
    """Teach what too small an α or σ does to UCB, and to its proof."""
    settings = proof_settings(Options(seed=seed))
    by_alpha = {settings.alpha: _ManyGames.of(settings)}
    usual = by_alpha[settings.alpha]
    bet = Question(text("bet", mean=fixed(usual.mean, 0)), usual.picture(), text.options["bet"])
    yield bet

    by_alpha |= {alpha: _ManyGames.of(replace(settings, alpha=alpha)) for alpha in ALPHAS if alpha not in by_alpha}
    yield Experiment(
        lambda alpha: by_alpha[alpha].report(text, "lower_alpha"),
        lambda alpha: by_alpha[alpha].picture(),
        LessonDial("exploration α", ALPHAS, settings.alpha),
        goal=lambda alpha: by_alpha[alpha].stuck >= _BROKEN,
    )
    best = min(ALPHAS, key=lambda alpha: by_alpha[alpha].mean)
    is_better = by_alpha[0.5].mean < usual.mean
    reply = f"{bet.reply(right_answer=int(is_better))} {text('bet_better' if is_better else 'bet_worse')}"
    rows = [(f"α = {alpha}", by_alpha[alpha].mean, "good" if alpha == best else "you") for alpha in reversed(ALPHAS)]
    yield Step(
        f"{text('your_bet')} {reply} {text('sweet_spot', best=best)}",
        amount_bars("Pseudo-regret on average", rows, digits=0),
    )

    yield Experiment(
        lambda alpha: text("sum", _how_the_sum_grows(alpha), total=fixed(union_bound(alpha, 2, _LONG), 1)),
        lambda alpha: union_sum_figure(alpha, settings.arms, _LONG),
        LessonDial("exploration α", (1, 1.5, 2, 2.2, 2.5, 3), settings.alpha),
        goal=lambda alpha: alpha == 2,
    )

    by_sigma = {settings.sigma: usual}
    by_sigma |= {sigma: _ManyGames.of(replace(settings, sigma=sigma)) for sigma in SIGMAS if sigma not in by_sigma}
    yield Experiment(
        lambda sigma: by_sigma[sigma].report(text, "lower_sigma"),
        lambda sigma: by_sigma[sigma].picture(),
        LessonDial("assumed σ", SIGMAS, settings.sigma),
        goal=lambda sigma: by_sigma[sigma].stuck >= _BROKEN,
    )
