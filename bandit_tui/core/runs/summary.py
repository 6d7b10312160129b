"""Condenses the numbers of every run into the few that a report shows."""

import math
from collections.abc import Iterable

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import bounds, limits
from bandit_tui.core.arrays import Bools, Floats, finite_or_none
from bandit_tui.core.command import game_command
from bandit_tui.core.policies.catalog import names_a_file
from bandit_tui.core.policies.policy import BuiltinPolicy, Policy
from bandit_tui.core.regret import compare
from bandit_tui.core.runs.batch import BatchResult
from bandit_tui.core.runs.results import Curve, CurveTotals, PolicyResult, Simulation, standard_error
from bandit_tui.core.settings import Settings


class PolicyRuns(msgspec.Struct, frozen=True, eq=False):
    """The results of every run of one policy."""

    total_loss: Floats  # per run
    regret: Floats
    pseudo_regret: Floats
    mean_counts: Floats
    mean_counts_by_rank: Floats
    mean_curve: Curve


def join_batches(results: Iterable[BatchResult], runs: int, arms: int, checkpoints: tuple[int, ...]) -> PolicyRuns:
    """Join one policy's batches as they come, and keep only a few numbers for each run."""
    total_losses = []
    regrets = []
    pseudo_regrets = []
    counts = np.zeros(arms)
    counts_by_rank = np.zeros(arms)
    curves = CurveTotals(checkpoints, runs)
    for result in results:
        total_losses.append(result.total_loss)
        regrets.append(result.regret)
        pseudo_regrets.append(result.pseudo_regret)
        counts += result.counts
        counts_by_rank += result.counts_by_rank
        curves.add(result.curves)

    return PolicyRuns(
        total_loss=np.concatenate(total_losses),
        regret=np.concatenate(regrets),
        pseudo_regret=np.concatenate(pseudo_regrets),
        mean_counts=counts / runs,
        mean_counts_by_rank=counts_by_rank / runs,
        mean_curve=curves.curve(),
    )


def why_no_bounds(settings: Settings) -> str | None:
    """Return what the guarantees and Lai and Robbins' bound assume that is not so in this game, if anything."""
    assumptions = []
    if max(settings.stakes or (1,)) > 1:
        assumptions.append("chooses in every round")
    if settings.rules.opening_pulls:
        assumptions.append("starts with nothing on record")
    return f"they are for a policy that {' and '.join(assumptions)}" if assumptions else None


def summarize_policy(settings: Settings, policy: Policy, runs: PolicyRuns, first_policy_loss: Floats) -> PolicyResult:
    guarantee = _NO_BOUND
    if settings.listed and not why_no_bounds(settings):
        guarantee = _reported(bounds.guarantee(policy, settings.listed, settings.rounds))
    against_first = compare(runs.total_loss, first_policy_loss)
    worst_run = int(runs.pseudo_regret.argmax())
    worst_seed = settings.seed + worst_run
    return PolicyResult(
        policy=policy.spec,
        pseudo_regret=float(runs.pseudo_regret.mean()),
        standard_error=standard_error(runs.pseudo_regret),
        median=float(np.median(runs.pseudo_regret)),
        percentile_95=float(np.percentile(runs.pseudo_regret, 95)),
        regret=float(runs.regret.mean()),
        luck_standard_error=standard_error(runs.pseudo_regret - runs.regret),
        mean_loss=float(runs.total_loss.mean()) / settings.rounds,
        mean_loss_standard_error=standard_error(runs.total_loss / settings.rounds),
        won_share=_share(against_first < 0),
        tied_share=_share(against_first == 0),
        counts=runs.mean_counts.tolist(),
        counts_by_rank=runs.mean_counts_by_rank.tolist(),
        bound=guarantee.regret,
        counts_bound=guarantee.counts,
        curve=replace(runs.mean_curve, bound=_bound_curve(settings, policy, runs.mean_curve.t)),
        worst_seed=worst_seed,
        worst_pseudo_regret=float(runs.pseudo_regret[worst_run]),
        worst_command=_command_to_open(replace(settings, seed=worst_seed), policy),
    )


def summarize_simulation(settings: Settings, runs: int, policies: list[PolicyResult]) -> Simulation:
    means = None
    floor = _NO_BOUND
    if settings.listed:
        means = [machine.mean for machine in settings.listed]
        if not why_no_bounds(settings):
            floor = _reported(bounds.lai_robbins(settings.listed, settings.rounds))
    return Simulation(
        seed=settings.seed,
        runs=runs,
        rounds=settings.rounds,
        means=means,
        lai_robbins=floor.regret,
        lai_robbins_counts=floor.counts,
        policies=policies,
    )


class _ReportedBound(msgspec.Struct, frozen=True):
    """A bound as JSON holds it, with None for whatever is missing or not finite."""

    regret: float | None
    counts: list[float | None] | None


_NO_BOUND = _ReportedBound(None, None)


def _reported(bound: bounds.Bound | None) -> _ReportedBound:
    if bound is None or not math.isfinite(bound.regret):
        return _NO_BOUND
    return _ReportedBound(bound.regret, finite_or_none(bound.pulls))


def _share(holds: Bools) -> float:
    return int(np.count_nonzero(holds)) / len(holds)


def _bound_curve(settings: Settings, policy: Policy, rounds: list[int]) -> list[float] | None:
    """Return the policy's regret bound at each of these rounds, or None unless it holds at all of them."""
    if settings.listed is None or why_no_bounds(settings):
        return None
    curve = []
    for t in rounds:
        bound = _reported(bounds.guarantee(policy, settings.listed, t)).regret
        if bound is None:
            return None
        curve.append(bound)
    return curve


def _command_to_open(settings: Settings, policy: Policy) -> str | None:
    if not limits.GAME.fits(settings.arms, settings.rounds):
        return None
    if settings.needs_its_scenario and settings.scenario is None:  # it came from the API, and no option takes it
        return None
    is_builtin = isinstance(policy, BuiltinPolicy)
    if is_builtin and not settings.stakes:  # a rival ignores stakes, and would play another game
        return game_command(replace(settings, rival=policy.spec))
    if is_builtin or names_a_file(policy.spec):
        return game_command(settings, "--autopilot", policy.spec)
    return None
