"""Lessons 13 to 17: the proofs that the learner builds, and the numbers that show their lines to be true."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.confidence import ucb_bonus, width
from bandit_tui.core.machines.concentration import TwoPoints, binomial_chances, normal_tail, parabola
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.regret import pseudo_regret, regret
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.course.model.lessons.concentration import MEAN, MISS, PULLS, SIGMA
from bandit_tui.features.course.model.lessons.guarantee import RECKLESS
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.course.model.pictures import Blackboard
from bandit_tui.features.course.model.steps import Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.course.model.tasks import NextLine
from bandit_tui.features.lab.model import theory
from bandit_tui.features.proof.model.runs import count_runs, proof_settings, trace_run
from bandit_tui.features.proof.model.theory import union_limit
from bandit_tui.kit.numbers import short

_GAMES = 2_000
_LAMBDA = 2.0
_RISK = 0.05
_BERNOULLI = TwoPoints(span=1, p=MEAN)


def _proof(text: LessonText, seed: int, figures: Mapping[str, Any]) -> Steps:
    """Yield the claim, and then a step for each line of the proof."""
    written = {name: short(float(value), 3) for name, value in figures.items()}
    lines = list(text.options["given"])
    yield Step(text("claim"), Blackboard(list(lines), is_last_line_new=False))
    for number, next_line in enumerate(text.proof):
        yield NextLine(lines, next_line, next_line.numbers.format_map(written), Lots(seed, text.title, number))
        lines.append(next_line.line)


def proof_of_regret(text: LessonText, seed: int) -> Steps:
    """Prove the regret decomposition, beside many games of UCB."""
    settings = make_settings(Options(seed=seed, means=(0.3, 0.5, 0.8), rounds=100))
    runs = Runs(settings, seed + np.arange(_GAMES, dtype=np.int64))
    means, gaps = runs.machines.means[0], runs.gaps[0]
    first_games_gaps = 0.0
    for t in range(1, settings.rounds + 1):
        pulls = settings.ucb.choose(runs.seen(t))
        _, _, losses = runs.pull(pulls, t)
        first_games_gaps += gaps[pulls[0]]
    counts = runs.tally.counts
    figures = {
        "last_loss": losses.mean(),
        "last_mean": means[pulls].mean(),
        "by_round": first_games_gaps,
        "by_machine": pseudo_regret(counts[0], gaps),
        "n2": counts[0, 1],
        "n3": counts[0, 2],
        "mean_n2": counts[:, 1].mean(),
        "mean_n3": counts[:, 2].mean(),
        "decomposed": pseudo_regret(counts.mean(axis=0), gaps),
        "regret": np.mean(regret(runs.tally.total_losses(), settings.rounds, means.min())),
    }
    return _proof(text, seed, figures)


def proof_of_markov(text: LessonText, seed: int) -> Steps:
    """Prove Markov's inequality and Chebyshev's, beside the total loss of ten pulls and the average of a hundred."""
    chances = binomial_chances(10, MEAN)
    totals = np.arange(11)
    misses = totals - 10 * MEAN
    figures = {
        "chance": chances[6:].sum(),
        "six_chances": 6 * chances[6:].sum(),
        "far": chances[np.abs(misses) >= 2.5].sum(),
        "squared_far": chances[misses**2 >= 2.5**2].sum(),
        "variance": chances @ misses**2,
        "chebyshev": theory.chebyshev(10 * _BERNOULLI.variance, 1, np.array(2.5)),
        "variance_of_average": binomial_chances(PULLS, MEAN) @ (np.arange(PULLS + 1) / PULLS - MEAN) ** 2,
        "average_far": sum(_BERNOULLI.exact_tails(PULLS, np.array(MISS))),
        "average_bound": theory.chebyshev(_BERNOULLI.variance, PULLS, np.array(MISS)),
    }
    return _proof(text, seed, figures)


def proof_of_chernoff(text: LessonText, seed: int) -> Steps:
    """Prove Chernoff's bound, beside one pull of a Gaussian machine that misses by 1."""
    best = theory.best_lambda(SIGMA, 1, 1)
    tail = normal_tail(np.array([1 / SIGMA]))[0]
    figures = {
        "tail": tail,
        "both_tails": 2 * tail,
        "weight": np.exp(parabola(SIGMA**2, np.array(_LAMBDA))),
        **{f"at_{lam}": theory.chernoff_at(float(lam), SIGMA, 1, 1) for lam in (1, 2, 4, 6)},
        "best": best,
        "both_bound": theory.chernoff(SIGMA, 1, np.array(1.0)),
    }
    return _proof(text, seed, figures)


