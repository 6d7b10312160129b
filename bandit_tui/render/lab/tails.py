"""The first view: how far m̂ strays, and every inequality against the draws."""

import math

import numpy as np

from bandit_tui.analysis.lab import theory
from bandit_tui.analysis.lab.experiment import Lab, Tails
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.machines.concentration import Spread
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.discrete import Discrete
from bandit_tui.render.axes import HorizontalAxis
from bandit_tui.render.chart import DASHED, DOTTED, GUTTER, SOLID, SPARSE, Series, chart
from bandit_tui.render.histogram import around, histogram
from bandit_tui.render.lines import Line, Span, Text, beside, bold, dim, first_fit, fit, line, table, width_of, wrap
from bandit_tui.render.numbers import short

# name: (ink, stroke, tag)
_CURVES = {
    "measured": ("you", SOLID, ""),
    "exact": ("bold", SPARSE, "e"),
    "Markov": ("dim", DASHED, "M"),
    "Chebyshev": ("good", DASHED, "C"),
    "Cramér–Chernoff": ("rival", SOLID, "K"),
    "central limit": ("bad", DOTTED, "c"),
}
_CAPTION = "Bounds stay above the truth; central limit need not. Raise ε: which is best?"


def tails_view(lab: Lab, spread: Spread, tails: Tails, width: int, height: int) -> list[Line]:
    below = [*tails_table(lab, tails, width), *wrap(dim(_CAPTION), width)]
    rows, left = max(height - len(below), 9), max(width * 2 // 7, 22)
    curves, strips = _curves(lab, spread, width - left, rows - 2)
    return [
        *beside(_samples(lab, spread, tails, left - 1, rows - 2), left, curves),
        *(line(fit(name, left + GUTTER, ">"), strip) for name, strip in strips),
        *below,
    ]


def _samples(lab: Lab, spread: Spread, tails: Tails, width: int, height: int) -> list[Line]:
    machine, mean = lab.machine, lab.machine.mean
    lattice = 2 * machine.sigma / lab.n if isinstance(machine, Bernoulli | Discrete) else 0.0
    values = spread.deviations + mean
    across = around(values, mean - lattice, mean + lattice, trim=2e-4)
    bars = histogram(
        values,
        across,
        (width, height - 3),
        lambda x: "bad" if abs(x - mean) >= theory.threshold(lab.epsilon) else "you",
        lattice,
    )
    return [
        line(bold("m̂"), dim(f" in {tails.samples:,} samples")),
        *bars,
        line(dim("its variance "), short(tails.variance_of_mean)),
        line(dim("Var/n        "), short(tails.variance / lab.n)),
    ]


def _curves(lab: Lab, spread: Spread, width: int, height: int) -> tuple[list[Line], list[tuple[Span, Span]]]:
    machine, n, columns = lab.machine, lab.n, width - GUTTER
    end = max(5 * math.sqrt(theory.variance(machine) / n), 1.1 * lab.epsilon)
    epsilon = (np.arange(2 * columns) + 0.5) / (2 * columns) * end
    exact = theory.exact_tails(machine, n, epsilon)
    chances = {
        "measured": np.add(*spread.tails(epsilon)),
        **({"exact": np.add(*exact)} if exact else {}),
        "Markov": theory.markov(machine, n, epsilon),
        "Chebyshev": theory.chebyshev(machine, n, epsilon),
        "Cramér–Chernoff": theory.chernoff(lab.sigma, n, epsilon),
        "central limit": theory.central_limit(machine, n, epsilon),
    }
    decades = 5 if height < 14 else 6
    series = [_series(name, epsilon, chance) for name, chance in chances.items() if chance.any()]
    plot = chart(series, HorizontalAxis(0, end), (width, height - 1), (-decades, 0), _power_of_ten, 1, lab.epsilon)
    chebyshev_wins = chances["Chebyshev"] < np.minimum(chances["Cramér–Chernoff"], 1)
    too_low = _falls_short(chances["central limit"], chances.get("exact"), chances["measured"], len(spread.weights))
    strips = [
        (Span("Chebyshev beats Chernoff ", "good"), _strip(chebyshev_wins, "good")),
        (Span("central limit below the truth ", "bad"), _strip(too_low, "bad")),
    ]
    title = line(" ", bold("P(|m̂ − m| ≥ ε)"), dim(" against ε"))
    return [first_fit(width, line(title, dim(", on a logarithmic axis")), title), *plot], strips


def _series(name: str, epsilon: Floats, chance: Floats) -> Series:
    """A chance of zero has no logarithm, so the curve ends there."""
    return Series(epsilon[chance > 0], np.log10(np.minimum(chance[chance > 0], 1)), *_CURVES[name])


def _power_of_ten(exponent: float) -> str:
    return "" if exponent > 0 else short(10**exponent) if exponent > -3 else f"1e−{-exponent:.0f}"


def _falls_short(approximation: Floats, exact: Floats | None, measured: Floats, samples: int) -> Bools:
    """Without an exact value, only by more than the measurement's own error."""
    truth = measured - 3 * np.sqrt(measured / samples) if exact is None else exact
    return np.asarray(approximation < truth * (1 - 1e-9))


def _strip(holds: Bools, ink: str) -> Span:
    if not holds.any():
        return dim("nowhere in this range")
    return Span("".join(" ╸╺━"[first + 2 * second] for first, second in holds.reshape(-1, 2).tolist()), ink)


def tails_table(lab: Lab, tails: Tails, width: int) -> list[Line]:
    """The values at the chosen ε. It is the chart's legend too."""
    never = f"fewer than 1 in {tails.samples:,}"
    bounds = {"Markov": tails.markov, "Chebyshev": tails.chebyshev}
    bounds |= {"Cramér–Chernoff": tails.chernoff} if lab.sigma_holds else {}
    notes: dict[str, Text] = {"Cramér–Chernoff": "" if lab.sigma_holds else Span("no bound: σ too small", "bad")}
    notes[min(bounds, key=bounds.__getitem__)] = Span("tightest bound", "good")
    exact = None if tails.exact is None else np.array(tails.exact)
    too_low = _falls_short(np.array(tails.clt), exact, np.array(tails.measured), tails.samples)
    notes["central limit"] = Span("below the truth", "bad") if too_low else dim("no guarantee")
    values: dict[str, list[float | None]] = {
        "measured": [tails.measured, tails.measured_low, tails.measured_high],
        "exact": [tails.exact, tails.exact_low, tails.exact_high],
        "Markov": [tails.markov, None, None],
        "Chebyshev": [tails.chebyshev, None, None],
        "Cramér–Chernoff": [tails.chernoff, tails.chernoff / 2, tails.chernoff / 2],
        "central limit": [tails.clt, tails.clt / 2, tails.clt / 2],
    }
    rows: list[list[Text]] = [
        [bold(f"At ε = {short(lab.epsilon)}"), *map(dim, ("both tails", "m̂ too low", "m̂ too high"))]
    ]
    for name, chances in values.items():
        ink, stroke, tag = _CURVES[name]
        cells = ["" if p is None else never if name == "measured" and not p else short(p, 4) for p in chances]
        note = dim("not known") if chances[0] is None else notes.get(name, "")
        rows.append([Span(f"{tag or stroke.sample[0]} {name}", ink), *(cells if cells[0] != never else ()), note])
    lines = table(rows, "<>>><")
    if max(map(width_of, lines)) > width:
        lines = table([row[:4] for row in rows], "<>>>")
    if not tails.measured:
        lines[1] = line(fit(rows[1][0], 19), never)
    return lines
