"""The runs that the proof is shown on: their game, one run round by round, and counts over many."""

import msgspec
import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core import bounds, limits, regret
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.deal import deal_losses, deal_machines, deal_means, dealt_once
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.observed import Tally
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.progress import Progress, part, silent
from bandit_tui.core.regret import gaps
from bandit_tui.core.rollout import rollout_stretches
from bandit_tui.core.runs.batch import split_seeds
from bandit_tui.core.runs.runner import seeds_from
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.theory import LARGEST_THRESHOLD, Events, KnownMachines, threshold, union_bound

DEFAULT_MEANS = (0.0, 0.5)
DEFAULT_ROUNDS = 1_000
DEFAULT_RUNS = 200
DEFAULT_SEED = 0
MAX_RUNS = 100_000
MAX_WORK = 2_000_000_000  # runs × rounds × machines

_NO_SCENARIO = Options()
_CURVE_POINTS = 120
_ROUNDS_PER_REPORT = 8
# A few long runs are faster one after another. Both limits are on runs × machines.
_ROUNDS_PER_TRACE = 200
_MOST_TRACED = 150
_LARGEST_TRACE = 1_000_000  # machines × rounds, at about 60 bytes each


def proof_settings(options: Options) -> Settings:
    if options.seed is None:
        options = replace(options, seed=DEFAULT_SEED)
    return make_settings(with_defaults(options))


def with_defaults(given: Options, scenario: Options = _NO_SCENARIO) -> Options:
    """Fill in the proof's own rounds, family and means where neither `given` nor the scenario sets them."""
    _check_is_plain(given, "leave out --stakes and --opening")
    _check_is_plain(scenario, "choose a scenario without stakes, an opening or records")
    if given.rounds is None and scenario.rounds is None:
        given = replace(given, rounds=DEFAULT_ROUNDS)
    # A scenario that speaks of machines has the same ones as when it is played.
    if given.machines is not None or scenario.machines or scenario.means or scenario.arms:
        return given
    if given.family is None and scenario.family is None:
        given = replace(given, family=Gaussian.family_name())
    if given.means is None and given.arms in (None, len(DEFAULT_MEANS)):
        given = replace(given, means=_default_means(given, scenario))
    return given


def _check_is_plain(options: Options, remedy: str) -> None:
    if (options.stakes, options.opening, options.records) != (None, None, None):
        raise BanditError(
            f"the proof is for a UCB that chooses in every round and starts with nothing on record, so {remedy}"
        )


def plain_game(settings: Settings) -> Settings:
    """Return the game on the same machines without its stakes or its opening."""
    if settings.records:  # without them, the seed would deal other means
        settings = dealt_once(settings)
    return replace(settings, stakes=UNSET, opening=UNSET, records=UNSET)


def _default_means(given: Options, scenario: Options) -> tuple[float, ...] | None:
    """Return the default means in the game's language, so that `--rewards` does not change the game."""
    in_losses = make_settings(replace(given, means=DEFAULT_MEANS, rewards=False), scenario=scenario)
    rewards = scenario.rewards if given.rewards is None else given.rewards
    return replace(in_losses, rewards=bool(rewards)).spoken_means


