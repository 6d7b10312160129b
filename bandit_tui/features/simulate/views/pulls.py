"""How often each policy of a simulation pulled each machine."""

from collections.abc import Sequence
from typing import TypeAlias

from bandit_tui.core.runs.results import Simulation
from bandit_tui.features.simulate.views.looks import tagged_results
from bandit_tui.kit.layout import table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Text, bold, dim, line

_Column: TypeAlias = list[Text]  # a heading, and then a cell for each machine

_MOST_MACHINES = 12


def pulls_section(simulation: Simulation, notation: Notation) -> list[Line]:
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
        lines.append([dim(f"and {arms - _MOST_MACHINES:,} more, which --json and --csv list")])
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
    column: _Column = [dim(heading)]
    for count in counts:
        if count is None:
            column.append("")
        else:
            column.append(dim(prefix + fixed(count, digits)))
    return column