def proof_of_sums(text: LessonText, seed: int) -> Steps:
    """Prove the bound for an average and its width, beside a Bernoulli machine."""
    lam = np.array(_LAMBDA)
    one_side, two_sides = (width(SIGMA, math.log(tails / _RISK), PULLS) for tails in (1, 2))
    figures = {
        "tripled": _BERNOULLI.psi(3 * lam),
        "tripled_bound": parabola((3 * SIGMA) ** 2, lam),
        "one": np.exp(_BERNOULLI.psi(lam)),
        "two": binomial_chances(2, MEAN) @ np.exp(lam * (np.arange(3) - 2 * MEAN)),
        "sum": 2 * _BERNOULLI.psi(lam),
        "sum_bound": parabola(2 * SIGMA**2, lam),
        "average": theory.psi_of_mean(_BERNOULLI, PULLS, 10 * lam),
        "average_bound": parabola(SIGMA**2 / PULLS, 10 * lam),
        "high": _BERNOULLI.exact_tails(PULLS, np.array(MISS))[1],
        "high_bound": theory.chernoff(SIGMA, PULLS, np.array(MISS)) / 2,
        "width": one_side,
        "beyond": _BERNOULLI.exact_tails(PULLS, one_side)[1],
        "wider": two_sides,
        "either": sum(_BERNOULLI.exact_tails(PULLS, two_sides)),
    }
    return _proof(text, seed, figures)


def proof_of_guarantee(text: LessonText, seed: int) -> Steps:
    """Prove UCB's regret bound, beside a reckless game that has late pulls, and many games with the usual α."""
    settings = proof_settings(Options(seed=seed))
    reckless = trace_run(replace(settings, **RECKLESS))
    (worse,) = reckless.machines
    late = reckless.late_rounds - 1
    events = reckless.events
    # The first round past the threshold in which no average misleads shows the chain at work.
    calm = int(np.flatnonzero(events.is_late[:, 1] & ~events.too_bad & ~events.too_good[:, 1])[0])
    indices = reckless.averages[calm] - events.bonus[calm]
    counts = count_runs(settings, 200)
    (usual,) = counts.machines
    assert usual.bound and counts.regret_bound
    figures = {
        "u": usual.threshold,
        "two_bonuses": 2 * ucb_bonus(settings.sigma, settings.alpha, settings.rounds, usual.threshold),
        "reckless_u": worse.threshold,
        "reckless_pulls": worse.pulls,
        "late": worse.late_pulls,
        "too_bad": reckless.too_bad,
        "too_good": worse.too_good,
        "late_too_bad": events.too_bad[late].sum(),
        "late_only_too_good": (events.too_good[late, 1] & ~events.too_bad[late]).sum(),
        "unexplained": worse.unexplained,
        "calm": calm + 1,
        "bonus": events.bonus[calm, 1],
        "floor": worse.gap - 2 * events.bonus[calm, 1],
        "worse_index": indices[1],
        "exact_risk": normal_tail(ucb_bonus(1, settings.alpha, 10, np.ones(1)))[0],
        "risk": 10**-settings.alpha,
        "sum": np.sum(np.arange(2.0, settings.rounds + 1) ** (1 - settings.alpha)),
        "limit": union_limit(settings.alpha) or 0,
        "pulls": usual.pulls,
        "bound": usual.bound,
        "regret": counts.pseudo_regret,
        "regret_bound": counts.regret_bound,
    }
    return _proof(text, seed, figures)
