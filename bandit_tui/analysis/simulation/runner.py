"""Many policies on the same seeds, summed up. Run r is the game with seed S + r."""

import itertools
import math
from collections.abc import Iterable, Sequence
from contextlib import closing

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.analysis.simulation.batch import Batch, Played, split_seeds
from bandit_tui.analysis.simulation.workers import available_cores, play_here, play_in_workers
from bandit_tui.core import bounds, limits
from bandit_tui.core.arrays import Floats, finite_or_none
from bandit_tui.core.command import game_command
from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.catalog import names_a_file
from bandit_tui.core.policies.policy import BuiltinPolicy, Policy
from bandit_tui.core.regret import compare
from bandit_tui.core.settings import Settings

DEFAULT_RUNS = 1_000
_CURVE_POINTS = 200
_WORTH_WORKERS = 6e7  # in units of one machine in one round; about a third of a second


class Curve(msgspec.Struct, frozen=True):
    t: list[int]
    pseudo_regret: list[float]


class PolicyResult(msgspec.Struct, frozen=True):
    """Means over the runs, unless the name says otherwise. One run has no standard error."""

    policy: str
    pseudo_regret: float
    standard_error: float | None
    median: float
    percentile_95: float
    regret: float
    luck_standard_error: float | None  # of pseudo_regret − regret, whose expectation is 0
    won_share: float  # of runs, by total loss against the first policy
    tied_share: float
    counts: list[float]
    counts_by_rank: list[float]
    bound: float | None
    counts_bound: list[float | None] | None
    curve: Curve
    worst_seed: int
    worst_pseudo_regret: float
    worst_command: str | None  # None if no command can open it


class Simulation(msgspec.Struct, frozen=True):
    seed: int
    runs: int
    rounds: int
    means: list[float] | None  # None if each run is dealt its own
    lai_robbins: float | None
    lai_robbins_counts: list[float | None] | None
    policies: list[PolicyResult]


def run_simulation(
    settings: Settings, policies: Sequence[Policy], runs: int, jobs: int | None, progress: Progress = silent
) -> Simulation:
    """`jobs` is the most processes to use, None for one per core. It never changes the result."""
    limits.check_whole("runs", runs, 1, limits.MAX_RUNS)
    if settings.seed + runs - 1 > limits.MAX_SEED:
        raise BanditError(f"{runs:,} runs from this seed would pass the last seed, {limits.MAX_SEED}")
    workers = _workers(settings, runs * len(policies), jobs)
    seeds = split_seeds(range(settings.seed, settings.seed + runs), settings.arms, workers)
    points = _checkpoints(settings.rounds)
    blocks = [Batch(settings, policy, some, points) for policy in policies for some in seeds]
    workers = min(workers, len(blocks))
    results, first_losses = [], None
    with closing(play_in_workers(blocks, progress, workers) if workers > 1 else play_here(blocks, progress)) as done:
        for policy in policies:
            played = _join(itertools.islice(done, len(seeds)))
            first_losses = played.total_loss if first_losses is None else first_losses
            results.append(_summarize(settings, policy, played, first_losses))
    listed = settings.listed
    floor = bounds.lai_robbins(listed, settings.rounds) if listed else None
    means = [machine.mean for machine in listed] if listed else None
    return Simulation(settings.seed, runs, settings.rounds, means, *_bound_fields(floor), results)


def _workers(settings: Settings, games: int, jobs: int | None) -> int:
    if jobs is not None:
        limits.check_whole("jobs", jobs, 1, limits.MAX_JOBS)
    work = settings.rounds * games * (settings.arms + 10)
    return min(jobs or limits.MAX_JOBS, available_cores()) if work > _WORTH_WORKERS else 1


def _checkpoints(rounds: int) -> tuple[int, ...]:
    """Spread so that the curve is smooth on a linear and on a logarithmic axis."""
    if rounds <= _CURVE_POINTS:
        return tuple(range(1, rounds + 1))
    spaced = [space(1, rounds, _CURVE_POINTS // 2) for space in (np.linspace, np.geomspace)]
    return tuple(sorted({round(t) for t in np.concatenate(spaced).tolist()}))


def _join(blocks: Iterable[Played]) -> Played:
    """Blocks as one. Of each, only a few numbers per run are kept."""
    per_run: list[Floats] = []
    counts = by_rank = curve = np.zeros(1)
    for block in blocks:
        per_run.append(np.array([block.total_loss, block.regret, block.pseudo_regret]))
        counts, by_rank = counts + block.counts, by_rank + block.counts_by_rank
        curve = sum(block.curves, curve)  # group by group, in order
    total_loss, regret, pseudo_regret = np.hstack(per_run)
    return Played(total_loss, regret, pseudo_regret, counts, by_rank, curve[None])


def _summarize(settings: Settings, policy: Policy, played: Played, first_losses: Floats) -> PolicyResult:
    pseudo, listed = played.pseudo_regret, settings.listed
    runs, worst = len(pseudo), int(pseudo.argmax())
    against_first = compare(played.total_loss, first_losses)
    bound, counts_bound = _bound_fields(bounds.guarantee(policy, listed, settings.rounds) if listed else None)
    return PolicyResult(
        policy=policy.spec,
        pseudo_regret=float(pseudo.mean()),
        standard_error=_standard_error(pseudo),
        median=float(np.median(pseudo)),
        percentile_95=float(np.percentile(pseudo, 95)),
        regret=float(played.regret.mean()),
        luck_standard_error=_standard_error(pseudo - played.regret),
        won_share=float(np.mean(against_first < 0)),
        tied_share=float(np.mean(against_first == 0)),
        counts=(played.counts / runs).tolist(),
        counts_by_rank=(played.counts_by_rank / runs).tolist(),
        bound=bound,
        counts_bound=counts_bound,
        curve=Curve(list(_checkpoints(settings.rounds)), (played.curves[0] / runs).tolist()),
        worst_seed=settings.seed + worst,
        worst_pseudo_regret=float(pseudo[worst]),
        worst_command=_command(replace(settings, seed=settings.seed + worst), policy),
    )


def _standard_error(values: Floats) -> float | None:
    return float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else None


def _bound_fields(bound: bounds.Bound | None) -> tuple[float | None, list[float | None] | None]:
    if bound is None or not math.isfinite(bound.regret):
        return None, None
    return bound.regret, finite_or_none(bound.pulls)


def _command(settings: Settings, policy: Policy) -> str | None:
    if not limits.GAME.fits(settings.arms, settings.rounds):
        return None
    if isinstance(policy, BuiltinPolicy):
        return game_command(replace(settings, rival=policy.spec))
    return game_command(settings, "--autopilot", policy.spec) if names_a_file(policy.spec) else None
