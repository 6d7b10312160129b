"""The machines and the tallies of many runs at once.

A table has shape (runs, machines) but is stored machine by machine, so that whole-array operations run
along the long axis. A round touches one cell in each run. A cell is found fastest by a single number,
its position in the flattened table.
"""

import msgspec
import numpy as np

from bandit_tui.core import draws, regret
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.deal import deal_means, deal_order
from bandit_tui.core.observed import Observed, empirical_means
from bandit_tui.core.settings import Settings


class BatchOfMachines(msgspec.Struct, frozen=True, eq=False):
    settings: Settings
    means: Floats
    listed_as: Ints  # each machine's place in the settings' list, before the shuffle
    _flat_means: Floats
    _flat_listed_as: Ints
    _flat_streams: Bits

    @classmethod
    def deal(cls, settings: Settings, seeds: Ints) -> "BatchOfMachines":
        means = deal_means(settings, seeds)
        listed_as = deal_order(settings, seeds)
        streams = draws.streams(seeds, draws.Purpose.LOSS, settings.arms)
        return cls(settings, means, listed_as, means.ravel("F"), listed_as.ravel("F"), streams.ravel("F"))

    def all_losses(self, run: int, rounds: range) -> Floats:
        """Return the losses of every machine of one run, with a row for each round."""
        runs, arms = self.means.shape
        cells = np.tile(np.arange(arms) * runs + run, len(rounds))
        t = np.repeat(np.arange(rounds.start, rounds.stop), arms)
        return self.losses(cells, t).reshape(len(rounds), arms)

    def losses(self, cells: Ints, t: int | Ints) -> Floats:
        """Draw the losses of these cells only, in round t."""
        settings = self.settings
        bits = draws.absorb(self._flat_streams[cells], t)
        if settings.machines is None:
            return settings.machine_class.losses(bits, self._flat_means[cells], settings.noise or 0.0)

        # A scenario's machines may each be of another family.
        listed_as = self._flat_listed_as[cells]
        losses = np.empty(len(cells))
        for place, machine in enumerate(settings.machines):
            pulled = listed_as == place
            losses[pulled] = machine.loss(bits[pulled])
        return losses


class BatchTally:
    """The pulls of each machine in each run, with the sum and the mean of their losses."""

    def __init__(self, runs: int, arms: int) -> None:
        self.counts = np.zeros((runs, arms), order="F")
        self.sums = np.zeros((runs, arms), order="F")
        self.means = np.zeros((runs, arms), order="F")
        # Views, so that writing to them changes the tables.
        self._flat_counts = self.counts.ravel("F")
        self._flat_sums = self.sums.ravel("F")
        self._flat_means = self.means.ravel("F")
        self._run_numbers = np.arange(runs)

    def cells(self, pulls: Ints) -> Ints:
        """Return the cell of the machine that each run pulled."""
        runs = len(pulls)
        return pulls * runs + self._run_numbers

    def add(self, cells: Ints, losses: Floats) -> None:
        counts = self._flat_counts[cells] + 1
        sums = self._flat_sums[cells] + losses
        self._flat_counts[cells] = counts
        self._flat_sums[cells] = sums
        self._flat_means[cells] = empirical_means(counts, sums)

    def total_losses(self) -> Floats:
        """Return each run's total, added up along its own row so that its rounding ignores the other runs."""
        return np.asarray(np.ascontiguousarray(self.sums).sum(axis=1))


class Runs:
    """The games of many seeds, played side by side and all in the same round."""

    def __init__(self, settings: Settings, seeds: Ints) -> None:
        self.machines = BatchOfMachines.deal(settings, seeds)
        self.gaps = np.asfortranarray(regret.gaps(self.machines.means))
        self.tally = BatchTally(len(seeds), settings.arms)
        self._rules = settings.rules
        self._policy_streams = np.asfortranarray(draws.streams(seeds, draws.Purpose.POLICY, settings.arms))

    def seen(self, t: int) -> Observed:
        return Observed(self.tally.counts, self.tally.sums, self.tally.means, t, self._rules, self._policy_streams)

    def pull(self, pulls: Ints, t: int) -> tuple[Ints, Floats]:
        """Make one pull in each run, and return the cells that were pulled and their losses."""
        cells = self.tally.cells(pulls)
        losses = self.machines.losses(cells, t)
        self.tally.add(cells, losses)
        return cells, losses

    def pseudo_regret(self) -> Floats:
        return regret.pseudo_regret(self.tally.counts, self.gaps)
