"""Plays many policies on the same seeds, each in batches or one game at a time. Run r is the game with seed S + r."""

import itertools
import math
import os
import sys
from collections.abc import Generator, Sequence
from contextlib import closing

import msgspec
import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import Progress, part, silent
from bandit_tui.core.runs.batch import Batch, BatchResult, most_batches, play_here, split_seeds, work_per_run
from bandit_tui.core.runs.own_policies import BatchIsWrong, not_repeatable, try_out
from bandit_tui.core.runs.results import Simulation
from bandit_tui.core.runs.summary import PolicyRuns, join_batches, summarize_policy, summarize_simulation
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code import findings
from bandit_tui.core.user_code.findings import Tell, tell_no_one
from bandit_tui.core.user_code.user_policy import UserPolicy

_WORTH_TELLING = 10  # seconds
DEFAULT_RUNS = 1_000
_CURVE_POINTS = 200
_MOST_WORKERS_ON_WINDOWS = 61  # it cannot wait for more at once
_WORTH_WORKERS = 6e7  # in the units of `work_per_run`; about a third of a second
_COST_OF_A_GAME_ALONE = 100  # in games of a batch
_CHECKED_GAMES = 32  # at least, in a simulation of an array function
_WORKERS_FOR_A_FUNCTION = 8  # its runs are split as if for this many, whatever --jobs says


class Plan(msgspec.Struct, frozen=True):
    """A policy, and whether its games are played one at a time or in batches."""

    policy: Policy
    one_at_a_time: bool = False


class Planner(msgspec.Struct, frozen=True):
    """Chooses how each policy of a simulation is played, and tells what it finds out on the way."""

    settings: Settings
    seeds: range
    most_workers: int
    tell: Tell

    def first_plan(self, policy: Policy) -> Plan:
        if not isinstance(policy, UserPolicy) or not policy.is_class:
            return Plan(policy)
        return self.one_at_a_time(policy)

    def one_at_a_time(self, policy: Policy, why_no_batch: str | None = None) -> Plan:
        """Try the policy out and tell what is found, or refuse it if its runs would not be the games of their seeds."""
        assert isinstance(policy, UserPolicy)
        trial = try_out(policy, self.settings, self.seeds)
        if not trial.is_repeatable:
            raise not_repeatable(policy)
        if trial.about_its_seed:
            self.tell(trial.about_its_seed)
        seconds = trial.seconds_per_game * len(self.seeds) / self.most_workers
        if why_no_batch:
            self.tell(findings.not_for_batches(policy.spec, why_no_batch, seconds))
        elif seconds > _WORTH_TELLING:
            self.tell(findings.slow_class(policy.spec, seconds))
        return Plan(policy, one_at_a_time=True)


class Simulated(msgspec.Struct, frozen=True, eq=False):
    settings: Settings
    policies: Sequence[Policy]
    report: Simulation
    runs: list[PolicyRuns]  # for each policy, if they were to be kept


def run_simulation(
    settings: Settings,
    policies: Sequence[Policy],
    runs: int,
    jobs: int | None,
    progress: Progress = silent,
    tell: Tell = tell_no_one,
    keeps_runs: bool = False,
) -> Simulated:
    """Play and summarize each policy's runs, in at most `jobs` processes. `jobs` never changes the result."""
    seeds = seeds_from(settings.seed, runs)
    summaries = []
    kept = []
    first_policy_loss = None
    with closing(play_policies(settings, policies, seeds, jobs, progress, tell)) as played:
        for policy, its_runs in zip(policies, played, strict=True):
            if first_policy_loss is None:
                first_policy_loss = its_runs.total_loss
            summaries.append(summarize_policy(settings, policy, its_runs, first_policy_loss))
            if keeps_runs:
                kept.append(its_runs)
    return Simulated(settings, policies, summarize_simulation(settings, len(seeds), summaries), kept)


