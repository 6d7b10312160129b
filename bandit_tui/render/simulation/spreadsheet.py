"""A simulation, for a spreadsheet."""

from collections.abc import Iterator, Sequence

from bandit_tui.analysis.simulation.results import PolicyResult, Simulation
from bandit_tui.render.csv_text import csv_text


def simulation_rows(result: Simulation) -> Iterator[Sequence[object]]:
    """The headings, and then a row for each policy."""
    records = [_record(result, policy_result) for policy_result in result.policies]
    yield tuple(records[0].keys())
    for record in records:
        yield tuple(record.values())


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
