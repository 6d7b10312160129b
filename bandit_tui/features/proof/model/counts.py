"""What the proof counts, over many runs side by side."""

import msgspec
import numpy as np

from bandit_tui.core import bounds, regret
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.deal import deal_machines, dealt_once
from bandit_tui.core.observed import Observed
from bandit_tui.core.progress import Progress, part, silent
from bandit_tui.core.runs.batch import split_seeds
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.defaults import check_size
from bandit_tui.features.proof.model.theory import KnownMachines, union_bound

_CURVE_POINTS = 120
_ROUNDS_PER_REPORT = 8


class MachineCounts(msgspec.Struct, frozen=True):
    """What happened to one machine with a gap, on average over the runs."""

    machine: int  # from 1, as in all JSON
    gap: float
    threshold: int
    pulls: float
    late_pulls: float
    too_good: float  # rounds
    unexplained: float
    bound: float | None  # on its pulls, where the guarantee holds


class ProofReport(msgspec.Struct, frozen=True):
    """What `--json` prints."""

    seed: int
    runs: int
    rounds: int
    too_bad: float  # rounds in a run
    union_bound: float
    machines: list[MachineCounts]
    pseudo_regret: float
    regret_bound: float | None


class ProofCounts(ProofReport, frozen=True, eq=False):
    """The report, and what the charts and the search need besides."""

    settings: Settings
    pseudo_regrets: Floats  # for each run
    has_event: Bools
    has_late_pull: Bools
    too_bad_shares: Floats  # of the runs, for each round
    too_good_shares: Floats  # of the runs, for each round, on average over the machines with a gap
    checkpoints: Ints
    pull_curves: Floats  # mean pulls, of shape (checkpoints, machines)

    @property
    def report(self) -> ProofReport:
        return ProofReport(*(getattr(self, name) for name in ProofReport.__struct_fields__))


class _Totals:
    """Tables of (runs, machines), and sums over the runs for each round."""

    def __init__(self, truth: KnownMachines, runs: int) -> None:
        self.truth = truth
        rounds = truth.settings.rounds
        shape = (runs, truth.settings.arms)
        self.checkpoints = checkpoints(rounds)
        self.pulls = np.zeros(shape)
        self.late_pulls = np.zeros(shape, order="F")
        self.unexplained = np.zeros(shape, order="F")
        self.too_good = np.zeros(shape, order="F")
        self.too_bad = np.zeros(runs)
        self.too_bad_by_round = np.zeros(rounds)
        self.too_good_by_round = np.zeros(rounds)
        self.pull_curves = np.zeros((len(self.checkpoints), truth.settings.arms))

    def play(self, runs: range, progress: Progress) -> None:
        settings = self.truth.settings
        rows = slice(runs.start, runs.stop)
        seeds = settings.seed + np.arange(runs.start, runs.stop, dtype=np.int64)
        games = Runs(settings, seeds)
        curve_row = {int(t): row for row, t in enumerate(self.checkpoints)}
        for t in range(1, settings.rounds + 1):
            seen = games.seen(t)
            pulls = settings.ucb.choose(seen)
            self._count_round(rows, seen, pulls, t)
            games.pull(pulls, t)
            if t in curve_row:
                self.pull_curves[curve_row[t]] += games.tally.counts.sum(axis=0)
            if t % _ROUNDS_PER_REPORT == 0:
                progress(t / settings.rounds)
        self.pulls[rows] = games.tally.counts

    def _count_round(self, rows: slice, seen: Observed, pulls: Ints, t: int) -> None:
        events = self.truth.events(seen)
        self.too_bad[rows] += events.too_bad
        self.too_good[rows] += events.too_good
        self.too_bad_by_round[t - 1] += np.count_nonzero(events.too_bad)
        self.too_good_by_round[t - 1] += np.count_nonzero(events.too_good)
        if events.is_late.any():
            is_pulled = pulls[:, None] == np.arange(self.truth.settings.arms)
            self.late_pulls[rows] += is_pulled & events.is_late
            self.unexplained[rows] += is_pulled & events.unexplained


def checkpoints(rounds: int) -> Ints:
    """Return rounds from 1 to T, evenly spaced on a logarithmic axis."""
    return np.unique(np.geomspace(1, rounds, _CURVE_POINTS).round().astype(np.int64))


def guarantee(settings: Settings, rounds: int) -> bounds.Bound | None:
    """Return UCB's bound for a horizon of `rounds`, or None if its conditions fail."""
    return bounds.guarantee(settings.ucb, settings.listed or deal_machines(settings), rounds)


def count_runs(settings: Settings, runs: int, progress: Progress = silent) -> ProofCounts:
    """Play UCB `runs` times on the game's machines, and count. Run r has the losses of the game's seed + r."""
    check_size(settings, runs)
    settings = dealt_once(settings)
    truth = KnownMachines.of(settings)
    totals = _Totals(truth, runs)
    for batch in split_seeds(range(runs), settings.arms):
        totals.play(batch, part(progress, batch.start / runs, batch.stop / runs))

    bound = guarantee(settings, settings.rounds)
    machines = [_machine_counts(totals, machine, bound) for machine in truth.bad_machines]
    pseudo_regrets = regret.pseudo_regret(totals.pulls, truth.gaps)
    return ProofCounts(
        seed=settings.seed,
        runs=runs,
        rounds=settings.rounds,
        too_bad=float(totals.too_bad.mean()),
        union_bound=union_bound(settings.alpha, settings.arms, settings.rounds),
        machines=machines,
        pseudo_regret=float(pseudo_regrets.mean()),
        regret_bound=bound.regret if bound else None,
        settings=settings,
        pseudo_regrets=pseudo_regrets,
        has_event=totals.too_bad + totals.too_good.sum(axis=1) > 0,
        has_late_pull=totals.late_pulls.sum(axis=1) > 0,
        too_bad_shares=totals.too_bad_by_round / runs,
        too_good_shares=totals.too_good_by_round / (runs * max(len(machines), 1)),
        checkpoints=totals.checkpoints,
        pull_curves=totals.pull_curves / runs,
    )


def _machine_counts(totals: _Totals, machine: int, bound: bounds.Bound | None) -> MachineCounts:
    return MachineCounts(
        machine=machine + 1,
        gap=float(totals.truth.gaps[machine]),
        threshold=int(totals.truth.thresholds[machine]),
        pulls=float(totals.pulls[:, machine].mean()),
        late_pulls=float(totals.late_pulls[:, machine].mean()),
        too_good=float(totals.too_good[:, machine].mean()),
        unexplained=float(totals.unexplained[:, machine].mean()),
        bound=float(bound.pulls[machine]) if bound else None,
    )