def play_policies(
    settings: Settings,
    policies: Sequence[Policy],
    seeds: range,
    jobs: int | None,
    progress: Progress = silent,
    tell: Tell = tell_no_one,
) -> Generator[PolicyRuns, None, None]:
    """Yield the runs of each policy in turn. A function whose batch proves wrong begins again, game by game."""
    planner = Planner(settings, seeds, min(most_workers(jobs), most_batches(seeds)), tell)
    waiting = [planner.first_plan(policy) for policy in policies]
    while waiting:
        rest_of_progress = part(progress, 1 - len(waiting) / len(policies), 1)
        try:
            with closing(_play_plans(settings, tuple(waiting), seeds, jobs, rest_of_progress)) as played:
                for its_runs in played:
                    del waiting[0]
                    yield its_runs
        except BatchIsWrong as error:
            why_no_batch = str(error)
        else:
            return
        waiting[0] = planner.one_at_a_time(waiting[0].policy, why_no_batch)


def _play_plans(
    settings: Settings, plans: Sequence[Plan], seeds: range, jobs: int | None, progress: Progress
) -> Generator[PolicyRuns, None, None]:
    games = sum(_cost_in_games(plan, len(seeds)) for plan in plans)
    workers = _count_workers(settings, games, jobs)
    checkpoints = _checkpoints(settings.rounds)
    batches = [_batches(settings, plan, seeds, workers, checkpoints) for plan in plans]
    with closing(_play(list(itertools.chain(*batches)), progress, workers)) as results:
        for its_batches in batches:
            its_results = itertools.islice(results, len(its_batches))
            yield join_batches(its_results, len(seeds), settings.arms, checkpoints)


def _cost_in_games(plan: Plan, runs: int) -> int:
    if plan.one_at_a_time:
        return runs * _COST_OF_A_GAME_ALONE
    if isinstance(plan.policy, UserPolicy):
        return 2 * runs + min(runs, _CHECKED_GAMES) * _COST_OF_A_GAME_ALONE
    return runs


def _batches(settings: Settings, plan: Plan, seeds: range, workers: int, checkpoints: tuple[int, ...]) -> list[Batch]:
    rounds_kept = 1
    if plan.one_at_a_time:
        rounds_kept = settings.rounds
    elif isinstance(plan.policy, UserPolicy):
        # A function may answer differently in another batch, and its verdict must not depend on --jobs.
        workers = _WORKERS_FOR_A_FUNCTION
    batches = []
    for its_seeds in split_seeds(seeds, settings.arms, workers, rounds_kept):
        checked = math.ceil(min(_CHECKED_GAMES, len(seeds)) * len(its_seeds) / len(seeds))
        batches.append(
            Batch(settings, plan.policy, its_seeds, settings.rounds, checkpoints, plan.one_at_a_time, checked)
        )
    return batches


def seeds_from(first: int, runs: int) -> range:
    limits.check_whole("runs", runs, 1, limits.MAX_RUNS)
    seeds = range(first, first + int(runs))  # one of NumPy's integers could overflow
    if seeds[-1] > limits.MAX_SEED:
        raise BanditError(f"{runs:,} runs from this seed would pass the last seed, {limits.MAX_SEED}; lower the seed")
    return seeds


def _count_workers(settings: Settings, games: int, jobs: int | None) -> int:
    most = most_workers(jobs)
    if games * work_per_run(settings) <= _WORTH_WORKERS:
        return 1
    return most


def most_workers(jobs: int | None) -> int:
    if jobs is None:
        jobs = limits.MAX_JOBS
    limits.check_whole("jobs", jobs, 1, limits.MAX_JOBS)
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_WORKERS_ON_WINDOWS)
    return min(int(jobs), available_cores())


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _checkpoints(rounds: int) -> tuple[int, ...]:
    """Choose the rounds of a curve's points, so that it is smooth on a linear and on a logarithmic axis."""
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
    from bandit_tui.core.runs.workers import play_in_workers

    return play_in_workers(batches, progress, workers)
