"""Lesson 9: what too small an α or σ does to UCB, and to its proof."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.bounds import worst_regret
from bandit_tui.core.options import Options
from bandit_tui.core.settings import Settings
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.pictures import Picture, amount_bars, chart, distribution
from bandit_tui.features.proof.model.counts import count_runs
from bandit_tui.features.proof.model.defaults import proof_settings
from bandit_tui.features.proof.model.theory import union_bound
from bandit_tui.features.proof.views.figures import union_sum_figure
from bandit_tui.kit.numbers import fixed

RUNS = 400
ALPHAS = (0.05, 0.1, 0.25, 0.5, 1, 2.5)
SIGMAS = (0.1, 0.2, 0.3, 0.5, 1)
_LONG = 10_000


class _Outcome(msgspec.Struct, frozen=True, eq=False):
    regrets: Floats  # of each run
    worst: float  # possible

    @classmethod
    def of(cls, settings: Settings) -> "_Outcome":
        return cls(count_runs(settings, RUNS).pseudo_regrets, worst_regret(settings.listed or (), settings.rounds))

    @property
    def mean(self) -> float:
        return float(self.regrets.mean())

    def report(self, text: LessonText, key: str) -> str:
        stuck = int(np.count_nonzero(self.regrets > self.worst / 2))
        return text(key, "outcome", mean=fixed(self.mean, 0), stuck=stuck, runs=RUNS)

    def picture(self) -> Picture:
        title = f"The regret of each of {RUNS} games of 1,000 rounds"
        return distribution(title, self.regrets, (0, self.worst * 1.02), (self.mean, "average"), above=self.worst / 2)


def _growth(alpha: float) -> str:
    if alpha > 2:
        return "settles"
    return "creeps" if alpha == 2 else "grows"


def steps(text: LessonText, seed: int) -> Steps:
    settings = proof_settings(Options(seed=seed))
    by_alpha = {settings.alpha: _Outcome.of(settings)}
    usual = by_alpha[settings.alpha]
    bet = Question(text("bet", mean=fixed(usual.mean, 0)), usual.picture(), text.options["bet"])
    yield bet

    by_alpha |= {alpha: _Outcome.of(replace(settings, alpha=alpha)) for alpha in ALPHAS if alpha not in by_alpha}
    yield Experiment(
        lambda alpha: by_alpha[alpha].report(text, "lower_alpha"),
        lambda alpha: by_alpha[alpha].picture(),
        Dial("caution α", ALPHAS, settings.alpha),
    )
    best = min(ALPHAS, key=lambda alpha: by_alpha[alpha].mean)
    is_better = by_alpha[0.5].mean < usual.mean
    reply = f"{bet.reply(right_answer=int(is_better))} {text('bet_better' if is_better else 'bet_worse')}"
    rows = [(f"α = {alpha}", by_alpha[alpha].mean, "good" if alpha == best else "you") for alpha in reversed(ALPHAS)]
    yield Step(f"{reply} {text('sweet_spot', best=best)}", amount_bars("Regret on average", rows, digits=0))

    yield Experiment(
        lambda alpha: text("sum", _growth(alpha), total=fixed(union_bound(alpha, 2, _LONG), 1)),
        lambda alpha: chart(union_sum_figure(alpha, settings.arms, _LONG)),
        Dial("caution α", (1, 1.5, 2, 2.2, 2.5, 3), settings.alpha),
    )

    by_sigma = {settings.sigma: usual}
    by_sigma |= {sigma: _Outcome.of(replace(settings, sigma=sigma)) for sigma in SIGMAS if sigma not in by_sigma}
    yield Experiment(
        lambda sigma: by_sigma[sigma].report(text, "lower_sigma"),
        lambda sigma: by_sigma[sigma].picture(),
        Dial("believed σ", SIGMAS, settings.sigma),
    )
