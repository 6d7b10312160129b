"""The machines and the tallies of many runs at once.

A table has shape (runs, machines) but is stored machine by machine, so that whole-array operations run
along the long axis. A round touches one cell in each run. A cell is found fastest by a single number,
its position in the flattened table.
"""

import itertools
from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

import msgspec
import numpy as np
from msgspec.structs import astuple

from bandit_tui.core import draws, regret
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.deal import deal_means, deal_opening, deal_order
from bandit_tui.core.observed import Observed, Tally, empirical_means
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.rollout import Rollout, is_played_ahead
from bandit_tui.core.settings import Settings

_DRAWS_AT_ONCE = 20_000
_MOST_CELLS_FOR_GUESSING = 500  # runs × machines, beyond which one round is work enough for a call of NumPy
_SHORTEST_TRIAL = 200  # rounds
_MOST_LOSSES_HELD = 2_000_000

Round: TypeAlias = tuple[int, Ints, Floats]  # its number, the cells that were pulled, and their losses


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
        cells = np.arange(arms) * runs + run
        blocks = self._blocks_of_losses(cells, self._flat_streams[cells], rounds)
        return np.concatenate([np.empty((0, arms)), *blocks])

    def losses(self, cells: Ints, t: int) -> Floats:
        """Draw the losses of these cells only, in round t."""
        return self._losses_from(draws.absorb(self._flat_streams[cells], t), cells)

    def opening(self, seeds: Ints) -> Tally | None:
        """Return the tally that each of these machines' runs has on record before round 1, if there is an opening."""
        settings = self.settings
        if not settings.opening:
            records = deal_opening(settings)  # the same in every run
            if records is None:
                return None
            return Tally(*(np.broadcast_to(row, self.means.shape) for row in astuple(records.tally)))
        flat_streams = draws.streams(seeds, draws.Purpose.OPENING, settings.arms).ravel("F")
        flat_sums = np.zeros(len(flat_streams))
        for place, pulls in enumerate(settings.opening):
            cells = np.flatnonzero(self._flat_listed_as == place)
            flat_sums[cells] = self._sum_of_losses(cells, flat_streams[cells], pulls)
        flat_counts = np.array(settings.opening, np.float64)[self._flat_listed_as]
        return Tally(flat_counts.reshape(self.means.shape, order="F"), flat_sums.reshape(self.means.shape, order="F"))

    def _sum_of_losses(self, cells: Ints, streams: Bits, pulls: int) -> Floats:
        """Add up the first `pulls` losses of each cell's stream, and hold only a few of them at a time."""
        sums = np.zeros(len(cells))
        for losses in self._blocks_of_losses(cells, streams, range(1, pulls + 1)):
            sums = np.vstack([sums, losses]).cumsum(axis=0)[-1]  # one by one, to round as a single game does
        return sums

    def _blocks_of_losses(self, cells: Ints, streams: Bits, numbers: range) -> Iterator[Floats]:
        """Yield the losses of these numbers in each cell's stream, with a row for each number, a few rows at a time."""
        rows = max(_DRAWS_AT_ONCE // len(cells), 1)
        for first in numbers[::rows]:
            bits = draws.absorb(streams[:, None], np.arange(first, min(first + rows, numbers.stop)))
            yield self._losses_from(bits, cells[:, None]).T

    def _losses_from(self, bits: Bits, cells: Ints) -> Floats:
        """Turn random bits into a loss of each cell's machine."""
        settings = self.settings
        if settings.machines is None:
            return settings.machine_class.losses(bits, self._flat_means[cells], settings.noise or 0.0)

        # A scenario's machines may each be of another family.
        listed_as = np.broadcast_to(self._flat_listed_as[cells], bits.shape)
        losses = np.empty(bits.shape)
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
        return pulls * len(self._run_numbers) + self._run_numbers

    def add(self, cells: Ints, losses: Floats) -> None:
        counts = self._flat_counts[cells] + 1
        sums = self._flat_sums[cells] + losses
        self._flat_counts[cells] = counts
        self._flat_sums[cells] = sums
        self._flat_means[cells] = empirical_means(counts, sums)

    def add_rounds(self, cells: Ints, losses: Floats) -> None:
        """Add the pulls of many rounds, in their order. Both arrays have a row for each run."""
        np.add.at(self._flat_counts, cells.ravel(), 1.0)
        np.add.at(self._flat_sums, cells.ravel(), losses.ravel())
        self._flat_means[:] = empirical_means(self._flat_counts, self._flat_sums)

    def total_losses(self) -> Floats:
        """Return each run's total, added up along its own row so that its rounding ignores the other runs."""
        return np.asarray(np.ascontiguousarray(self.sums).sum(axis=1))


class Runs:
    """The games of many seeds, played side by side and all in the same round. `tally` leaves out the opening."""

    def __init__(self, settings: Settings, seeds: Ints) -> None:
        self.machines = BatchOfMachines.deal(settings, seeds)
        self.gaps = np.asfortranarray(regret.gaps(self.machines.means))
        self.tally = BatchTally(len(seeds), settings.arms)
        self._opening = self.machines.opening(seeds)
        self._rules = settings.rules
        self._policy_streams = np.asfortranarray(draws.streams(seeds, draws.Purpose.POLICY, settings.arms))

    def seen(self, t: int) -> Observed:
        """Return what a policy knows before round t. Its counts, sums and t include the opening."""
        tally = self.tally
        if self._opening is None:
            return Observed(tally.counts, tally.sums, tally.means, t, self._rules, self._policy_streams)
        known = Tally(tally.counts, tally.sums) + self._opening
        means = empirical_means(known.counts, known.sums)
        t += self._rules.opening_pulls
        return Observed(known.counts, known.sums, means, t, self._rules, self._policy_streams)

    def pull(self, pulls: Ints, t: int) -> Round:
        """Make one pull in each run."""
        cells = self.tally.cells(pulls)
        losses = self.machines.losses(cells, t)
        self.tally.add(cells, losses)
        return t, cells, losses

    def play(self, choose: Callable[[Observed], Ints], rounds: int) -> Iterator[Round]:
        """Play the first `rounds` rounds, with one choice for each move. Yield each round."""
        stakes = iter(self.machines.settings.stakes or ())
        move_end = 0
        for t in range(1, rounds + 1):
            if t > move_end:
                pulls = choose(self.seen(t))
                move_end += next(stakes, 1)
            yield self.pull(pulls, t)

    def play_quickly(self, policy: BuiltinPolicy, rounds: int, stops: Collection[int]) -> Iterator[Round]:
        """Play as `play` does, but guess ahead where that pays. It may then skip any round but `stops`."""
        cells = self.tally.counts.size
        if self.machines.settings.stakes or cells > _MOST_CELLS_FOR_GUESSING:
            yield from self.play(policy.choose, rounds)
            return
        cost_of_a_guess = 2 + cells / 100  # in rounds that are played one by one
        played = 0
        always_pays = pays = is_played_ahead(policy, *self.gaps.shape)
        while played < rounds:
            stretch = rounds if always_pays else 10 * played
            if not pays:  # a policy settles down in time, so try a short stretch again later
                later = min(max(2 * played, 10 * cells), rounds)
                for t in range(played + 1, later + 1):
                    yield self.pull(policy.choose(self.seen(t)), t)
                played = later
                stretch = max(played // 8, _SHORTEST_TRIAL)
            coming = range(played + 1, rounds + 1)[: min(stretch, _MOST_LOSSES_HELD // cells)]
            if coming:
                pulls, losses, guesses = self._guess(policy, coming)
                yield from self._add_up(coming, pulls, losses, stops)
                played = coming[-1]
                pays = always_pays or guesses * cost_of_a_guess <= len(coming)

    def _guess(self, policy: BuiltinPolicy, coming: range) -> tuple[Ints, Floats, int]:
        """Return each run's coming pulls and their losses, and the number of guesses that it took to find them."""
        losses = np.array([self.machines.all_losses(run, coming) for run in range(len(self.gaps))])
        own = Tally(self.tally.counts, self.tally.sums)
        rollout = Rollout(policy, self._rules, self._policy_streams, own, self._opening, coming[0] - 1, losses)
        guesses = sum(1 for _ in rollout.work_out())
        return rollout.pulls, np.take_along_axis(losses, rollout.pulls[..., None], axis=2)[..., 0], guesses

    def _add_up(self, rounds: range, pulls: Ints, losses: Floats, stops: Collection[int]) -> Iterator[Round]:
        """Add the pulls of these rounds to the tally, and pause after each of `stops` and after the last."""
        cells = self.tally.cells(pulls.T).T
        ends = sorted({rounds.index(t) + 1 for t in (*stops, rounds[-1]) if t in rounds})
        for start, end in itertools.pairwise([0, *ends]):
            self.tally.add_rounds(cells[:, start:end], losses[:, start:end])
            yield rounds[end - 1], cells[:, end - 1], losses[:, end - 1]

    def pseudo_regret(self) -> Floats:
        return regret.pseudo_regret(self.tally.counts, self.gaps)
