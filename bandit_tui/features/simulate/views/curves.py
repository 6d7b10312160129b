"""A simulation's charts by round, for the terminal and for an image."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.runs.results import Curve, Simulation
from bandit_tui.features.simulate.views.looks import TaggedResult, tagged_results
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Band, Figure, Look, Series, axis_covering, error_band
from bandit_tui.kit.layout import wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, bold, dim, joined, line

CHARTS = ("regret", "reward", "best")
BANDS = ("error", "spread", "none")

_SPREAD_BAND = "the middle 90% of runs"
_MOST_FLATTENING = 5  # a guarantee is drawn if it is at most this many times as high as the rest
_CHART_HEIGHT = 14
_THINNEST_BAND = 1.5  # rows; in a terminal, a thinner one would only blur its curve


class ChartChoice(msgspec.Struct, frozen=True):
    charts: tuple[str, ...] = ("regret",)
    band: str = "error"
    log: bool = False


def simulation_figures(simulation: Simulation, notation: Notation, choice: ChartChoice) -> list[Figure]:
    return [_figure(simulation, notation, chart, choice) for chart in choice.charts]


def _figure(simulation: Simulation, notation: Notation, chart: str, choice: ChartChoice) -> Figure:
    series = []
    bands = []
    for tagged in tagged_results(simulation):
        curve = tagged.result.curve
        means, errors = _means_and_errors(curve, chart, notation)
        series.append(Series(tagged.result.policy, np.array(curve.t, float), means, tagged.look))
        if choice.band == "spread":
            bands.append(spread_band(series[-1], curve.percentile_5, curve.percentile_95))
        elif choice.band == "error" and errors:
            bands.append(error_band(series[-1], errors))

    title, label = _words(chart, notation)
    y_axis = axis_covering(label, series, bands)
    if chart == "regret":
        series += _guarantees(tagged_results(simulation), highest=_MOST_FLATTENING * y_axis.high)
        y_axis = axis_covering(label, series, bands)
    elif chart == "best":
        y_axis = Axis(label, 0, 1, percentages=True)
    first_round = 1 if choice.log else 0
    x_axis = Axis("round t", first_round, simulation.rounds, logarithmic=choice.log, whole_numbers=True)
    return Figure(title, x_axis, y_axis, tuple(series), tuple(bands))


def _means_and_errors(curve: Curve, chart: str, notation: Notation) -> tuple[Floats, list[float] | None]:
    if chart == "reward":
        return notation.value(np.array(curve.mean_loss)), curve.mean_loss_standard_error
    if chart == "best":
        return np.array(curve.best_share), curve.best_share_standard_error
    return np.array(curve.pseudo_regret), curve.standard_error


def _words(chart: str, notation: Notation) -> tuple[str, str]:
    """The title, and the label of the vertical axis."""
    noun = notation.words.noun
    return {
        "regret": ("Mean pseudo-regret", REGRET_LABEL),
        "reward": (f"Mean {noun} in each round", f"mean {noun}"),
        "best": ("Pulls of the best machine", "share of runs that pull it"),
    }[chart]


def spread_band(series: Series, low: list[float], high: list[float]) -> Band:
    return Band(_SPREAD_BAND, series.x, np.array(low), np.array(high), series.look.style)


def _guarantees(results: list[TaggedResult], highest: float) -> list[Series]:
    guides = []
    for tagged in results:
        curve = tagged.result.curve
        if curve.bound and max(curve.bound) <= highest:
            look = Look(tagged.look.style, "sparse", tagged.look.tag.lower())
            label = f"guarantee of {tagged.result.policy}"
            guides.append(Series(label, np.array(curve.t, float), np.array(curve.bound), look, is_guide=True))
    return guides


def chart_lines(figure: Figure, width: int) -> list[Line]:
    """A table above it has given the policies' letters."""
    row = (figure.y_axis.high - figure.y_axis.low) / _CHART_HEIGHT
    if all((band.high - band.low).max() < _THINNEST_BAND * row for band in figure.bands):
        figure = replace(figure, bands=())
    note = f" against {figure.x_axis.label}"
    if figure.x_axis.logarithmic:
        note += ", on a logarithmic axis"
    keys = [braille.legend_entry(series.look, series.label) for series in figure.series if series.is_guide]
    keys += [dim(f"░ {band.label}") for band in figure.bands[:1]]
    heading = joined([line(bold(figure.title), dim(note)), *keys], "   ")
    return [*wrap(heading, width), *braille.draw(figure, width, _CHART_HEIGHT)]
