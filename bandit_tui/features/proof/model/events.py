"""The two ways in which an average can mislead UCB. One run and many runs are judged by the same lines."""

import msgspec
import numpy as np

from bandit_tui.core import regret
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.deal import deal_means
from bandit_tui.core.observed import Observed
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.theory import threshold


class Events(msgspec.Struct, frozen=True, eq=False):
    """Before a round's pull. A row is a run, or a round of one run."""

    bonus: Floats  # w_t for each machine; NaN before its first pull
    too_bad: Bools  # of the best machine
    too_good: Bools  # for each machine; never one without a gap
    is_late: Bools  # for each machine: whether a pull of it would be
    unexplained: Bools  # for each machine: whether it would be late with neither event


class Truth(msgspec.Struct, frozen=True, eq=False):
    """What the proof knows of the machines, and UCB does not."""

    settings: Settings
    means: Floats
    gaps: Floats
    best: int  # the lowest-numbered of the best
    thresholds: Floats  # infinite for a machine without a gap

    @classmethod
    def of(cls, settings: Settings) -> "Truth":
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
        settings = self.settings
        counts = np.where(seen.counts > 0, seen.counts, np.nan)
        bonus = width(settings.sigma, settings.alpha * np.log(seen.t), counts)
        counted = (seen.t > settings.arms) & (self.gaps > 0)
        has_begun = np.ravel(seen.t) > settings.arms
        best_case = seen.means[:, self.best] - bonus[:, self.best]
        too_bad = has_begun & (best_case >= self.means[self.best])
        too_good = counted & (seen.means + bonus < self.means)
        is_late = counted & (seen.counts >= self.thresholds)
        unexplained = is_late & ~too_good & ~too_bad[:, None]
        return Events(bonus, too_bad, too_good, is_late, unexplained)
