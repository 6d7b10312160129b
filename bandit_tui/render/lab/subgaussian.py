"""The second view: ψ(λ) under the parabola λ²σ²/2, for one draw and for the mean of n."""

import math

import numpy as np

from bandit_tui.analysis.lab import theory
from bandit_tui.analysis.lab.experiment import Lab
from bandit_tui.render.axes import HorizontalAxis
from bandit_tui.render.chart import DOTTED, GUTTER, SOLID, Series, chart
from bandit_tui.render.lines import Line, Span, Text, beside, bold, dim, first_fit, joined, line, table, wrap
from bandit_tui.render.numbers import short

_CAPTION = "Lower σ until the parabola cuts ψ. Raise n: every figure falls like 1/n, so λ's axis stretches."
_EXPONENTIAL = (
    "An exponential with mean {0} has ψ = ∞ from λ = 1/mean = {1} on: it leaves every parabola, so no σ works."
)


def subgaussian_view(lab: Lab, exponential: bool, width: int, height: int) -> list[Line]:
    if lab.sigma_holds:
        verdict = Span("σ² is at least the variance proxy, so ψ stays under the parabola.", "good")
    else:
        verdict = bold("σ² is below the variance proxy: ψ breaks through at ▲.", "bad")
    mean = math.sqrt(theory.variance(lab.machine)) or lab.sigma  # the same variance as the machine's
    caption = Span(_EXPONENTIAL.format(short(mean), short(1 / mean)), "gold") if exponential else dim(_CAPTION)
    below = [*proxy_table(lab, width), *wrap(verdict, width), *wrap(caption, width)]
    size = (width // 2 - 1, max(height - len(below) - 1, 7))
    one, many = (_picture(lab, n, mean if exponential else None, size) for n in (1, lab.n))
    keys = [
        Span("── ψ(λ) = ln E exp(λ(X − m))", "you"),
        Span("┄┄ λ²σ²/2", "rival"),
        Span("x exponential" if exponential else "", "gold"),
    ]
    return [joined(keys, "   "), *beside(one, width // 2, many), *below]


def _picture(lab: Lab, n: int, exponential_mean: float | None, size: tuple[int, int]) -> list[Line]:
    machine, columns = lab.machine, size[0] - GUTTER
    proxy = theory.variance_proxy(machine) or lab.sigma**2
    reach = n * max(1.4 * abs(theory.tightest_lambda(machine)), 2.5 / math.sqrt(proxy))
    lam = ((np.arange(2 * columns) + 0.5) / columns - 1) * reach
    psi, parabola = theory.psi(machine, lam, n), theory.parabola(lab.sigma**2 / n, lam)
    top = float(theory.parabola(proxy / n, np.array(reach)))
    series = [Series(lam, psi, "you", SOLID), Series(lam, parabola, "rival", DOTTED)]
    if exponential_mean:
        series.insert(
            0, Series(lam, np.minimum(theory.exponential_psi(exponential_mean, lam, n), 2 * top), "gold", SOLID, "x")
        )
    above = (psi > parabola + 1e-12 * top) & (not lab.sigma_holds)
    broken = above[::2] | above[1::2]
    title = bold("One draw" if n == 1 else f"The mean of {n:,} draws")
    return [
        first_fit(size[0], line(title, dim(" against λ")), title),
        *chart(series, HorizontalAxis(-reach, reach), (size[0], size[1] - 2), (0, top)),
        line(" " * GUTTER, Span("".join("▲" if cell else " " for cell in broken), "bad")),
    ]


def proxy_table(lab: Lab, width: int) -> list[Line]:
    machine = lab.machine
    figures = (theory.variance(machine), theory.variance_proxy(machine), theory.hoeffding(machine), lab.sigma**2)
    names = ("variance", "≤ variance proxy", "≤ Hoeffding (b − a)²/4", "assumed σ²")
    rows: list[list[Text]] = [["", *map(dim, names if width >= 76 else ("variance", "≤ proxy", "≤ Hoeffding", "σ²"))]]
    for name, n in (("one draw", 1), (f"mean of {lab.n:,}", lab.n)):
        rows.append([name, *("unbounded" if figure is None else short(figure / n, 4) for figure in figures)])
    return table(rows, "<>>>>")
