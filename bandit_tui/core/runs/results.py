"""What a simulation finds, in fields that are the keys of its JSON, and the sums by round behind its curves."""

import math

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints

# Sums are taken over groups of this many runs, so their rounding never depends on the batches.
RUNS_PER_GROUP = 50
_SUMS = 5  # of the pseudo-regret and its square, the round's loss and its square, and the pulls of a best machine


class Curve(msgspec.Struct, frozen=True):
    """A policy's results by round. Each list has an entry for each `t`."""

    t: list[int]
    pseudo_regret: list[float]
    standard_error: list[float] | None
    percentile_5: list[float]
    percentile_95: list[float]
    best_share: list[float]  # of the runs, those that pull a best machine in round t
    best_share_standard_error: list[float] | None
    mean_loss: list[float]  # in round t
    mean_loss_standard_error: list[float] | None
    bound: list[float] | None = None


class PolicyResult(msgspec.Struct, frozen=True):
    """A policy's means over the runs, unless a name says otherwise. A single run has no standard error."""

    policy: str
    pseudo_regret: float
    standard_error: float | None
    median: float
    percentile_95: float
    regret: float
    luck_standard_error: float | None  # of pseudo_regret − regret, whose expectation is 0
    mean_loss: float  # of a round, over the whole game
    mean_loss_standard_error: float | None
    won_share: float  # of runs, by total loss against the first policy
    tied_share: float
    counts: list[float]
    counts_by_rank: list[float]
    bound: float | None
    counts_bound: list[float | None] | None
    curve: Curve
    worst_seed: int
    worst_pseudo_regret: float
    worst_command: str | None  # None if no command can open it


class Simulation(msgspec.Struct, frozen=True):
    seed: int
    runs: int
    rounds: int
    means: list[float] | None  # None if each run is dealt its own
    lai_robbins: float | None
    lai_robbins_counts: list[float | None] | None
    policies: list[PolicyResult]


class BatchCurves(msgspec.Struct, frozen=True, eq=False):
    group_starts: Ints
    sums: Floats  # of shape (checkpoints, _SUMS, groups)
    pseudo_regrets: Floats  # of shape (checkpoints, runs)

    @classmethod
    def empty(cls, checkpoints: int, runs: int) -> "BatchCurves":
        group_starts = np.arange(0, runs, RUNS_PER_GROUP)
        sums = np.zeros((checkpoints, _SUMS, len(group_starts)))
        return cls(group_starts, sums, np.zeros((checkpoints, runs)))

    def record(self, checkpoint: int, pseudo_regret: Floats, losses: Floats, gaps: Floats) -> None:
        """Add up the runs at a checkpoint. `losses` and `gaps` are those of this round's pulls."""
        quantities = (pseudo_regret, pseudo_regret**2, losses, losses**2, gaps == 0)
        for values, sums in zip(quantities, self.sums[checkpoint], strict=True):
            np.add.reduceat(values, self.group_starts, out=sums)
        self.pseudo_regrets[checkpoint] = pseudo_regret


class _Percentile:
    """Finds an exact percentile of the runs at each checkpoint, and stores only the runs in the tail beyond it."""

    def __init__(self, percent: int, checkpoints: int, runs: int) -> None:
        position = (runs - 1) * (percent / 100)  # among the sorted runs, as in np.percentile
        self._fraction = position % 1
        self._neighbours = np.array([math.floor(position), math.ceil(position)])
        self._sign = 1
        if percent > 50:  # the highest values are the lowest of their negatives
            self._sign = -1
            self._neighbours = runs - 1 - self._neighbours
        self._needed = int(self._neighbours.max()) + 1
        room = self._needed + self._needed // 4  # the spare part makes trimming rare
        self._tails = np.empty((checkpoints, room))
        self._lengths = [0] * checkpoints
        self._limits = [math.inf] * checkpoints  # a value that is not below its limit cannot be needed

    def add(self, pseudo_regrets: Floats) -> None:
        for checkpoint, tail in enumerate(self._tails):
            values = self._sign * pseudo_regrets[checkpoint]
            values = values[values < self._limits[checkpoint]]
            start = self._lengths[checkpoint]
            if start + len(values) > len(tail):
                candidates = np.concatenate([tail[:start], values])
                values = np.partition(candidates, self._needed - 1)[: self._needed]
                self._limits[checkpoint] = values[-1]
                start = 0
            tail[start : start + len(values)] = values
            self._lengths[checkpoint] = start + len(values)

    def curve(self) -> list[float]:
        tails = zip(self._tails, self._lengths, strict=True)
        pairs = [self._sign * np.sort(tail[:length])[self._neighbours] for tail, length in tails]
        percentiles: list[float] = np.quantile(pairs, self._fraction, axis=1).tolist()
        return percentiles


class CurveTotals:
    def __init__(self, checkpoints: tuple[int, ...], runs: int) -> None:
        self._checkpoints = checkpoints
        self._runs = runs
        self._sums = np.zeros((len(checkpoints), _SUMS))
        self._percentile_5 = _Percentile(5, len(checkpoints), runs)
        self._percentile_95 = _Percentile(95, len(checkpoints), runs)

    def add(self, batch: BatchCurves) -> None:
        for group in range(len(batch.group_starts)):  # one by one, so that the rounding is the same for any batches
            self._sums += batch.sums[:, :, group]
        self._percentile_5.add(batch.pseudo_regrets)
        self._percentile_95.add(batch.pseudo_regrets)

    def curve(self) -> Curve:
        runs = self._runs
        regret, regret_squared, loss, loss_squared, best_share = self._sums.T / runs
        return Curve(
            t=list(self._checkpoints),
            pseudo_regret=regret.tolist(),
            standard_error=_standard_errors(regret, regret_squared, runs),
            percentile_5=self._percentile_5.curve(),
            percentile_95=self._percentile_95.curve(),
            best_share=best_share.tolist(),
            best_share_standard_error=_standard_errors(best_share, best_share, runs),
            mean_loss=loss.tolist(),
            mean_loss_standard_error=_standard_errors(loss, loss_squared, runs),
        )


def standard_error(values: Floats) -> float | None:
    """Return the standard error of the values' mean, or None for a single value."""
    if len(values) < 2:
        return None
    return float(values.std(ddof=1)) / math.sqrt(len(values))


def _standard_errors(means: Floats, mean_squares: Floats, runs: int) -> list[float] | None:
    if runs < 2:
        return None
    errors: list[float] = np.sqrt(np.maximum(mean_squares - means**2, 0) / (runs - 1)).tolist()
    return errors
