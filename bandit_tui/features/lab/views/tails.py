"""How far an average strays: every inequality against the draws, as a chart and as a table."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Bools
from bandit_tui.core.machines.concentration import Spread, threshold
from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.model.findings import (
    Inequality,
    TailCurves,
    central_limit_too_low,
    tail_curves,
    tightest_bound,
)
from bandit_tui.features.lab.words import TAILS_CAPTION, measured_chance, words_of
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.braille import STROKE_SYMBOLS
from bandit_tui.kit.charts.histogram import axis_around, histogram
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import beside, first_fit, fit, table, width_of, wrap
from bandit_tui.kit.notation import LOSSES, Words
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_COLUMNS_BEFORE_NOTES = 4
_NAME_WIDTH = 19  # of the first column, with its gap
_TRIMMED_SHARE = 2e-4  # of the samples, at each end of the histogram
_TALL_CHART = 14  # from this height on, there is room for one more decade
# By whether something holds in the left half of a cell, and in its right half.
_STRIP_CELLS = {(False, False): " ", (True, False): "╸", (False, True): "╺", (True, True): "━"}
_POINTS = 600


class TailMethod(msgspec.Struct, frozen=True):
    """A way to measure, compute, bound or approximate the chance."""

    name: str
    look: Look

    @property
    def legend_entry(self) -> Span:
        symbol = self.look.tag or STROKE_SYMBOLS[self.look.stroke]
        return Span(f"{symbol} {self.name}", self.look.style)


MEASURED = TailMethod("measured", Look("you"))
EXACT = TailMethod("exact", Look("bold", "sparse", "e"))
MARKOV = TailMethod("Markov", Look("dim", "dashed", "M"))
CHEBYSHEV = TailMethod("Chebyshev", Look("good", "dashed", "C"))
CHERNOFF = TailMethod("Chernoff", Look("rival", "solid", "K"))
CENTRAL_LIMIT = TailMethod("central limit", Look("bad", "dotted", "c"))


def tails_table(lab: Lab, tails: Tails, width: int) -> list[Line]:
    """Lay out the chance of straying by ε, by each method. The table is the chart's legend too."""
    average = words_of(lab).mean
    rows: list[list[Text]] = [
        [
            bold(f"At ε = {short(lab.epsilon)}"),
            dim("both tails"),
            dim(f"{average} too low"),
            dim(f"{average} too high"),
        ],
        _measured_row(tails),
        _row(EXACT, tails.exact, tails.exact_low, tails.exact_high, dim("not known") if tails.exact is None else ""),
        _row(MARKOV, tails.markov, None, None, _bound_note("markov", lab, tails)),
        _row(CHEBYSHEV, tails.chebyshev, None, None, _bound_note("chebyshev", lab, tails)),
        _symmetric_row(CHERNOFF, tails.chernoff, _bound_note("chernoff", lab, tails)),
        _symmetric_row(CENTRAL_LIMIT, tails.clt, _central_limit_note(tails)),
    ]
    lines = table(rows, "<>>><")
    if max(map(width_of, lines)) > width:
        lines = table([row[:_COLUMNS_BEFORE_NOTES] for row in rows], "<>>>")
    if tails.measured == 0:
        # Said once across the columns, so that it does not widen them.
        lines[1] = line(fit(MEASURED.legend_entry, _NAME_WIDTH), measured_chance(0, tails.samples))
    return lines


def _measured_row(tails: Tails) -> list[Text]:
    row: list[Text] = [MEASURED.legend_entry]
    if tails.measured > 0:
        for share in (tails.measured, tails.measured_low, tails.measured_high):
            row.append(measured_chance(share, tails.samples, figures=4))
    return row


def _symmetric_row(method: TailMethod, both: float, note: Text) -> list[Text]:
    return _row(method, both, both / 2, both / 2, note)


def _row(method: TailMethod, both: float | None, low: float | None, high: float | None, note: Text) -> list[Text]:
    cells = ["" if chance is None else short(chance, 4) for chance in (both, low, high)]
    return [method.legend_entry, *cells, note]


def _bound_note(bound: Inequality, lab: Lab, tails: Tails) -> Text:
    if bound == tightest_bound(lab, tails):
        return Span("tightest bound", "good")
    if bound == "chernoff" and not lab.sigma_holds:
        return Span("no bound: σ too small", "bad")
    return ""


def _central_limit_note(tails: Tails) -> Span:
    if central_limit_too_low(tails):
        return Span("below the truth", "bad")
    return dim("not a bound")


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
    """Draw a histogram beside the chart, two strips under the chart's axis, and then the table."""
    below = tails_table(lab, tails, width) + wrap(dim(TAILS_CAPTION), width)
    picture_height = max(height - len(below) - 2, 7)
    left_width = max(width * 2 // 7, 22)
    chart_width = width - left_width

    curves = tail_curves(lab, spread, braille.points_across(chart_width))
    samples = _sample_histogram(lab, spread, tails, left_width - 1, picture_height)
    chart = _chart(curves, lab, chart_width, picture_height)
    plot_start = left_width + braille.GUTTER
    return [
        *beside(samples, left_width, chart),
        _strip("Chebyshev beats Chernoff", curves.chebyshev_beats_chernoff, "good", plot_start),
        _strip("central limit below the truth", curves.central_limit_too_low, "bad", plot_start),
        *below,
    ]


def _sample_histogram(lab: Lab, spread: Spread, tails: Tails, width: int, height: int) -> list[Line]:
    mean = lab.machine.mean
    lattice = lab.concentration.lattice(lab.n)
    sample_means = spread.deviations + mean
    axis = axis_around(sample_means, mean - lattice, mean + lattice, trim=_TRIMMED_SHARE)

    def style(sample_mean: float) -> str:
        return "bad" if abs(sample_mean - mean) >= threshold(lab.epsilon) else "you"

    return [
        line(bold(words_of(lab).mean), dim(f" in {tails.samples:,} samples")),
        *histogram(sample_means, axis, (width, height - 3), style, lattice),
        line(dim("variance     "), short(tails.variance_of_mean)),
        line(dim("in theory    "), short(tails.variance / lab.n)),
    ]


def _chart(curves: TailCurves, lab: Lab, width: int, height: int) -> list[Line]:
    smallest_chance = 1e-6 if height >= _TALL_CHART else 1e-5
    figure = tails_figure(curves, lab.epsilon, smallest_chance, words_of(lab))
    heading = line(" ", bold(figure.title), dim(f" against {figure.x_axis.label}"))
    long_heading = line(heading, dim(", on a logarithmic axis"))
    return [first_fit(width, long_heading, heading), *braille.draw(figure, width, height - 1)]


def _strip(claim: str, holds: Bools, style: str, plot_start: int) -> Line:
    """Draw a line under the values of ε for which the claim holds."""
    label = fit(Span(f"{claim} ", style), plot_start, ">")
    if not holds.any():
        return line(label, dim("nowhere in this range"))
    cells = [_STRIP_CELLS[left, right] for left, right in holds.reshape(-1, 2).tolist()]
    return line(label, Span("".join(cells), style))


def tails_plot(lab: Lab, spread: Spread) -> Figure:
    figure = tails_figure(tail_curves(lab, spread, _POINTS), lab.epsilon, words=words_of(lab))
    return replace(
        figure,
        title=f"Chance that an average deviates, {figure.title}",
        x_axis=replace(figure.x_axis, label="deviation from the true mean, ε"),
    )
