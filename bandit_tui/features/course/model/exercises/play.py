"""The exercises on playing: averages, regret, UCB's index and its regret bound, beliefs and stakes."""

import math

import numpy as np

from bandit_tui.core.confidence import ucb_bonus, width
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.policy import GuaranteedPolicy
from bandit_tui.core.regret import gaps, pseudo_regret
from bandit_tui.features.course.model.committing import TwoMachines, regret_of_looking
from bandit_tui.features.course.model.exercises.bounds import LOG10, rounded_up
from bandit_tui.features.course.model.exercises.exercise import Working
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.proof.model.theory import chance_bounds
from bandit_tui.game.engine.beliefs import chance_of_loss
from bandit_tui.game.engine.stakes import tally_of_records, weigh

_ALPHAS = (2.5, 3, 4)
_HORIZONS = (500, 1_000, 5_000, 10_000)
_TWO_DECIMALS = 0.011
_CLEAR_LEAD = 0.04  # of the best index, which no rounding by hand can undo


def average_loss(lots: Lots) -> Working:
    pulls = lots.one_of(7, 11, 19, 24)
    free = lots.one_of(*range(2, pulls))
    slips = {"share_free": free / pulls, "total_for_average": pulls - free}
    return Working({"n": pulls, "free": free}, (pulls - free) / pulls, slips, {"losses": pulls - free})


def regret_from_counts(lots: Lots) -> Working:
    means = np.array(lots.shuffled((0.2, 0.35, 0.4, 0.55, 0.7, 0.8))[:3])
    counts = np.array(lots.shuffled((8, 12, 15, 20, 35, 60))[:3], float)
    found = gaps(means).round(2)
    slips = {"means_for_gaps": float(means @ counts), "highest_is_best": float(pseudo_regret(counts, gaps(-means)))}
    terms = " + ".join(f"{gap:g}·{count:g}" for gap, count in zip(found, counts, strict=True))
    steps = {"best": means.min(), "gaps": found.tolist(), "terms": terms}
    return Working(
        {"means": means.tolist(), "counts": counts.tolist()}, float(pseudo_regret(counts, found)), slips, steps
    )


def regret_of_committing(lots: Lots) -> Working:
    gap, looks, rounds = lots.one_of(0.1, 0.2, 0.3), lots.one_of(10, 20, 30), lots.one_of(200, 300, 500)
    wrong = round(TwoMachines(0.5 - gap / 2, 0.5 + gap / 2).chance_of_wrong_pick(looks), 2)
    answer = regret_of_looking(gap, looks, wrong, rounds)
    slips = {"both_machines": answer + gap * looks, "no_looking": answer - gap * looks}
    return Working({"gap": gap, "k": looks, "p": wrong, "T": rounds}, answer, slips)


def index(lots: Lots, sign: int) -> Working:
    """Ask for an index. `sign` is that of the bonus: −1 in losses, and 1 in rewards."""
    sigma, alpha = lots.one_of(0.25, 0.5, 2), lots.one_of(*_ALPHAS)
    t, pulls, mean = lots.one_of(50, 100, 200, 1_000), lots.one_of(4, 8, 10, 16, 25), lots.one_of(0.25, 0.4, 0.5, 0.75)
    bonus = float(ucb_bonus(sigma, alpha, t, pulls))
    slips = {
        "bonus_sign": mean - sign * bonus,
        "log10": mean + sign * bonus * math.sqrt(LOG10),
        "sigma_for_square": mean + sign * bonus / math.sqrt(sigma),
        "lost_two": mean + sign * bonus / math.sqrt(2),
        "only_the_bonus": bonus,
    }
    given = {"sigma": sigma, "alpha": alpha, "t": t, "n": pulls, "mean": mean}
    return Working(given, mean + sign * bonus, slips, {"bonus": bonus}, leeway=_TWO_DECIMALS)


def index_at_a_fixed_level(lots: Lots) -> Working:
    """Ask for the index of UCB(δ), in rewards and with δ = 1/T²."""
    sigma, rounds, t = lots.one_of(0.25, 0.5, 2), lots.one_of(*_HORIZONS), lots.one_of(50, 100, 200)
    pulls, mean = lots.one_of(8, 10, 16, 25), lots.one_of(0.25, 0.4, 0.5, 0.75)
    log = math.log(rounds**2)
    bonus = float(width(sigma, log, pulls))
    slips = {
        "bonus_sign": mean - bonus,
        "unsquared_horizon": mean + bonus / math.sqrt(2),
        "round_for_horizon": mean + float(width(sigma, math.log(t**2), pulls)),
        "only_the_bonus": bonus,
    }
    given = {"sigma": sigma, "T": rounds, "t": t, "n": pulls, "mean": mean}
    return Working(given, mean + bonus, slips, {"log": log, "bonus": bonus}, leeway=_TWO_DECIMALS)


