"""The proof's formulas, and the two ways in which an average can mislead UCB."""

import math

import msgspec
import numpy as np

from bandit_tui.core import regret
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.deal import deal_means
from bandit_tui.core.observed import Observed
from bandit_tui.core.settings import Settings

LARGEST_THRESHOLD = 1e300  # keeps the threshold of a vanishing gap finite


def threshold(sigma: float, alpha: float, rounds: int, gap: float) -> int:
    """Return u = ⌈8σ²α·ln T / Δ²⌉, the number of pulls after which twice the bonus is at most the gap."""
    if rounds == 1:
        return 0
    ratio = sigma / gap
    pulls = 8 * alpha * math.log(rounds) * ratio * ratio
    return math.ceil(min(max(pulls, 1), LARGEST_THRESHOLD))


def chance_bounds(alpha: float, arms: int, rounds: int) -> Floats:
    """Return (t−1)·t^−α for each round, which bounds the chance of either event. It is 0 in the opening pulls."""
    t = np.arange(1.0, rounds + 1)
    return np.where(t > arms, (t - 1) * t**-alpha, 0.0)


def union_bound(alpha: float, arms: int, rounds: int) -> float:
    """Return the bound on the expected number of rounds with one kind of event. It needs a valid σ."""
    return float(chance_bounds(alpha, arms, rounds).sum())


def union_limit(alpha: float) -> float | None:
    """Return 1/(α−2), which the union bound never reaches, or None for α ≤ 2, where it has no limit."""
    if alpha <= 2:
        return None
    return 1 / (alpha - 2)


class Events(msgspec.Struct, frozen=True, eq=False):
    """What holds just before a round's pull. A row is a run, or a round of one run."""

    bonus: Floats  # w_t for each machine; NaN before its first pull
    too_bad: Bools  # of the best machine
    too_good: Bools  # for each machine; never one without a gap
    is_late: Bools  # for each machine: whether a pull of it would be
    unexplained: Bools  # for each machine: whether it would be late with neither event


class KnownMachines(msgspec.Struct, frozen=True, eq=False):
    """What the proof knows of the machines, and UCB does not."""

    settings: Settings
    means: Floats
    gaps: Floats
    best: int  # the lowest-numbered of the best
    thresholds: Floats  # infinite for a machine without a gap

    @classmethod
    def of(cls, settings: Settings) -> "KnownMachines":
        means = deal_means(settings, settings.seed)[0]
        gaps = regret.gaps(means)
        thresholds = np.full(settings.arms, np.inf)
        for machine in np.flatnonzero(gaps):
            thresholds[machine] = threshold(settings.sigma, settings.alpha, settings.rounds, float(gaps[machine]))
        return cls(settings, means, gaps, int(means.argmin()), thresholds)

    @property
    def bad_machines(self) -> list[int]:
        return [int(machine) for machine in np.flatnonzero(self.gaps)]

    def events(self, seen: Observed) -> Events:
        """Return which averages mislead, and which pulls would be late. One run and many are judged alike."""
        settings = self.settings
        counts = np.where(seen.counts > 0, seen.counts, np.nan)
        bonus = ucb_bonus(settings.sigma, settings.alpha, seen.t, counts)
        counted = (seen.t > settings.arms) & (self.gaps > 0)
        has_begun = np.ravel(seen.t) > settings.arms
        best_index = seen.means[:, self.best] - bonus[:, self.best]
        too_bad = has_begun & (best_index >= self.means[self.best])
        too_good = counted & (seen.means + bonus < self.means)
        is_late = counted & (seen.counts >= self.thresholds)
        unexplained = is_late & ~too_good & ~too_bad[:, None]
        return Events(bonus, too_bad, too_good, is_late, unexplained)
