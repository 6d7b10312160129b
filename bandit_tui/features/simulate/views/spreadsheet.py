"""A simulation as data: rows for a spreadsheet, and a sweep's JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.core.runs.runner import Simulated
from bandit_tui.features.simulate.model import Sweep
from bandit_tui.kit.tables import csv_text

_SUMMARY = ("pseudo_regret", "standard_error", "median", "percentile_95")
_SCORES = (*_SUMMARY, "regret", "won_share", "tied_share", "bound", "worst_seed")


def simulation_rows(points: Sequence[Simulated], sweep: Sweep | None) -> Iterator[Sequence[object]]:
    """Yield the headings, and then a row for each policy at each value of a sweep."""
    records = []
    for point, swept in zip(points, _swept_cells(sweep), strict=True):
        records += [swept | _record(point.report, result) for result in point.report.policies]
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    yield headings
    for record in records:
        yield [record.get(heading) for heading in headings]


def per_run_columns(point: Simulated) -> dict[str, NDArray[Any]]:
    """Return columns that have an entry for each run of each policy."""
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
    """Return the cells that begin each simulation's rows: the swept setting and its value, or none."""
    if sweep is None:
        return [{}]
    return [{"sweep": sweep.name, "value": value} for value in sweep.values]


def _record(simulation: Simulation, result: PolicyResult) -> dict[str, object]:
    size = {"seed": simulation.seed, "runs": simulation.runs, "rounds": simulation.rounds}
    scores = {name: getattr(result, name) for name in _SCORES}
    counts = {f"count_{machine}": count for machine, count in enumerate(result.counts, 1)}
    return {"policy": csv_text(result.policy), **size, **scores, **counts}


def sweep_report(sweep: Sweep, points: Sequence[Simulated]) -> dict[str, object]:
    reports = [{"value": value} | asdict(point.report) for value, point in zip(sweep.values, points, strict=True)]
    return {"sweep": sweep.name, "points": reports}
