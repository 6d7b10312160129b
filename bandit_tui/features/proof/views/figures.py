"""The charts of many runs, for the screen and for print. On their logarithmic axis, ln T is a straight line."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.runs import ProofCounts, ProofRun, checkpoints, guarantee, trace_run
from bandit_tui.features.proof.model.theory import KnownMachines, chance_bounds, threshold, union_limit
from bandit_tui.kit.figure import Axis, Band, Figure, Look, Series, axis_covering
from bandit_tui.kit.notation import Notation

TOO_BAD_STYLE = "bad"
TOO_GOOD_STYLE = "rival"
_MACHINE_STYLES = ("good", "you", "bad")
_MEASURED = Look("you")
_BOUND = Look("gold", "dashed")
_LIMIT = Look("good", "dotted")
_IN_PRINT = {
    "too bad": "the best machine looks too bad",
    "too good": "a worse one looks too good",
    "bound (t−1)·t^(−α)": "union bound, (t − 1)/tᵅ",
    "bound (t−1)·t^(−α), cut at 1": "union bound, (t − 1)/tᵅ, cut at 1",
    "1/(α−2)": "its ceiling, 1/(α − 2)",
}


def _figure(title: str, unit: str, rounds: int, series: Sequence[Series]) -> Figure:
    x_axis = Axis("round", 1, max(rounds, 2), logarithmic=True, whole_numbers=True)
    drawn = tuple(replace(one, is_guide=one.look in (_BOUND, _LIMIT)) for one in series)
    return Figure(title, x_axis, Axis.covering(unit, [one.y for one in series]), drawn)


def _by_round(label: str, values: Floats, look: Look) -> Series:
    return Series(label, np.arange(1.0, len(values) + 1), values, look)


def chance_figure(settings: Settings, counts: ProofCounts | None) -> Figure:
    """Return the chart of each event's chance in each round. A bound above 1 is drawn at 1."""
    bound = np.minimum(chance_bounds(settings.alpha, settings.arms, settings.rounds), 1)
    series = []
    if counts:
        series.append(_by_round("too bad", counts.too_bad_shares, Look(TOO_BAD_STYLE)))
        series.append(_by_round("too good", counts.too_good_shares, Look(TOO_GOOD_STYLE, "dotted")))
    label = "bound (t−1)·t^(−α)" if bound.max() < 1 else "bound (t−1)·t^(−α), cut at 1"
    series.append(_by_round(label, bound, _BOUND))
    # Nothing is counted while each machine is tried once.
    first = min(settings.arms, settings.rounds - 1)
    counted = [replace(one, x=one.x[first:], y=one.y[first:]) for one in series]
    return _figure("Chance of misleading", "chance in round t", settings.rounds, counted)


def union_sum_figure(alpha: float, arms: int, rounds: int, counts: ProofCounts | None = None) -> Figure:
    series = [_by_round("bound", chance_bounds(alpha, arms, rounds).cumsum(), _BOUND)]
    if limit := union_limit(alpha):
        series.append(_by_round("1/(α−2)", np.full(rounds, limit), _LIMIT))
    if counts:
        series.append(_by_round("too bad", counts.too_bad_shares.cumsum(), Look(TOO_BAD_STYLE)))
    return _figure("Those chances, added up", "expected rounds up to t", rounds, series)


def pulls_figure(settings: Settings, counts: ProofCounts | None) -> Figure:
    """Chart the pulls of worse machines against T. UCB ignores T, so a run's first t rounds are a whole game."""
    is_bad = KnownMachines.of(settings).gaps > 0
    return _weighted_pulls("Pulls of worse machines", "mean pulls up to t", settings, counts, is_bad.astype(np.float64))


def regret_figure(settings: Settings, counts: ProofCounts | None) -> Figure:
    gaps = KnownMachines.of(settings).gaps
    return _weighted_pulls("Pseudo-regret: pulls × gaps", "mean pseudo-regret", settings, counts, gaps)


def _weighted_pulls(title: str, unit: str, settings: Settings, counts: ProofCounts | None, weights: Floats) -> Figure:
    """Return the chart of pulls × `weights` beside their bound, or beside the threshold if there is no guarantee."""
    horizons = checkpoints(settings.rounds)
    x = horizons.astype(np.float64)
    series = []
    if counts:
        series.append(Series("measured", x, counts.pull_curves @ weights, _MEASURED))
    bad = weights > 0
    promises = [guarantee(settings, rounds) for rounds in horizons.tolist()]
    bounds = [promise.pulls[bad] for promise in promises if promise]
    if bounds:
        series.append(Series("bound", x, np.array(bounds) @ weights[bad], _BOUND))
    else:
        gaps = KnownMachines.of(settings).gaps[bad].tolist()
        thresholds = [[threshold(settings.sigma, settings.alpha, t, gap) for gap in gaps] for t in horizons.tolist()]
        label = "threshold" if set(weights[bad]) == {1} else "threshold × gap"
        series.append(Series(label, x, np.array(thresholds, np.float64) @ weights[bad], _LIMIT))
    return _figure(title, unit, settings.rounds, series)


def intervals_figure(run: ProofRun) -> Figure:
    """Chart the confidence intervals of one run's best few machines, as they shrink around the true means."""
    notation = Notation.of(run.settings)
    rounds = checkpoints(run.settings.rounds)
    rounds = rounds[rounds > run.settings.arms]  # from when every machine has an average
    x = rounds.astype(np.float64)
    series = []
    bands = []
    for machine, style in zip(run.truth.gaps.argsort(kind="stable").tolist(), _MACHINE_STYLES, strict=False):
        averages = notation.value(run.averages[rounds - 1, machine])
        bonus = run.events.bonus[rounds - 1, machine]
        truth = np.full(len(x), notation.value(float(run.truth.means[machine])))
        series.append(Series(f"machine {machine + 1}: average", x, averages, Look(style)))
        series.append(Series(f"machine {machine + 1}: true mean", x, truth, Look(style, "dashed"), is_guide=True))
        bands.append(Band("average ± bonus", x, averages - bonus, averages + bonus, style))
    x_axis = Axis("round t", x[0], max(x[-1], x[0] + 1), logarithmic=True, whole_numbers=True)
    y_axis = axis_covering(notation.words.noun, series, bands)
    return Figure(f"Confidence intervals in seed {run.settings.seed}", x_axis, y_axis, tuple(series), tuple(bands))


def proof_figures(counts: ProofCounts) -> list[Figure]:
    settings = counts.settings
    intervals = [intervals_figure(trace_run(settings))] if settings.rounds > settings.arms else []
    figures = (
        replace(chance_figure(settings, counts), title="How often an average misleads"),
        union_sum_figure(settings.alpha, settings.arms, settings.rounds, counts),
        regret_figure(settings, counts),
    )
    return [*intervals, *map(_for_print, figures)]


def _for_print(figure: Figure) -> Figure:
    """Return the figure with whole labels and real superscripts, and with the measured series first."""
    in_order = sorted(figure.series, key=lambda series: series.is_guide)
    return replace(
        figure,
        x_axis=replace(figure.x_axis, label="round t"),
        series=tuple(replace(series, label=_IN_PRINT.get(series.label, series.label)) for series in in_order),
    )
