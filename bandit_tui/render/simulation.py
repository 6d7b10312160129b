"""A simulation, for print and for a spreadsheet."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from bandit_tui.analysis.simulation.runner import PolicyResult, Simulation
from bandit_tui.core import bounds
from bandit_tui.core.policies.policy import GuaranteedPolicy, Policy
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.render.axes import HorizontalAxis
from bandit_tui.render.chart import DASHED, DOTTED, SOLID, Series, chart
from bandit_tui.render.export import csv_text
from bandit_tui.render.lines import Line, Span, Text, bold, dim, line, table, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed, percent, short

_INKS = ("you", "rival", "good", "bad", "gold", "")
_TAGS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_MOST_MACHINES = 12


def simulation_text(
    result: Simulation, settings: Settings, policies: Sequence[Policy], log: bool, width: int
) -> list[Line]:
    notation = Notation.of(settings)
    looks = zip(itertools.cycle(_INKS), itertools.cycle((SOLID, DOTTED, DASHED)), itertools.cycle(_TAGS))
    series = [
        Series(np.array(p.curve.t, float), np.array(p.curve.pseudo_regret), *look)
        for p, look in zip(result.policies, looks, strict=False)
    ]
    names = [one.key(p.policy) for one, p in zip(series, result.policies, strict=True)]
    machines = f"{settings.arms:,} {settings.family or 'listed'} machines" + (
        "" if result.means else " with dealt means"
    )
    seeds = f"seeds {result.seed} to {result.seed + result.runs - 1}"
    across = HorizontalAxis(int(log), result.rounds, least_step=1, logarithmic=log)
    return [
        line(bold(f"{counted(result.runs, 'run')} of {counted(result.rounds, 'round')}"), f" on {machines}, {seeds}"),
        [],
        *_scores(result, names, notation),
        [],
        line(bold("Mean pseudo-regret"), dim(" against t, on a logarithmic axis" if log else " against t")),
        *chart(series, across, (width, 14)),
        [],
        *_pulls(result, names, notation),
        [],
        *(_theory(result, settings, policies, names, width) if result.means else ()),
        [bold("Worst runs")],
        *table([_worst(name, p, notation) for name, p in zip(names, result.policies, strict=True)], "<><"),
    ]


def _with_error(value: float, error: float | None, notation: Notation) -> str:
    return notation.gap(value) + ("" if error is None else f" ± {notation.gap(error)}")


def _scores(result: Simulation, names: list[Span], notation: Notation) -> list[Line]:
    rows: list[list[Text]] = [
        [dim(name) for name in ("policy", "pseudo-regret ± s.e.", "median", "95%", "beats A", "ties")]
    ]
    for name, p in zip(names, result.policies, strict=True):
        shares = ("", "") if p is result.policies[0] else (percent(p.won_share), percent(p.tied_share))
        mean = bold(_with_error(p.pseudo_regret, p.standard_error, notation))
        rows.append([name, mean, notation.gap(p.median), notation.gap(p.percentile_95), *shares])
    return table([row[: 6 if len(names) > 1 else 4] for row in rows], "<>>>>>")


def _pulls(result: Simulation, names: list[Span], notation: Notation) -> list[Line]:
    count = f"E[{notation.words.count}]"
    header: list[Text]
    if result.means is None:
        title, header = "from each run's best machine to its worst", [dim("rank")]
        columns = [(name, p.counts_by_rank) for name, p in zip(names, result.policies, strict=True)]
    else:
        title, header = "in the listed order", [dim("machine"), dim(f"mean {notation.words.noun}")]
        columns = [(name, p.counts) for name, p in zip(names, result.policies, strict=True)]
    arms = len(columns[0][1])
    cells: list[list[Text]] = []
    for (name, counts), p in zip(columns, result.policies, strict=True):
        cells.append([Span(name.text[0], name.ink), *(fixed(n, 1) for n in counts)])
        if p.counts_bound:
            cells.append([dim("bound"), *(dim("" if n is None else f"≤ {fixed(n, 0)}") for n in p.counts_bound)])
    if result.lai_robbins_counts:
        cells.append([dim("Lai–Robbins"), *(dim("" if n is None else fixed(n, 1)) for n in result.lai_robbins_counts)])
    rows = [header + [column[0] for column in cells]]
    for i in range(min(arms, _MOST_MACHINES)):
        mean = [notation.shown(result.means[i])] if result.means else []
        rows.append([str(i + 1), *mean, *(column[i + 1] for column in cells)])
    more = [[dim(f"and {arms - _MOST_MACHINES:,} more, which --json and --csv list")]] if arms > _MOST_MACHINES else []
    return [line(bold(f"Mean pulls {count}"), dim(f" {title}")), *table(rows, ">" * len(rows[0])), *more]


def _theory(
    result: Simulation, settings: Settings, policies: Sequence[Policy], names: list[Span], width: int
) -> list[Line]:
    assert settings.listed is not None
    notation, worst = Notation.of(settings), bounds.worst_regret(settings.listed, result.rounds)
    rows: list[list[Text]] = [[dim(name) for name in ("", "pseudo-regret", "regret", "difference ± s.e.", "guarantee")]]
    errors = [abs(p.pseudo_regret - p.regret) / p.luck_standard_error for p in result.policies if p.luck_standard_error]
    apart = (
        f" Here they differ by at most {max(errors):.1f} standard errors; chance seldom gives over 3." if errors else ""
    )
    remarks = [f"The two regrets have the same expectation.{apart}"]
    for name, p, policy in zip(names, result.policies, policies, strict=True):
        difference = _with_error(p.pseudo_regret - p.regret, p.luck_standard_error, notation)
        bound = "none" if p.bound is None else f"≤ {notation.regret(p.bound)}"
        rows.append([name, notation.gap(p.pseudo_regret), notation.gap(p.regret), difference, bound])
        if isinstance(policy, GuaranteedPolicy) and (
            reason := bounds.failed_conditions(policy, settings.valid_sigma, result.rounds)
        ):
            remarks.append(f"No guarantee for {p.policy}: {reason}.")
        elif p.bound is not None and p.bound >= worst > 0:
            remarks.append(f"The bound for {p.policy} says nothing here: no run can exceed T·max Δ = {short(worst)}.")
    if result.lai_robbins is not None:
        remarks.append(
            f"Lai–Robbins rate × ln T = {notation.regret(result.lai_robbins)}: an asymptotic floor for every "
            "consistent policy, which a finite game may lie below."
        )
    return [
        [bold("Measured R_T beside theory")],
        *table(rows, "<>>>>"),
        *(row for text in remarks for row in wrap(dim(text), width)),
        [],
    ]


def _worst(name: Span, p: PolicyResult, notation: Notation) -> list[Text]:
    return [
        Span(name.text[0], name.ink),
        notation.regret(p.worst_pseudo_regret),
        p.worst_command or f"seed {p.worst_seed} (too large to open as a game)",
    ]


def simulation_rows(result: Simulation) -> Iterator[Sequence[object]]:
    """A row per policy."""
    fields = (
        "pseudo_regret",
        "standard_error",
        "median",
        "percentile_95",
        "regret",
        "won_share",
        "tied_share",
        "bound",
        "worst_seed",
    )
    yield (
        "policy",
        "seed",
        "runs",
        "rounds",
        *fields,
        *(f"count_{i + 1}" for i in range(len(result.policies[0].counts))),
    )
    for p in result.policies:
        yield (
            csv_text(p.policy),
            result.seed,
            result.runs,
            result.rounds,
            *(getattr(p, name) for name in fields),
            *p.counts,
        )
