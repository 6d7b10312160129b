"""How far m̂ strays, and every inequality against the draws."""

import numpy as np

from bandit_tui.core.arrays import Bools
from bandit_tui.core.machines.concentration import Spread, threshold
from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.model.tails import TailCurves, tail_curves
from bandit_tui.features.lab.views.tails_table import (
    CENTRAL_LIMIT,
    CHEBYSHEV,
    CHERNOFF,
    EXACT,
    MARKOV,
    MEASURED,
    tails_table,
)
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.histogram import axis_around, histogram
from bandit_tui.kit.figure import Axis, Figure, Mark, Series
from bandit_tui.kit.layout import beside, first_fit, fit, wrap
from bandit_tui.kit.notation import LOSSES, Words
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, bold, dim, line

_CAPTION = "Bounds stay above the truth; central limit need not. Raise ε: which is best?"
_TRIMMED_SHARE = 2e-4  # of the samples, at each end of the histogram
_TALL_CHART = 14  # from this height on, there is room for one more decade

# By whether something holds in the left half of a cell, and in its right half.
_STRIP_CELLS = {(False, False): " ", (True, False): "╸", (False, True): "╺", (True, True): "━"}


def tails_figure(curves: TailCurves, epsilon: float, smallest_chance: float = 1e-6, words: Words = LOSSES) -> Figure:
    chances_by_method = {
        MEASURED: curves.measured,
        EXACT: curves.exact,
        MARKOV: curves.markov,
        CHEBYSHEV: curves.chebyshev,
        CHERNOFF: curves.chernoff,
        CENTRAL_LIMIT: curves.central_limit,
    }
    series = []
    for method, chances in chances_by_method.items():
        if chances is not None:
            capped = np.minimum(chances, 1)  # a bound above 1 says no more than 1 does
            series.append(Series(method.name, curves.epsilon, capped, method.look))
    return Figure(
        title=f"P(|{words.mean} − {words.true_mean}| ≥ ε)",
        x_axis=Axis("ε", 0, curves.end),
        y_axis=Axis("probability", smallest_chance, 1, logarithmic=True),
        series=tuple(series),
        marks=(Mark(f"ε = {short(epsilon)}", epsilon),),
    )


def tails_view(lab: Lab, spread: Spread, tails: Tails, width: int, height: int) -> list[Line]:
    """A histogram beside the chart; then two strips under the chart's axis; then the table."""
    below = tails_table(lab, tails, width) + wrap(dim(_CAPTION), width)
    picture_height = max(height - len(below) - 2, 7)
    left_width = max(width * 2 // 7, 22)
    chart_width = width - left_width

    curves = tail_curves(lab, spread, braille.points_across(chart_width))
    samples = _samples(lab, spread, tails, left_width - 1, picture_height)
    chart = _chart(curves, lab, chart_width, picture_height)
    plot_start = left_width + braille.GUTTER
    return [
        *beside(samples, left_width, chart),
        _strip("Chebyshev beats Chernoff", curves.chebyshev_beats_chernoff, "good", plot_start),
        _strip("central limit below the truth", curves.central_limit_too_low, "bad", plot_start),
        *below,
    ]


def _samples(lab: Lab, spread: Spread, tails: Tails, width: int, height: int) -> list[Line]:
    mean = lab.machine.mean
    lattice = lab.concentration.lattice(lab.n)
    sample_means = spread.deviations + mean
    axis = axis_around(sample_means, mean - lattice, mean + lattice, trim=_TRIMMED_SHARE)

    def style(sample_mean: float) -> str:
        if abs(sample_mean - mean) >= threshold(lab.epsilon):
            return "bad"
        return "you"

    return [
        line(bold(words_of(lab).mean), dim(f" in {tails.samples:,} samples")),
        *histogram(sample_means, axis, (width, height - 3), style, lattice),
        line(dim("its variance "), short(tails.variance_of_mean)),
        line(dim("Var/n        "), short(tails.variance / lab.n)),
    ]


def _chart(curves: TailCurves, lab: Lab, width: int, height: int) -> list[Line]:
    smallest_chance = 1e-6 if height >= _TALL_CHART else 1e-5
    figure = tails_figure(curves, lab.epsilon, smallest_chance, words_of(lab))
    heading = line(" ", bold(figure.title), dim(f" against {figure.x_axis.label}"))
    long_heading = line(heading, dim(", on a logarithmic axis"))
    return [first_fit(width, long_heading, heading), *braille.draw(figure, width, height - 1)]


def _strip(claim: str, holds: Bools, style: str, plot_start: int) -> Line:
    """A bar under those ε for which the claim holds."""
    label = fit(Span(f"{claim} ", style), plot_start, ">")
    if not holds.any():
        return line(label, dim("nowhere in this range"))
    cells = [_STRIP_CELLS[left, right] for left, right in holds.reshape(-1, 2).tolist()]
    return line(label, Span("".join(cells), style))
