"""Finds the runs, and the rounds, in which something happens."""

from typing import Literal, TypeAlias

import msgspec
import numpy as np

from bandit_tui.features.proof.model.counts import ProofCounts
from bandit_tui.features.proof.model.run import ProofRun

Sought: TypeAlias = Literal["event", "late", "any"]


class Moment(msgspec.Struct, frozen=True):
    t: int
    machine: int | None  # the bad machine that it is about, if any


def next_seed(counts: ProofCounts, after: int, sought: Sought) -> int | None:
    """Past the last such run it starts again at the first."""
    suits = {"event": counts.has_event, "late": counts.has_late_pull, "any": np.ones(counts.runs, bool)}
    seeds = [counts.seed + run for run in np.flatnonzero(suits[sought]).tolist()]
    later = [seed for seed in seeds if seed > after]
    return next(iter(later or seeds), None)


def first_moment(run: ProofRun, sought: Sought) -> Moment | None:
    if sought == "late" and run.late_rounds.size:
        t = int(run.late_rounds[0])
        return Moment(t, int(run.pulled[t - 1]))
    if sought == "event" and run.event_rounds.size:
        t = int(run.event_rounds[0])
        too_good = np.flatnonzero(run.events.too_good[t - 1]).tolist()
        return Moment(t, next(iter(too_good), None))
    return None
