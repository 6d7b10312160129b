"""A simulation, for a spreadsheet."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.core.runs.runner import Simulated
from bandit_tui.features.simulate.model.sweep import Sweep
from bandit_tui.kit.tables import csv_text


def simulation_rows(points: Sequence[Simulated], sweep: Sweep | None) -> Iterator[Sequence[object]]:
    """The headings, and then a row for each policy, at each value of a sweep."""
    records = []
    for point, swept in zip(points, _swept_cells(sweep), strict=True):
        records += [swept | _record(point.report, result) for result in point.report.policies]
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    yield headings
    for record in records:
        yield [record.get(heading) for heading in headings]


def per_run_columns(point: Simulated) -> dict[str, NDArray[Any]]:
    """An entry for each run of each policy."""
    report = point.report
    seeds = np.arange(report.seed, report.seed + report.runs, dtype=np.int64)
    return {
        "policy": np.repeat(np.array([result.policy for result in report.policies], object), report.runs),
        "seed": np.tile(seeds, len(report.policies)),
        "total_loss": np.concatenate([runs.total_loss for runs in point.runs]),
        "regret": np.concatenate([runs.regret for runs in point.runs]),
        "pseudo_regret": np.concatenate([runs.pseudo_regret for runs in point.runs]),
    }


def per_run_rows(points: Sequence[Simulated], sweep: Sweep | None) -> Iterator[Sequence[object]]:
    for point, swept in zip(points, _swept_cells(sweep), strict=True):
        columns = per_run_columns(point)
        if point is points[0]:
            yield (*swept, *columns)
        for policy, *numbers in zip(*columns.values(), strict=True):
            yield (*swept.values(), csv_text(policy), *(number.item() for number in numbers))


def _swept_cells(sweep: Sweep | None) -> list[dict[str, object]]:
    """The first cells of each point's rows."""
    if sweep is None:
        return [{}]
    return [{"sweep": sweep.name, "value": value} for value in sweep.values]


def _record(simulation: Simulation, result: PolicyResult) -> dict[str, object]:
    record: dict[str, object] = {
        "policy": csv_text(result.policy),
        "seed": simulation.seed,
        "runs": simulation.runs,
        "rounds": simulation.rounds,
        "pseudo_regret": result.pseudo_regret,
        "standard_error": result.standard_error,
        "median": result.median,
        "percentile_95": result.percentile_95,
        "regret": result.regret,
        "won_share": result.won_share,
        "tied_share": result.tied_share,
        "bound": result.bound,
        "worst_seed": result.worst_seed,
    }
    for machine, count in enumerate(result.counts, 1):
        record[f"count_{machine}"] = count
    return record
