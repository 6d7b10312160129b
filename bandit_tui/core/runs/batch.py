"""The simulator's inner loop: one policy plays a batch of seeds side by side."""

import itertools
import math
from collections.abc import Callable, Generator, Iterable, Sequence

import msgspec
import numpy as np

from bandit_tui.core import regret
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.policies.policy import BuiltinPolicy, Policy
from bandit_tui.core.progress import Progress
from bandit_tui.core.runs.own_policies import BatchCheck, ignore_pulls, play_checked
from bandit_tui.core.runs.results import RUNS_PER_GROUP, BatchCurves
from bandit_tui.core.runs.side_by_side import Round, Runs
from bandit_tui.core.settings import Settings
from bandit_tui.core.user_code.user_policy import UserPolicy

_CELLS_PER_BATCH = 48_000  # runs × machines that stay in the processor's cache
_PULLS_KEPT_PER_BATCH = 100_000  # of games that are played one at a time
_ROUNDS_PER_REPORT = 16
_WORK_PER_PULL = 10  # drawing and counting a loss takes as long as the index of this many machines


class Batch(msgspec.Struct, frozen=True):
    settings: Settings
    policy: Policy
    seeds: range
    rounds: int  # may stop short of the horizon
    checkpoints: tuple[int, ...] = ()  # the rounds after which the curve gets a point
    one_at_a_time: bool = False  # for someone's own policy
    checked_games: int = 1  # of an array function, which are played again alone


class BatchResult(msgspec.Struct, frozen=True, eq=False):
    total_loss: Floats  # per run
    regret: Floats
    pseudo_regret: Floats
    counts: Floats  # summed over the runs, in the listed order
    counts_by_rank: Floats  # the same, from the best machine to the worst
    curves: BatchCurves


def play_batch(batch: Batch, count_pulls: Callable[[int], None]) -> BatchResult:
    """Play a batch. Every few rounds, `count_pulls` is told how many pulls were made since its last call."""
    policy = batch.policy
    seeds = np.arange(batch.seeds.start, batch.seeds.stop, dtype=np.int64)
    runs = Runs(batch.settings, seeds)
    if isinstance(policy, BuiltinPolicy):
        return _result(batch, runs, runs.play_quickly(policy, batch.rounds, batch.checkpoints), count_pulls)
    assert isinstance(policy, UserPolicy)
    if batch.one_at_a_time:
        pulls = play_checked(policy, batch.settings, batch.seeds, batch.rounds, count_pulls)
        first_t = batch.settings.rules.opening_pulls + 1
        again = runs.play(lambda seen: pulls[:, seen.t - first_t].astype(np.int64), batch.rounds)
        return _result(batch, runs, again, ignore_pulls)
    check = BatchCheck(policy, seeds, batch.settings.arms)
    with check.playing() as choose:
        result = _result(batch, runs, runs.play(choose, batch.rounds), count_pulls)
    check.confirm(batch.settings, batch.rounds, batch.checked_games)
    return result


def _result(batch: Batch, runs: Runs, rounds: Iterable[Round], count_pulls: Callable[[int], None]) -> BatchResult:
    """Let the runs play their rounds, and note how they stand at each checkpoint and at the end."""
    _keep_freed_memory()
    curves = BatchCurves.empty(len(batch.checkpoints), len(batch.seeds))
    checkpoint_at = {t: checkpoint for checkpoint, t in enumerate(batch.checkpoints)}
    flat_gaps = runs.gaps.ravel("F")

    reported = 0
    for t, cells, losses in rounds:
        if t in checkpoint_at:
            curves.record(checkpoint_at[t], runs.pseudo_regret(), losses, flat_gaps[cells])
        if t >= min(reported + _ROUNDS_PER_REPORT, batch.rounds):
            count_pulls(len(batch.seeds) * (t - reported))
            reported = t

    total_loss = runs.tally.total_losses()
    return BatchResult(
        total_loss=total_loss,
        regret=regret.regret(total_loss, batch.rounds, runs.machines.means.min(axis=1)),
        pseudo_regret=runs.pseudo_regret(),
        counts=_sum_over_runs(runs.tally.counts, sorted_by=runs.machines.listed_as),
        counts_by_rank=_sum_over_runs(runs.tally.counts, sorted_by=runs.machines.means),
        curves=curves,
    )


def _sum_over_runs(counts: Floats, sorted_by: Floats | Ints) -> Floats:
    order = sorted_by.argsort(axis=1, kind="stable")
    sorted_counts = np.take_along_axis(counts, order, axis=1)
    return np.asarray(sorted_counts.sum(axis=0))


def _keep_freed_memory() -> None:
    """Free a large array, after which glibc stops handing each round's small ones back to the system.

    Faulting them in again would take two thirds of Thompson's time.
    """
    np.empty(16 * 2**20, np.uint8)


def play_here(batches: Sequence[Batch], progress: Progress) -> Generator[BatchResult, None, None]:
    """Play the batches one after another, in this process."""
    total = pulls_in(batches)
    done = 0

    def count_pulls(pulls: int) -> None:
        nonlocal done
        done += pulls
        progress(done / total)

    for batch in batches:
        yield play_batch(batch, count_pulls)


def pulls_in(batches: Sequence[Batch]) -> int:
    return sum(len(batch.seeds) * batch.rounds for batch in batches)


def work_per_run(settings: Settings) -> int:
    """Estimate the work of one run, in units of one machine's index in one round."""
    return settings.moves * settings.arms + settings.rules.horizon * _WORK_PER_PULL


def most_batches(seeds: range) -> int:
    """Return how many batches the seeds can be split into, which is one for each group of runs."""
    return math.ceil(len(seeds) / RUNS_PER_GROUP)


def split_seeds(seeds: range, arms: int, workers: int = 1, rounds_kept: int = 1) -> list[range]:
    """Split the seeds into batches of whole groups and nearly equal size, as many for each worker.

    `rounds_kept` is the pulls that a batch holds for each run: all of them, if it plays one game at a time.
    """
    groups = most_batches(seeds)
    runs_that_fit = min(_CELLS_PER_BATCH // arms, _PULLS_KEPT_PER_BATCH // rounds_kept)
    groups_that_fit = max(runs_that_fit // RUNS_PER_GROUP, 1)
    batches_per_worker = math.ceil(groups / (groups_that_fit * workers))
    batches = min(batches_per_worker * workers, groups)
    edges = [RUNS_PER_GROUP * (groups * k // batches) for k in range(batches + 1)]
    return [seeds[start:stop] for start, stop in itertools.pairwise(edges)]
