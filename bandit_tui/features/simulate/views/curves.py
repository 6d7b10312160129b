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
from bandit_tui.core.settings import Settings
from bandit_tui.features.simulate.model import GAP, Study, Sweep
from bandit_tui.features.simulate.words import swept_name, symbol_of
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.braille import legend_entry
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Band, Figure, Look, Series, Stroke, axis_covering, error_band
from bandit_tui.kit.layout import paragraphs, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import nice_steps, short, widened
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_STYLES = ("you", "rival", "good", "bad", "gold", "")
_STROKES: tuple[Stroke, ...] = ("solid", "dotted", "dashed")
CHARTS = ("regret", "reward", "best")
BANDS = ("error", "spread", "none")
_MOST_FLATTENING = 3  # a regret bound is scaled down to at most this many times the height of the rest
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
            raise BanditError("the band of the spread is for the chart of regret only")
        if self.log and any(min(sweep.values) <= 0 for sweep in sweeps):
            raise BanditError("--log cannot show a value of 0 or less; leave it out of --sweep")


def _figure_by_round(study: Study, chart: str, choice: ChartChoice) -> Figure:
    simulation = study.first.report
    notation = Notation.of(study.first.settings)
    series = []
    bands = []
    bounds = []
    for place, tagged in enumerate(tagged_results(simulation)):
        curve = tagged.result.curve
        means, errors = _means_and_errors(curve, chart, notation)
        series.append(Series(swept_name(study, place, in_words=True), np.array(curve.t, float), means, tagged.look))
        if tagged.result.bound is not None:
            # A bound that holds only for T rounds holds before too, since pseudo-regret never falls.
            bounds.append(_bound_of(series[-1], curve.bound or [tagged.result.bound] * len(curve.t)))
        if choice.band == "spread":
            bands.append(_spread_band(series[-1], curve.percentile_5, curve.percentile_95))
        elif choice.band == "error" and errors:
            bands.append(error_band(series[-1], errors))

    title, label = _words(chart, notation)
    y_axis = axis_covering(label, series, bands)
    if chart == "regret":
        series += _scaled_down(bounds, y_axis.high)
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


def _bound_of(measured: Series, bounds: Sequence[float | None]) -> Series:
    look = Look(measured.look.style, "sparse", measured.look.tag.lower())
    return Series(f"regret bound of {measured.label}", measured.x, np.array(bounds, float), look, is_guide=True)


def _scaled_down(bounds: list[Series], top: float) -> list[Series]:
    """Divide the bounds by a round number, if they would flatten measured curves that reach the height `top`.

    A logarithmic axis would hold both, but it would make regret that grows like T look much like ln T.
    """
    highest = max((float(bound.y.max()) for bound in bounds), default=0)
    if top <= 0 or highest <= _MOST_FLATTENING * top:
        return bounds
    divisor = nice_steps(highest / (_MOST_FLATTENING * top))[0]
    return [replace(bound, label=f"{bound.label} ÷ {short(divisor)}", y=bound.y / divisor) for bound in bounds]


def chart_lines(figure: Figure, width: int) -> list[Line]:
    """Draw a figure in the terminal. The legend leaves out the policies, whose letters a table above has given."""
    row = (figure.y_axis.high - figure.y_axis.low) / _CHART_HEIGHT
    if all((band.high - band.low).max() < _THINNEST_BAND * row for band in figure.bands):
        figure = replace(figure, bands=())
    note = f" against {figure.x_axis.label}"
    if figure.x_axis.logarithmic:
        note += ", on a logarithmic axis"
    heading: list[Text] = [line(bold(figure.title), dim(note)), *(dim(f"░ {band.label}") for band in figure.bands[:1])]
    guides = [series for series in figure.series if series.is_guide]
    keys = paragraphs([Span(f"Curve {one.look.tag} is the {one.label}.", one.look.style) for one in guides], width)
    return [*wrap(joined(heading, "   "), width), *braille.draw(figure, width, _CHART_HEIGHT), *keys]


def sweep_figure(study: Study, chart: str, choice: ChartChoice) -> Figure:
    """Chart each policy's result at the end of the game against the value that was swept."""
    plan = study.plan
    notation = Notation.of(study.first.settings)
    series = []
    bands = []
    bounds = []
    for place, look in enumerate(looks(len(plan.names))):
        by_value = {point.value: (result, point.settings) for point, result in study.results_of(place)}
        values = sorted(by_value)
        results = [by_value[value][0] for value in values]
        scores = [final_score(*by_value[value], chart) for value in values]
        label = swept_name(study, place, in_words=True)
        series.append(Series(label, np.array(values, float), np.array([mean for mean, _ in scores]), look))
        if plan.sweeps[0].name == "rounds" and all(result.bound is not None for result in results):
            bounds.append(_bound_of(series[-1], [result.bound for result in results]))
        errors = [error for _, error in scores if error is not None]
        if choice.band == "spread":
            lows = [result.curve.percentile_5[-1] for result in results]
            bands.append(_spread_band(series[-1], lows, [result.percentile_95 for result in results]))
        elif choice.band == "error" and errors:
            bands.append(error_band(series[-1], errors))

    all_values = [point.value for point in plan.points]
    x_label = " / ".join(symbol_of(sweep.name) for sweep in plan.sweeps)
    if len(plan.sweeps) == 1:
        x_label = _SWEPT_LABELS.get(plan.sweeps[0].name, x_label)
    starts = [sweep.values[0] for sweep in plan.sweeps if sweep.doubles and min(all_values) > 0]
    x_axis = Axis(x_label, min(all_values), max(all_values), choice.log or bool(starts), plan.sweeps[0].is_whole)
    x_axis = replace(x_axis, doubles_from=min(starts, default=None))
    if chart == "regret":
        series += _scaled_down(bounds, axis_covering("", series, bands).high)
        y_axis = axis_covering(REGRET_LABEL, series, bands)
        return Figure("Final pseudo-regret", x_axis, y_axis, tuple(series), tuple(bands))
    noun = notation.words.noun
    heights = np.concatenate([*(one.y for one in series), *(edge for band in bands for edge in (band.low, band.high))])
    y_axis = Axis(f"mean {noun}", *widened(heights.min(), heights.max()))  # a mean has no natural 0 to start from
    return Figure(f"Mean {noun} over the whole game", x_axis, y_axis, tuple(series), tuple(bands))


def final_score(result: PolicyResult, settings: Settings, chart: str) -> tuple[float, float | None]:
    """Return what a sweep charts of a policy's whole game, with its standard error."""
    if chart == "reward":
        return Notation.of(settings).value(result.mean_loss), result.mean_loss_standard_error
    return result.pseudo_regret, result.standard_error


def study_figures(study: Study, choice: ChartChoice) -> list[Figure]:
    draw = sweep_figure if study.plan.sweeps else _figure_by_round
    return [draw(study, chart, choice) for chart in choice.charts]