def next_pull(lots: Lots, sign: int) -> Working:
    """Ask for UCB's next pull, in a position where one index is clearly the best."""
    sigma, alpha = 0.5, lots.one_of(*_ALPHAS)
    while True:
        counts = np.array(lots.shuffled((10, 20, 30, 40, 60, 100))[:3], float)
        means = np.array(lots.shuffled((0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8))[:3])
        t = int(counts.sum()) + 1
        bonuses = ucb_bonus(sigma, alpha, t, counts)
        merit = sign * means + bonuses
        best, second = np.sort(merit)[::-1][:2]
        if best - second >= _CLEAR_LEAD:
            break
    choices = {"greedy_choice": sign * means, "other_end": -merit, "least_tried": bonuses}
    slips: dict[str, float] = {name: int(values.argmax()) + 1 for name, values in choices.items()}
    given = {"sigma": sigma, "alpha": alpha, "counts": counts.tolist(), "means": means.tolist()}
    steps = {"t": t, "bonuses": bonuses.round(3).tolist(), "indices": (sign * merit).round(3).tolist()}
    answer = int(merit.argmax()) + 1
    return Working(given, answer, slips, steps, unrounded=answer)


def pulls_until_the_threshold(lots: Lots) -> Working:
    sigma, alpha, rounds = lots.one_of(0.25, 0.5, 2), lots.one_of(*_ALPHAS), lots.one_of(*_HORIZONS)
    gap = round(sigma * lots.one_of(0.6, 0.8, 1.2), 2)
    exact = float(2 * ucb_bonus(sigma, alpha, rounds, 1) / gap) ** 2
    slips = {
        "log10": exact * LOG10,
        "sigma_for_square": exact / sigma,
        "unsquared_gap": exact * gap,
        "one_bonus": exact / 4,
    }
    return rounded_up({"sigma": sigma, "alpha": alpha, "T": rounds, "gap": gap}, exact, slips, {})


def regret_bound(lots: Lots) -> Working:
    sigma, alpha, rounds = lots.one_of(0.25, 0.5), lots.one_of(*_ALPHAS), lots.one_of(10_000, 50_000, 100_000)
    found = np.sort(lots.shuffled((0.1, 0.2, 0.25, 0.4, 0.5))[:2])
    ucb = make_settings(Options(sigma=sigma, alpha=alpha)).ucb
    assert isinstance(ucb, GuaranteedPolicy)
    difficulty = sigma**2 * math.log(rounds) / found**2

    def bound(factor: float) -> float:
        return float(pseudo_regret(ucb.most_pulls(factor * difficulty), found))

    pulls = ucb.most_pulls(difficulty)
    slips = {"pulls_for_regret": float(pulls.sum()), "log10": bound(LOG10), "sigma_for_square": bound(1 / sigma)}
    terms = " + ".join(f"{gap:g}·{count:.1f}" for gap, count in zip(found, pulls, strict=True))
    steps = {"pulls": " and ".join(f"{count:.1f}" for count in pulls), "terms": terms}
    return Working({"sigma": sigma, "alpha": alpha, "T": rounds, "gaps": found.tolist()}, bound(1), slips, steps)


def chance_of_misleading(lots: Lots) -> Working:
    alpha, t = lots.one_of(2.5, 3), lots.one_of(5, 9, 10, 16, 20)
    bound = float(chance_bounds(alpha, 2, t)[-1])
    slips = {"no_union": bound / (t - 1), "two_tails": 2 * bound, "one_too_many": bound * t / (t - 1)}
    return Working({"alpha": alpha, "t": t}, bound, slips, {"counts": t - 1})


def _belief(free: int, pulls: int) -> float:
    return float(1 - chance_of_loss(pulls, np.array(pulls - free)))


def belief(lots: Lots) -> Working:
    free, pulls = lots.one_of((0, 1), (1, 1), (3, 3), (0, 3), (3, 4), (1, 5), (6, 7), (7, 8))
    answer = _belief(free, pulls)
    slips = {"plain_average": free / pulls, "complement": 1 - answer, "one_pull_added": (free + 1) / (pulls + 1)}
    return Working({"free": free, "n": pulls}, answer, slips)


def price_of_a_stake(lots: Lots) -> Working:
    """Ask for a price that can be found by hand: that of not trying an untried machine for one pull."""
    free, pulls = lots.one_of((5, 8), (10, 18), (11, 18), (21, 38))
    last = lots.one_of(20, 30, 50, 100)
    weighing = weigh(tally_of_records([(free, pulls - free), (0, 0)]), (1, last))
    cost, worth = float(weighing.costs_now[1]), float(weighing.worths[1])
    steps = {"belief": _belief(free, pulls), "after": _belief(free, pulls + 1), "cost": cost, "worth": worth}
    slips = {"no_cost": worth, "no_half": 2 * worth - cost, "only_the_cost": cost}
    return Working({"free": free, "n": pulls, "last": last}, float(weighing.prices[0]), slips, steps, leeway=0.02)
