"""The exercises on how far an average deviates: the bounds on its tails, sub-Gaussian losses, and confidence widths."""

import math
from typing import Any

import numpy as np

from bandit_tui.core.confidence import width
from bandit_tui.core.machines.concentration import TwoPoints, parabola
from bandit_tui.core.machines.families.discrete import Discrete
from bandit_tui.features.course.model.exercises.exercise import Working
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.features.lab.model import theory

SIGMAS = (0.25, 0.4, 0.5, 1.5, 2, 3)  # never 1, which would hide a σ in place of σ²
LOG10 = 1 / math.log(10)  # turns ln into log₁₀
_RISKS = (0.1, 0.05, 0.02, 0.01, 0.001)
_SIDES = {1: "too high", 2: "too high or too low"}
_TIMES = {1: "once", 2: "twice"}
_SHARES = {1: "δ", 2: "δ/2"}  # of the risk, for each tail


def _slip_of_tails(tails: int) -> str:
    """Name the slip of counting the other number of tails."""
    return "one_tail" if tails == 2 else "two_tails"


def halved_error(lots: Lots) -> Working:
    pulls, factor, error = lots.one_of(10, 20, 25, 40, 50), lots.one_of(2, 3, 4, 5, 10), lots.one_of(0.02, 0.03, 0.05)
    given = {"n": pulls, "error": round(error * factor, 2), "wanted": error}
    answer = pulls * factor**2
    return Working(given, answer, {"no_root": pulls * factor}, {"factor": factor}, unrounded=answer)


def markov(lots: Lots) -> Working:
    mean = lots.one_of(0.2, 0.3, 0.5, 1.5, 2, 3)
    level = round(mean * lots.one_of(2.5, 4, 5, 8, 20), 2)
    slips = {"upside_down": level / mean, "complement": 1 - mean / level, "squared_level": mean / level**2}
    return Working({"mean": mean, "a": level}, mean / level, slips)


def chebyshev(lots: Lots) -> Working:
    sd, pulls = lots.one_of(*SIGMAS), lots.one_of(50, 100, 200, 400)
    miss = round(sd * lots.one_of(0.2, 0.3, 0.4, 0.6), 2)
    bound = float(theory.chebyshev(sd**2, pulls, np.array(miss)))
    slips = {"sd_for_variance": bound / sd, "unsquared_miss": bound * miss, "no_n": bound * pulls, "doubled": 2 * bound}
    return Working({"sd": sd, "n": pulls, "epsilon": miss}, bound, slips, {"variance": sd**2})


def chernoff(lots: Lots) -> Working:
    sigma, tails = lots.one_of(*SIGMAS), lots.one_of(1, 2)
    pulls, share = lots.one_of((20, 0.6), (40, 0.4), (50, 0.4), (100, 0.2), (100, 0.3), (200, 0.2))
    miss = round(sigma * share, 2)
    one_tail = float(theory.chernoff(sigma, pulls, np.array(miss))) / 2
    slips = {
        _slip_of_tails(tails): (3 - tails) * one_tail,
        "sigma_for_square": tails * one_tail**sigma,
        "exponent_sign": tails / one_tail,
        "lost_two": tails * one_tail**2,
    }
    given = {"sigma": sigma, "n": pulls, "epsilon": miss, "tails": tails}
    steps = {"side": _SIDES[tails], "exponent": -math.log(one_tail), "one_tail": one_tail, "times": _TIMES[tails]}
    return Working(given, tails * one_tail, slips, steps, leeway=0.02 * tails * one_tail)  # exp magnifies rounding


def gaussian_tail(lots: Lots) -> Working:
    sd, pulls, z = lots.one_of(0.4, 2, 3), lots.one_of(25, 100, 400), lots.one_of(1.5, 2, 2.5, 3)
    deviation = round(z * sd / math.sqrt(pulls), 6)
    answer = float(theory.central_limit_closed_form(sd**2, pulls, np.array(deviation))) / 2
    slips = {"two_tails": 2 * answer, "no_factor": float(theory.chernoff(sd, pulls, np.array(deviation))) / 2}
    return Working({"sd": sd, "n": pulls, "epsilon": deviation}, answer, slips, {"z": z})


def gaussian_mgf(lots: Lots) -> Working:
    sigma = lots.one_of(0.4, 0.5, 2)
    lam = round(lots.one_of(-2, -1.2, 0.8, 1.6, 2.4) / sigma, 2)
    psi = float(parabola(sigma**2, np.array(lam)))
    slips = {"only_psi": psi, "sigma_for_square": math.exp(psi / sigma), "lost_two": math.exp(2 * psi)}
    return Working({"sigma": sigma, "lam": lam}, math.exp(psi), slips, {"psi": psi})


def sigma_from_variance(lots: Lots) -> Working:
    high, chance = lots.one_of(2, 4, 5, 10), lots.one_of(0.1, 0.2, 0.25, 0.9)
    variance = TwoPoints(span=high, p=chance).variance
    slips = {"square_for_sigma": variance, "hoeffding": high / 2}
    return Working({"b": high, "p": chance}, math.sqrt(variance), slips, {"variance": variance})


