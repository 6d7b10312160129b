"""A simulation's charts, by round or by a swept setting, for the terminal and for an image."""

from collections.abc import Sequence
from itertools import cycle, islice
from string import ascii_uppercase

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.runs.results import Curve, PolicyResult, Simulation
from bandit_tui.features.simulate.model.study import Study
from bandit_tui.features.simulate.model.sweep import GAP, Sweep
from bandit_tui.features.simulate.words import swept_name
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.braille import legend_entry
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Band, Figure, Look, Series, Stroke, axis_covering, error_band
from bandit_tui.kit.layout import wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import widened
from bandit_tui.kit.text import Line, Span, bold, dim, joined, line

_STYLES = ("you", "rival", "good", "bad", "gold", "")
_STROKES: tuple[Stroke, ...] = ("solid", "dotted", "dashed")
CHARTS = ("regret", "reward", "best")
BANDS = ("error", "spread", "none")
_MOST_FLATTENING = 5  # a guarantee is drawn if it is at most this many times as high as the rest
_CHART_HEIGHT = 14
_THINNEST_BAND = 1.5  # rows; in a terminal, a thinner one would only blur its curve
_SWEPT_LABELS = {
    "alpha": "exploration parameter α",
    "sigma": "assumed σ",
    "noise": "the machines' noise",
    "rounds": "rounds T",
    "arms": "machines N",
    GAP: "gap Δ",
}


class TaggedResult(msgspec.Struct, frozen=True):
    result: PolicyResult
    look: Look

    @property
    def tag(self) -> Span:
        return Span(self.look.tag, self.look.style)

    @property
    def name(self) -> Span:
        return legend_entry(self.look, self.result.policy)


def tagged_results(simulation: Simulation) -> list[TaggedResult]:
    return list(map(TaggedResult, simulation.policies, looks(len(simulation.policies))))


def looks(count: int) -> list[Look]:
    """Return the letter, style and stroke that stand for each of so many policies in every table and chart."""
    return list(islice(map(Look, cycle(_STYLES), cycle(_STROKES), cycle(ascii_uppercase)), count))


class ChartChoice(msgspec.Struct, frozen=True):
    charts: tuple[str, ...] = ("regret",)
    band: str = "error"
    log: bool = False

    def check(self, sweeps: Sequence[Sweep]) -> None:
        if "best" in self.charts and sweeps:
            raise BanditError("a sweep charts the whole game's regret or reward, and has no chart of the best machine")
        if self.charts != ("regret",) and self.band == "spread":
            raise BanditError("--band spread is for the chart of regret only")
        if self.log and any(min(sweep.values) <= 0 for sweep in sweeps):
            raise BanditError("--log cannot show a value of 0 or less; leave it out of --sweep")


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
            bands.append(_spread_band(series[-1], curve.percentile_5, curve.percentile_95))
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
    """Return a chart's title and the label of its vertical axis."""
    noun = notation.words.noun
    return {
        "regret": ("Mean pseudo-regret", REGRET_LABEL),
        "reward": (f"Mean {noun} in each round", f"mean {noun}"),
        "best": ("Pulls of the best machine", "share of runs that pull the best"),
    }[chart]


def _spread_band(series: Series, low: list[float], high: list[float]) -> Band:
    return Band("the middle 90% of runs", series.x, np.array(low), np.array(high), series.look.style)


def _guarantees(results: list[TaggedResult], highest: float) -> list[Series]:
    guides = []
    for tagged in results:
        curve = tagged.result.curve
        if curve.bound and max(curve.bound) <= highest:
            look = Look(tagged.look.style, "sparse", tagged.look.tag.lower())
            label = f"regret bound of {tagged.result.policy}"
            guides.append(Series(label, np.array(curve.t, float), np.array(curve.bound), look, is_guide=True))
    return guides


def chart_lines(figure: Figure, width: int) -> list[Line]:
    """Draw a figure in the terminal. The legend leaves out the policies, whose letters a table above has given."""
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


def sweep_figure(study: Study, chart: str, choice: ChartChoice) -> Figure:
    """Chart each policy's result at the end of the game against the value that was swept."""
    plan = study.plan
    notation = Notation.of(study.first.settings)
    series = []
    bands = []
    for place, look in enumerate(looks(len(plan.names))):
        by_value = {point.value: result for point, result in study.results_of(place)}
        values = sorted(by_value)
        results = [by_value[value] for value in values]
        scores = [final_score(result, chart, notation) for result in results]
        label = swept_name(study, place)
        series.append(Series(label, np.array(values, float), np.array([mean for mean, _ in scores]), look))
        errors = [error for _, error in scores if error is not None]
        if choice.band == "spread":
            lows = [result.curve.percentile_5[-1] for result in results]
            bands.append(_spread_band(series[-1], lows, [result.percentile_95 for result in results]))
        elif choice.band == "error" and errors:
            bands.append(error_band(series[-1], errors))

    all_values = [point.value for point in plan.points]
    swept_names = " / ".join(sweep.name for sweep in plan.sweeps)
    x_label = _SWEPT_LABELS.get(swept_names, swept_names)  # only a single sweep has a longer label
    doubles = any(sweep.doubles for sweep in plan.sweeps) and min(all_values) > 0
    x_axis = Axis(x_label, min(all_values), max(all_values), choice.log or doubles, plan.sweeps[0].is_whole)
    x_axis = replace(x_axis, powers_of_two=doubles)
    if chart == "regret":
        return Figure(
            "Final pseudo-regret", x_axis, axis_covering(REGRET_LABEL, series, bands), tuple(series), tuple(bands)
        )
    noun = notation.words.noun
    heights = np.concatenate([*(one.y for one in series), *(edge for band in bands for edge in (band.low, band.high))])
    y_axis = Axis(f"mean {noun}", *widened(heights.min(), heights.max()))  # a mean has no natural 0 to start from
    return Figure(f"Mean {noun} over the whole game", x_axis, y_axis, tuple(series), tuple(bands))


def final_score(result: PolicyResult, chart: str, notation: Notation) -> tuple[float, float | None]:
    """Return what a sweep charts of a policy's whole game, with its standard error."""
    if chart == "reward":
        return notation.value(result.mean_loss), result.mean_loss_standard_error
    return result.pseudo_regret, result.standard_error


def study_figures(study: Study, choice: ChartChoice) -> list[Figure]:
    if study.plan.sweeps:
        return [sweep_figure(study, chart, choice) for chart in choice.charts]
    return simulation_figures(study.first.report, Notation.of(study.first.settings), choice)
