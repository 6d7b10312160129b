"""All that a policy may know."""

from functools import cached_property

import msgspec
import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Bools, Floats, Ints
from bandit_tui.core.beta import checked_beta_draws
from bandit_tui.core.machines.machine import LossKind


class Rules(msgspec.Struct, frozen=True):
    """What everyone is told before the first round."""

    horizon: int
    sigma: float
    alpha: float
    kind: LossKind
    opening_pulls: int  # on record before round 1. The horizon includes them.
    speaks_of_rewards: bool
    reward_offset: float  # a reward is this minus the loss


class Observed(msgspec.Struct, frozen=True, eq=False):
    """A policy's own pulls before round `t`. The arrays have shape (runs, machines).

    Built-in policies also accept rows that are successive rounds of one run, with `t` as a
    column; that is how a whole game is checked or graded in one call. Other policies always
    get a plain `t`.
    """

    counts: Floats
    sums: Floats
    means: Floats  # sums / counts, and 0 for a machine not yet pulled
    t: int | Ints
    _rules: Rules
    _streams: Bits

    @property
    def horizon(self) -> int:
        return self._rules.horizon

    @property
    def sigma(self) -> float:
        return self._rules.sigma

    @property
    def kind(self) -> LossKind:
        return self._rules.kind

    def uniform(self, k: int = 0) -> Floats:
        """Return this round's k-th uniform draw on [0, 1), for each run and machine."""
        return draws.unit(draws.absorb(self._round_streams(), k))

    def normal(self, k: int = 0) -> Floats:
        """Return this round's k-th draw as a standard normal, for each run and machine."""
        return draws.normal(draws.absorb(self._round_streams(), k))

    def beta(self, a: float | Floats, b: float | Floats, k: int = 0) -> Floats:
        """Return this round's k-th draw from Beta(a, b), for each run and machine."""
        zeros = np.zeros_like(self.counts)
        return checked_beta_draws(zeros + a, zeros + b, draws.absorb(self._round_streams(), k))

    def _of_runs(self, runs: Ints) -> "Observed":
        """Return what some of the runs have seen. All runs must be in one round, and have streams of their own."""
        return Observed(self.counts[runs], self.sums[runs], self.means[runs], self.t, self._rules, self._streams[runs])

    def _round_streams(self) -> Bits:
        return draws.absorb(self._streams, self.t)


def empirical_means(counts: Floats, sums: Floats) -> Floats:
    """Return sum / count, or 0 for no pulls. Updating a running mean instead would change exact ties."""
    return sums / np.maximum(counts, 1)


def paid(losses: Floats, pulls: Ints) -> Floats:
    """Return the loss of the pulled machine in each round."""
    return losses[np.arange(len(pulls)), pulls]


class Tally(msgspec.Struct, frozen=True, eq=False):
    """The pulls of each machine, and the sum of their losses. A running tally has a row for each round."""

    counts: Floats
    sums: Floats

    @classmethod
    def empty(cls, arms: int) -> "Tally":
        return cls(np.zeros(arms), np.zeros(arms))

    @classmethod
    def of(cls, pulls: Ints, costs: Floats, arms: int) -> "Tally":
        counts = np.bincount(pulls, minlength=arms)
        sums = np.bincount(pulls, costs, minlength=arms)
        return cls(counts.astype(np.float64), sums.astype(np.float64))

    def __getitem__(self, rows: int | slice | Ints | None) -> "Tally":
        return Tally(self.counts[rows], self.sums[rows])

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.sums + other.sums)

    def add(self, machine: int, loss: float) -> None:
        self.counts[machine] += 1
        self.sums[machine] += loss

    def running(self, pulls: Ints, losses: Floats) -> "Tally":
        """Return a tally with a row for now, and a row after each of `pulls`."""
        return self.running_over(pulls[:, None] == np.arange(len(self.counts)), losses)

    def running_over(self, seen: Bools, losses: Floats) -> "Tally":
        """Return a tally with a row for now, and one after each round. `seen` marks the losses that count."""
        counts = np.vstack([self.counts, seen])
        sums = np.vstack([self.sums, seen * losses])
        return Tally(counts.cumsum(axis=0), sums.cumsum(axis=0))


class Opening(msgspec.Struct, frozen=True, eq=False, dict=True):
    """The pulls that are on record before round 1. Both players know them, and they cost neither anything."""

    losses: tuple[Floats, ...]  # for each machine

    @cached_property
    def tally(self) -> Tally:
        counts = np.array([len(losses) for losses in self.losses], np.float64)
        return Tally(counts, np.array([running_total(losses)[-1] for losses in self.losses]))


def running_total(steps: Floats) -> Floats:
    """Return the totals after 0, 1, … steps, added up in the order of play."""
    return np.concatenate([[0.0], steps]).cumsum()


def observed_after(tally: Tally, played: int, opening: Opening | None, rules: Rules, streams: Bits) -> Observed:
    """Return what a player knows from its own pulls and the opening. A tally with more rows goes on, a round each."""
    if opening:
        tally = tally + opening.tally
    counts, sums = np.atleast_2d(tally.counts, tally.sums)
    t: int | Ints = rules.opening_pulls + played + 1
    if len(counts) > 1:
        t = t + np.arange(len(counts), dtype=np.int64)[:, None]
    return Observed(counts, sums, empirical_means(counts, sums), t, rules, streams)
