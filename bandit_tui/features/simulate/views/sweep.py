"""A sweep: the final regret against the setting that was varied."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict

from bandit_tui.core.runs.runner import Simulated
from bandit_tui.features.simulate.model.sweep import GAP, Sweep
from bandit_tui.features.simulate.views.curves import ChartChoice, chart_lines, spread_band
from bandit_tui.features.simulate.views.looks import tagged_results
from bandit_tui.features.simulate.views.theory import with_error
from bandit_tui.kit.captions import machines_sentence, parameters_sentence, runs_sentence
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Figure, Series, axis_covering, error_band
from bandit_tui.kit.layout import table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Text, bold, dim

_LABELS = {
    "alpha": "caution α",
    "sigma": "believed noise σ",
    "noise": "the machines' noise",
    "rounds": "rounds T",
    "arms": "machines N",
    GAP: "gap Δ",
}


def sweep_report(sweep: Sweep, points: Sequence[Simulated]) -> dict[str, object]:
    reports = [{"value": value} | asdict(point.report) for value, point in zip(sweep.values, points, strict=True)]
    return {"sweep": sweep.name, "points": reports}


def sweep_figure(sweep: Sweep, points: Sequence[Simulated], choice: ChartChoice) -> Figure:
    x, places = np.unique(np.array(sweep.values, float), return_index=True)
    series = []
    bands = []
    for position, tagged in enumerate(tagged_results(points[0].report)):
        results = [points[place].report.policies[position] for place in places]
        means = np.array([result.pseudo_regret for result in results])
        series.append(Series(tagged.result.policy, x, means, tagged.look))
        errors = [result.standard_error for result in results if result.standard_error is not None]
        if choice.band == "spread":
            lows = [result.curve.percentile_5[-1] for result in results]
            bands.append(spread_band(series[-1], lows, [result.percentile_95 for result in results]))
        elif choice.band == "error" and errors:
            bands.append(error_band(series[-1], errors))
    x_axis = Axis(_LABELS[sweep.name], x[0], x[-1], logarithmic=choice.log, whole_numbers=sweep.is_whole)
    y_axis = axis_covering(REGRET_LABEL, series, bands)
    return Figure("Final pseudo-regret", x_axis, y_axis, tuple(series), tuple(bands))


def sweep_caption(sweep: Sweep, points: Sequence[Simulated]) -> str:
    first = points[0].settings
    names = ("arms", "rounds", "means", "noise", "sigma", "alpha")
    varied = {name for name in names for point in points if getattr(point.settings, name) != getattr(first, name)}
    sentences = [machines_sentence(first, varied)]
    if sweep.name == GAP:
        best = "½ − Δ/2" if first.kind == "bernoulli" else "0"
        sentences.append(f"The best has mean loss {best}, and all others Δ more.")
    sentences += [runs_sentence(first, points[0].report.runs, varied), parameters_sentence(first, varied)]
    return " ".join(filter(None, sentences))


def sweep_text(sweep: Sweep, points: Sequence[Simulated], choice: ChartChoice, width: int) -> list[Line]:
    tagged = tagged_results(points[0].report)
    rows: list[list[Text]] = [[dim(sweep.name), *(each.tag for each in tagged)]]
    for value, point in zip(sweep.values, points, strict=True):
        notation = Notation.of(point.settings)
        cells = [with_error(result.pseudo_regret, result.standard_error, notation) for result in point.report.policies]
        rows.append([bold(short(value, 6)), *cells])
    return [
        *wrap(sweep_caption(sweep, points), width),
        [],
        *([each.name] for each in tagged),
        [],
        [bold("Pseudo-regret ± s.e.")],
        *table(rows, ">" * len(rows[0])),
        [],
        *chart_lines(sweep_figure(sweep, points, choice), width),
    ]
