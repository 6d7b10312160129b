"""A simulation as data: rows for a spreadsheet, and a sweep's JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.features.simulate.model import Point, Study
from bandit_tui.kit.tables import csv_text

_SUMMARY = ("pseudo_regret", "standard_error", "median", "percentile_95")
_SCORES = (*_SUMMARY, "regret", "won_share", "tied_share", "bound", "worst_seed")


def simulation_rows(study: Study) -> Iterator[Sequence[object]]:
    """Yield the headings, and then a row for each policy at each value of a sweep."""
    records = [record | {"policy": csv_text(str(record["policy"]))} for record in table_records(study)]
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    yield headings
    for record in records:
        yield [record.get(heading) for heading in headings]


def per_run_arrays(study: Study) -> dict[str, NDArray[Any]]:
    """Return columns that have an entry for each run of each policy, at each value of a sweep."""
    parts = []
    for point, simulated in study.played_points:
        report = simulated.report
        for result, runs in zip(report.policies, simulated.runs, strict=True):
            columns = {name: np.full(report.runs, cell) for name, cell in _swept_cells(point).items()}
            columns["policy"] = np.full(report.runs, result.policy, object)
            columns["seed"] = np.arange(report.seed, report.seed + report.runs, dtype=np.int64)
            parts.append(columns | {name: getattr(runs, name) for name in ("total_loss", "regret", "pseudo_regret")})
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def per_run_rows(study: Study) -> Iterator[Sequence[object]]:
    """Yield the headings of `per_run_arrays`, and then its rows."""
    columns = per_run_arrays(study)
    yield list(columns)
    for row in zip(*columns.values(), strict=True):
        yield [csv_text(cell) if isinstance(cell, str) else cell.item() for cell in row]


def _swept_cells(point: Point) -> dict[str, object]:
    """Return the cells that begin a simulation's rows: what is swept and its value, or none."""
    if point.sweep is None:
        return {}
    return {"sweep": point.sweep.name, "value": point.value}


def _record(simulation: Simulation, result: PolicyResult) -> dict[str, object]:
    size = {"seed": simulation.seed, "runs": simulation.runs, "rounds": simulation.rounds}
    scores = {name: getattr(result, name) for name in _SCORES}
    counts = {f"count_{machine}": count for machine, count in enumerate(result.counts, 1)}
    return {"policy": result.policy, **size, **scores, **counts}


def study_report(study: Study) -> dict[str, object]:
    """Return a study as the data of its JSON."""
    if not study.plan.sweeps:
        return asdict(study.first.report)
    reports = [_swept_cells(point) | asdict(simulated.report) for point, simulated in study.played_points]
    return {"sweep": ",".join(sweep.name for sweep in study.plan.sweeps), "points": reports}


def table_records(study: Study) -> list[dict[str, object]]:
    """Return a record for each policy, at each value of a sweep."""
    return [
        _swept_cells(point) | _record(simulated.report, result)
        for point, simulated in study.played_points
        for result in simulated.report.policies
    ]


def curve_records(study: Study) -> list[dict[str, object]]:
    """Return a record for each point of each policy's curves."""
    records = []
    for point, simulated in study.played_points:
        for result in simulated.report.policies:
            curves = asdict(result.curve)
            for row in range(len(result.curve.t)):
                values = {name: curve and curve[row] for name, curve in curves.items()}
                records.append(_swept_cells(point) | {"policy": result.policy} | values)
    return records
