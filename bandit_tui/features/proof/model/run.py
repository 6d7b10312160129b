"""One run of UCB, round by round, as the proof sees it."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.deal import deal_losses, deal_machines, dealt_once
from bandit_tui.core.observed import Tally
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.rollout import rollout_stretches
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.theory import Events, KnownMachines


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
