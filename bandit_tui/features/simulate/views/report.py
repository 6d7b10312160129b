"""A simulation's printed report: scores, charts, pulls, theory and the worst runs."""

from collections.abc import Sequence
from typing import TypeAlias

from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.features.simulate.model import Study
from bandit_tui.features.simulate.views.curves import (
    ChartChoice,
    TaggedResult,
    chart_lines,
    final_score,
    looks,
    study_figures,
    sweep_figure,
    tagged_results,
)
from bandit_tui.features.simulate.words import (
    on_the_bounds,
    on_the_two_regrets,
    score_glosses,
    study_caption,
    swept_name,
    with_error,
)
from bandit_tui.kit.charts.braille import legend_entry
from bandit_tui.kit.layout import paragraphs, table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent, short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_Column: TypeAlias = list[Text]  # a heading, and then a cell for each machine
_MOST_MACHINES = 12


def simulation_text(study: Study, choice: ChartChoice, width: int) -> list[Line]:
    simulated = study.first
    settings = simulated.settings
    result = simulated.report
    notation = Notation.of(settings)
    sections = [
        wrap(study_caption(study), width),
        [*_scores(result, notation), *paragraphs(map(dim, score_glosses(settings)), width)],
        *(chart_lines(figure, width) for figure in study_figures(study, choice)),
        _pulls_section(result, notation),
    ]
    if result.means:
        sections.append(_theory_section(result, settings, simulated.policies, width))
    return [row for section in sections for row in (*section, [])] + _worst_runs(result, notation)


def _scores(simulation: Simulation, notation: Notation) -> list[Line]:
    """Tabulate each policy's pseudo-regret, and how often each later policy beats or ties the first."""
    header: list[Text] = [dim("policy"), dim("pseudo-regret ± s.e."), dim("median"), dim("95th pct")]
    if len(simulation.policies) > 1:
        header += [dim("beats A"), dim("ties")]
    rows = [header]
    for position, tagged in enumerate(tagged_results(simulation)):
        result = tagged.result
        mean = with_error(result.pseudo_regret, result.standard_error, notation)
        row: list[Text] = [tagged.name, bold(mean), notation.gap(result.median), notation.gap(result.percentile_95)]
        if position > 0:
            row += [percent(result.won_share), percent(result.tied_share)]
        rows.append(row)
    return table(rows, "<>>>>>")


def _worst_runs(simulation: Simulation, notation: Notation) -> list[Line]:
    rows: list[list[Text]] = []
    for tagged in tagged_results(simulation):
        result = tagged.result
        how_to_open = result.worst_command or f"seed {result.worst_seed} (too large to open as a game)"
        rows.append([tagged.tag, notation.regret(result.worst_pseudo_regret), how_to_open])
    return [line(bold("Worst runs"), dim(" by pseudo-regret, and how to open each")), *table(rows, "<><")]


def _pulls_section(simulation: Simulation, notation: Notation) -> list[Line]:
    arms = len(simulation.policies[0].counts)
    numbers = [str(machine + 1) for machine in range(arms)]
    columns: list[_Column]
    if simulation.means is None:
        order = "from each run's best machine to its worst"
        columns = [[dim("rank"), *numbers]]
    else:
        order = "in the listed order"
        means = [notation.shown(mean) for mean in simulation.means]
        columns = [[dim("machine"), *numbers], [dim(f"mean {notation.words.noun}"), *means]]
    columns += _count_columns(simulation)

    rows = list(zip(*columns, strict=True))
    lines = [line(bold(f"Mean pulls E[{notation.words.count}]"), dim(f" {order}"))]
    lines += table(rows[: 1 + _MOST_MACHINES], ">" * len(columns))
    if arms > _MOST_MACHINES:
        lines.append([dim(f"--json and --csv list the other {counted(arms - _MOST_MACHINES, 'machine')} too.")])
    return lines


def _count_columns(simulation: Simulation) -> list[_Column]:
    columns: list[_Column] = []
    for tagged in tagged_results(simulation):
        result = tagged.result
        counts = result.counts_by_rank if simulation.means is None else result.counts
        columns.append([tagged.tag, *(fixed(count, 1) for count in counts)])
        if result.counts_bound:
            columns.append(_theory_column("bound", result.counts_bound, digits=0, prefix="≤ "))
    floor = simulation.lai_robbins_counts
    if floor and sum(count or 0 for count in floor) <= simulation.rounds:  # more pulls than rounds would only puzzle
        columns.append(_theory_column("Lai–Robbins", floor, digits=1))
    return columns


def _theory_column(heading: str, counts: Sequence[float | None], digits: int, prefix: str = "") -> _Column:
    return [dim(heading), *("" if count is None else dim(prefix + fixed(count, digits)) for count in counts)]


def _theory_section(simulation: Simulation, settings: Settings, policies: Sequence[Policy], width: int) -> list[Line]:
    notation = Notation.of(settings)
    rows: list[list[Text]] = [
        [dim(heading) for heading in ("", "pseudo-regret", "regret", "difference ± s.e.", "regret bound")]
    ]
    rows += [_theory_row(tagged, notation) for tagged in tagged_results(simulation)]

    remarks = [on_the_two_regrets(simulation), *on_the_bounds(simulation, policies, settings)]
    return [[bold("Measured regret beside theory")], *table(rows, "<>>>>"), *paragraphs(map(dim, remarks), width)]


def _theory_row(tagged: TaggedResult, notation: Notation) -> list[Text]:
    result = tagged.result
    difference = with_error(result.pseudo_regret - result.regret, result.luck_standard_error, notation)
    guarantee = "none" if result.bound is None else f"≤ {notation.regret(result.bound)}"
    return [tagged.name, notation.gap(result.pseudo_regret), notation.gap(result.regret), difference, guarantee]


def sweep_text(study: Study, choice: ChartChoice, width: int) -> list[Line]:
    places = range(len(study.plan.names))
    legend = [[legend_entry(look, swept_name(study, place))] for place, look in enumerate(looks(len(places)))]
    lines = [*wrap(study_caption(study), width), [], *legend]
    for chart in choice.charts:
        figure = sweep_figure(study, chart, choice)
        lines += [[], [bold("Pseudo-regret ± s.e." if chart == "regret" else f"{figure.title} ± s.e.")]]
        lines += _sweep_table(study, chart)
        if chart == "regret":
            lines += paragraphs(map(dim, score_glosses(study.first.settings)), width)
        lines += [[], *chart_lines(figure, width)]
    return lines


def _sweep_table(study: Study, chart: str) -> list[Line]:
    """Tabulate the scores, with a row for each value and a column for each policy."""
    plan = study.plan
    values = list(dict.fromkeys(point.value for point in plan.points))
    heading = plan.sweeps[0].name
    if len(plan.sweeps) > 1:
        values.sort()
        heading = "value"
    columns: list[_Column] = [[dim(heading), *(bold(short(value, 6)) for value in values)]]
    for place, look in enumerate(looks(len(plan.names))):
        cells = {point.value: score_text(result, chart, point.settings) for point, result in study.results_of(place)}
        columns.append([Span(look.tag, look.style), *(cells.get(value, "") for value in values)])
    return table(list(zip(*columns, strict=True)), ">" * len(columns))


def score_text(result: PolicyResult, chart: str, settings: Settings) -> str:
    score, error = final_score(result, settings, chart)
    if chart == "regret":
        return with_error(score, error, Notation.of(settings))
    return " ± ".join(fixed(number, 3) for number in (score, error) if number is not None)