def where_an_exponential_escapes(lots: Lots) -> Working:
    mean = lots.one_of(0.1, 0.2, 0.25, 0.4, 0.5, 2, 2.5, 4, 5, 10)
    return Working({"mean": mean}, 1 / mean, {"mean_for_rate": mean})


def best_lambda(lots: Lots) -> Working:
    sigma, miss = lots.one_of(*SIGMAS), lots.one_of(0.6, 0.8, 1.2, 2.5, 5)
    best = theory.best_lambda(sigma, 1, miss)
    slips = {"sigma_for_square": best * sigma, "negative_lambda": -best, "zero_exponent": 2 * best}
    return Working({"sigma": sigma, "epsilon": miss}, best, slips)


def sigma_of_bounded(lots: Lots) -> Working:
    low = lots.one_of(-4, -1, 1, 2, 5)
    high = low + lots.one_of(3, 5, 6, 10, 12)
    sigma = Discrete((low, high), (1, 1)).sigma
    return Working(
        {"a": low, "b": high}, sigma, {"whole_range": 2 * sigma, "square_for_sigma": sigma**2}, {"length": high - low}
    )


def sigma_of_multiple(lots: Lots) -> Working:
    sigma, factor, shift = lots.one_of(*SIGMAS), lots.one_of(-5, -3, -2, 3, 4, 10), lots.one_of(1, 2, 7)
    answer = abs(factor) * sigma
    slips = {"negative_sigma": -answer, "square_for_sigma": answer**2, "squared_factor": factor**2 * sigma}
    return Working({"sigma": sigma, "c": factor, "d": shift}, answer, slips | {"shifted": answer + shift})


def sigma_of_sum(lots: Lots) -> Working:
    first, second = lots.shuffled((0.5, 1.2, 1.5, 2, 3, 4))[:2]
    sign = lots.one_of("+", "−")
    answer = math.hypot(first, second)
    slips = {"sigmas_added": first + second, "square_for_sigma": answer**2}
    if sign == "−":
        slips["squares_subtracted"] = math.sqrt(abs(first**2 - second**2))
    return Working({"sigma_1": first, "sigma_2": second, "sign": sign}, answer, slips, {"square": answer**2})


def sigma_of_mean(lots: Lots) -> Working:
    sigma, pulls = lots.one_of(*SIGMAS), lots.one_of(10, 16, 25, 40, 100, 400)
    answer = sigma / math.sqrt(pulls)
    slips = {"n_for_root": sigma / pulls, "square_for_sigma": answer**2, "sum_for_mean": answer * pulls}
    return Working({"sigma": sigma, "n": pulls}, answer, slips)


def _log_of_risk(risk: float, tails: int) -> float:
    """Return ln(1/δ) for each tail, where the tails share the risk δ."""
    return math.log(tails / risk)


def confidence_width(lots: Lots) -> Working:
    sigma, pulls, risk, tails = (
        lots.one_of(*SIGMAS),
        lots.one_of(8, 20, 50, 200),
        lots.one_of(*_RISKS),
        lots.one_of(1, 2),
    )
    answer = float(width(sigma, _log_of_risk(risk, tails), pulls))
    slips = {
        _slip_of_tails(tails): float(width(sigma, _log_of_risk(risk, 3 - tails), pulls)),
        "log10": answer * math.sqrt(LOG10),
        "sigma_for_square": answer / math.sqrt(sigma),
        "lost_two": answer / math.sqrt(2),
    }
    steps = {"side": _SIDES[tails], "share": _SHARES[tails], "log": _log_of_risk(risk, tails)}
    return Working({"sigma": sigma, "n": pulls, "delta": risk, "tails": tails}, answer, slips, steps)


def pulls_needed(lots: Lots) -> Working:
    sigma, risk, tails = lots.one_of(*SIGMAS), lots.one_of(*_RISKS), lots.one_of(1, 2)
    miss = round(sigma * lots.one_of(0.2, 0.4, 0.6), 2)
    exact, other_tails = (float(width(sigma, _log_of_risk(risk, each), 1) / miss) ** 2 for each in (tails, 3 - tails))
    slips = {
        _slip_of_tails(tails): other_tails,
        "log10": exact * LOG10,
        "sigma_for_square": exact / sigma,
        "unsquared_miss": exact * miss,
    }
    given = {"sigma": sigma, "epsilon": miss, "delta": risk, "tails": tails}
    return rounded_up(
        given, exact, slips, {"side": _SIDES[tails], "share": _SHARES[tails], "log": _log_of_risk(risk, tails)}
    )


def rounded_up(given: dict[str, Any], exact: float, slips: dict[str, float], steps: dict[str, Any]) -> Working:
    """Return the working of a number of pulls, which is `exact` rounded up."""
    all_slips: dict[str, float] = {name: math.ceil(value) for name, value in slips.items()}
    all_slips["rounded_down"] = math.floor(exact)
    return Working(given, math.ceil(exact), all_slips, steps | {"exact": f"{exact:.3f}"}, exact)