def most_runs(settings: Settings) -> int:
    seeds_left = limits.MAX_SEED - settings.seed + 1
    return min(MAX_RUNS, MAX_WORK // (settings.rounds * settings.arms), seeds_left)


def check_size(settings: Settings, runs: int) -> None:
    limits.check_whole("runs", runs, 1, MAX_RUNS)
    seeds_from(settings.seed, runs)
    if runs > most_runs(settings):
        raise BanditError(
            f"runs × rounds × machines may be at most {MAX_WORK:,}: "
            f"this game allows {most_runs(settings):,} runs, not {runs:,}"
        )
    for gap in gaps(deal_means(settings, settings.seed)[0]).tolist():
        if gap > 0 and threshold(settings.sigma, settings.alpha, settings.rounds, gap) >= LARGEST_THRESHOLD:
            raise BanditError(f"a gap of {gap:g} is too small: its threshold would pass {LARGEST_THRESHOLD:g} pulls")


class MachineRun(msgspec.Struct, frozen=True):
    """A machine with a gap, over the whole run."""

    machine: int  # from 0
    gap: float
    threshold: int
    pulls: int
    late_pulls: int
    too_good: int  # rounds
    unexplained: int
    t_star: int  # the last round in which its pulls are at most the threshold


class ProofRun(msgspec.Struct, frozen=True, eq=False):
    """One run of UCB. Row t − 1 of each array belongs to round t."""

    settings: Settings
    truth: KnownMachines
    machines: list[MachineRun]
    pulled: Ints
    counts: Floats  # n(t − 1), with one more row for n(T)
    averages: Floats  # m̂(t − 1)
    events: Events

    @property
    def too_bad(self) -> int:
        """The number of rounds in which the best machine looked too bad."""
        return int(self.events.too_bad.sum())

    @property
    def event_rounds(self) -> Ints:
        return np.flatnonzero(self.events.too_bad | self.events.too_good.any(axis=1)) + 1

    @property
    def late_rounds(self) -> Ints:
        rows = np.arange(len(self.pulled))
        return np.flatnonzero(self.events.is_late[rows, self.pulled]) + 1

    def bad_machine(self, machine: int | None = None) -> MachineRun | None:
        """Return the record of `machine` if it has a gap, or else that of the most pulled machine with one."""
        named = [bad for bad in self.machines if bad.machine == machine]
        return max(named or self.machines, key=lambda bad: bad.pulls, default=None)


def trace_run(settings: Settings, progress: Progress = silent) -> ProofRun:
    """Play the game's own UCB on the game's seed, and record every round."""
    settings = dealt_once(settings)
    truth = KnownMachines.of(settings)
    losses = deal_losses(settings.seed, deal_machines(settings), settings.rounds)
    pulled = _pulls(settings, losses, progress)
    tally = Tally.empty(settings.arms).running(pulled, losses)
    seen = settings.observed(tally[:-1], 0)
    events = truth.events(seen)
    machines = [_machine_run(truth, machine, pulled == machine, events) for machine in truth.bad_machines]
    return ProofRun(settings, truth, machines, pulled, tally.counts, seen.means, events)


def _pulls(settings: Settings, losses: Floats, progress: Progress) -> Ints:
    stretches = []
    played = 0
    for stretch in rollout_stretches(settings.ucb, settings, losses):
        stretches.append(stretch)
        played += len(stretch)
        progress(played / settings.rounds)
    return np.concatenate(stretches)


def _machine_run(truth: KnownMachines, machine: int, is_pulled: Bools, events: Events) -> MachineRun:
    threshold = truth.thresholds[machine]
    return MachineRun(
        machine=machine,
        gap=float(truth.gaps[machine]),
        threshold=int(threshold),
        pulls=int(is_pulled.sum()),
        late_pulls=int(events.is_late[is_pulled, machine].sum()),
        too_good=int(events.too_good[:, machine].sum()),
        unexplained=int(events.unexplained[is_pulled, machine].sum()),
        t_star=int(np.count_nonzero(is_pulled.cumsum() <= threshold)),
    )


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
        self.late_pulls = np.zeros(shape)
        self.unexplained = np.zeros(shape)
        self.too_good = np.zeros(shape)
        self.too_bad = np.zeros(runs)
        self.too_bad_by_round = np.zeros(rounds)
        self.too_good_by_round = np.zeros(rounds)
        self.pull_curves = np.zeros((len(self.checkpoints), truth.settings.arms))

    def add(self, row: int, run: ProofRun) -> None:
        """Count a run that has been played alone."""
        self._count(np.full(len(run.pulled), row), np.arange(len(run.pulled)), run.pulled, run.events)
        self.pulls[row] = run.counts[-1]
        self.pull_curves += run.counts[self.checkpoints]

    def play(self, runs: range, progress: Progress) -> None:
        settings = self.truth.settings
        rows = np.arange(runs.start, runs.stop, dtype=np.int64)
        games = Runs(settings, settings.seed + rows)
        curve_row = {int(t): row for row, t in enumerate(self.checkpoints)}
        for t in range(1, settings.rounds + 1):
            seen = games.seen(t)
            pulls = settings.ucb.choose(seen)
            self._count(rows, np.full(len(rows), t - 1), pulls, self.truth.events(seen))
            games.pull(pulls, t)
            if t in curve_row:
                self.pull_curves[curve_row[t]] += games.tally.counts.sum(axis=0)
            if t % _ROUNDS_PER_REPORT == 0:
                progress(t / settings.rounds)
        self.pulls[rows] = games.tally.counts

    def _count(self, runs: Ints, rounds: Ints, pulls: Ints, events: Events) -> None:
        """Count the events. For each of their rows, the other arrays give its run, its round from 0 and its pull."""
        rows = np.flatnonzero(events.too_bad)
        np.add.at(self.too_bad, runs[rows], 1.0)
        np.add.at(self.too_bad_by_round, rounds[rows], 1.0)
        machines, rows = np.nonzero(events.too_good.T)
        np.add.at(self.too_good, (runs[rows], machines), 1.0)
        np.add.at(self.too_good_by_round, rounds[rows], 1.0)
        for table, holds in ((self.late_pulls, events.is_late), (self.unexplained, events.unexplained)):
            rows = np.flatnonzero(holds[np.arange(len(pulls)), pulls])
            np.add.at(table, (runs[rows], pulls[rows]), 1.0)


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
    are_few = runs * settings.arms <= min(settings.rounds // _ROUNDS_PER_TRACE, _MOST_TRACED)
    if are_few and settings.arms * settings.rounds <= _LARGEST_TRACE:
        for row in range(runs):
            its_part = part(progress, row / runs, (row + 1) / runs)
            totals.add(row, trace_run(replace(settings, seed=settings.seed + row), its_part))
    else:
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
