"""Many policies on the same seeds. Run r is the game with seed S + r."""

import itertools
import os
import sys
from collections.abc import Generator, Sequence
from contextlib import closing

import numpy as np

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.analysis.simulation.batch import Batch, BatchResult, play_here, split_seeds, work_per_run
from bandit_tui.analysis.simulation.results import Simulation
from bandit_tui.analysis.simulation.summary import join_batches, summarize_policy, summarize_simulation
from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings

DEFAULT_RUNS = 1_000
_CURVE_POINTS = 200
_MOST_WORKERS_ON_WINDOWS = 61  # it cannot wait for more at once
_WORTH_WORKERS = 6e7  # in the units of `work_per_run`; about a third of a second


def run_simulation(
    settings: Settings, policies: Sequence[Policy], runs: int, jobs: int | None, progress: Progress = silent
) -> Simulation:
    """`jobs` is the most processes to use, None for one per core. It never changes the result."""
    seeds = _seeds(settings.seed, runs)
    workers = _count_workers(settings, len(seeds) * len(policies), jobs)
    seed_ranges = split_seeds(seeds, settings.arms, workers)
    checkpoints = _checkpoints(settings.rounds)
    batches = [
        Batch(settings, policy, seed_range, settings.rounds, checkpoints)
        for policy in policies
        for seed_range in seed_ranges
    ]

    summaries = []
    first_policy_loss = None
    with closing(_play(batches, progress, workers)) as results:
        for policy in policies:
            its_results = itertools.islice(results, len(seed_ranges))
            its_runs = join_batches(its_results, settings.arms, checkpoints)
            if first_policy_loss is None:
                first_policy_loss = its_runs.total_loss
            summaries.append(summarize_policy(settings, policy, its_runs, first_policy_loss))
    return summarize_simulation(settings, len(seeds), summaries)


def _seeds(first: int, runs: int) -> range:
    limits.check_whole("runs", runs, 1, limits.MAX_RUNS)
    seeds = range(first, first + int(runs))  # one of NumPy's integers could overflow
    if seeds[-1] > limits.MAX_SEED:
        raise BanditError(f"{runs:,} runs from this seed would pass the last seed, {limits.MAX_SEED}")
    return seeds


def _count_workers(settings: Settings, games: int, jobs: int | None) -> int:
    if jobs is None:
        jobs = limits.MAX_JOBS
    limits.check_whole("jobs", jobs, 1, limits.MAX_JOBS)
    if games * work_per_run(settings.rounds, settings.arms) <= _WORTH_WORKERS:
        return 1
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_WORKERS_ON_WINDOWS)
    return min(int(jobs), available_cores())


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _checkpoints(rounds: int) -> tuple[int, ...]:
    """Spread so that the curve is smooth on a linear and on a logarithmic axis."""
    if rounds <= _CURVE_POINTS:
        return tuple(range(1, rounds + 1))
    linear = np.linspace(1, rounds, _CURVE_POINTS // 2).tolist()
    logarithmic = np.geomspace(1, rounds, _CURVE_POINTS // 2).tolist()
    return tuple(sorted({round(t) for t in linear + logarithmic}))


def _play(batches: Sequence[Batch], progress: Progress, workers: int) -> Generator[BatchResult, None, None]:
    workers = min(workers, len(batches))
    if workers <= 1:
        return play_here(batches, progress)

    # Imported late, or every start of the game would wait for multiprocessing.
    from bandit_tui.analysis.simulation.workers import play_in_workers

    return play_in_workers(batches, progress, workers)
