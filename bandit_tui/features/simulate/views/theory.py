"""A simulation's regret beside what theory promises. It needs the same machines in every run."""

from collections.abc import Sequence

from bandit_tui.core import bounds
from bandit_tui.core.policies.policy import GuaranteedPolicy, Policy
from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.words import lai_robbins_remark
from bandit_tui.features.simulate.views.looks import TaggedResult, tagged_results
from bandit_tui.kit.layout import table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Text, bold, dim

_HEADINGS = ("", "pseudo-regret", "regret", "difference ± s.e.", "guarantee")


def theory_section(simulation: Simulation, settings: Settings, policies: Sequence[Policy], width: int) -> list[Line]:
    notation = Notation.of(settings)
    rows: list[list[Text]] = [[dim(heading) for heading in _HEADINGS]]
    rows += [_row(tagged, notation) for tagged in tagged_results(simulation)]

    remarks = [_on_the_two_regrets(simulation)]
    for result, policy in zip(simulation.policies, policies, strict=True):
        remark = _on_the_guarantee(result, policy, settings)
        if remark:
            remarks.append(remark)
    if simulation.lai_robbins is not None:
        worst = bounds.worst_regret(settings.listed or (), settings.rounds)
        remarks.append(lai_robbins_remark(simulation.lai_robbins, worst, notation))

    lines = [[bold("Measured R_T beside theory")], *table(rows, "<>>>>")]
    for remark in remarks:
        lines += wrap(dim(remark), width)
    return lines


def with_error(value: float, error: float | None, notation: Notation) -> str:
    if error is None:
        return notation.gap(value)
    return f"{notation.gap(value)} ± {notation.gap(error)}"


def _row(tagged: TaggedResult, notation: Notation) -> list[Text]:
    result = tagged.result
    difference = with_error(result.pseudo_regret - result.regret, result.luck_standard_error, notation)
    guarantee = "none"
    if result.bound is not None:
        guarantee = f"≤ {notation.regret(result.bound)}"
    return [tagged.name, notation.gap(result.pseudo_regret), notation.gap(result.regret), difference, guarantee]


def _on_the_two_regrets(simulation: Simulation) -> str:
    remark = "The two regrets have the same expectation."
    distances = [
        abs(result.pseudo_regret - result.regret) / result.luck_standard_error
        for result in simulation.policies
        if result.luck_standard_error
    ]
    if distances:
        remark += f" Here they differ by at most {max(distances):.1f} standard errors; chance seldom gives over 3."
    return remark


def _on_the_guarantee(result: PolicyResult, policy: Policy, settings: Settings) -> str | None:
    """Why it does not hold, or why it says nothing."""
    if isinstance(policy, GuaranteedPolicy):
        reason = bounds.failed_conditions(policy, settings.valid_sigma, settings.rounds)
        if reason:
            return f"No guarantee for {result.policy}: {reason}."
    assert settings.listed is not None
    worst = bounds.worst_regret(settings.listed, settings.rounds)
    if result.bound is not None and result.bound >= worst > 0:
        return f"The bound for {result.policy} says nothing here: no run can exceed T·max Δ = {short(worst)}."
    return None
