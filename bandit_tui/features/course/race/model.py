"""Greedy against UCB, in many long games. Both play the same games, so each game has a winner."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import limits, regret
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.policies.builtin.greedy import Greedy
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import Progress, part, silent
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.defaults import plain_game

RUNS = 100
ROUNDS = 5_000

_STEPS = 250  # between the checkpoints


class RaceRecord(msgspec.Struct, frozen=True, eq=False):
    """One policy's results, as tables of shape (checkpoints, runs)."""

    total_loss: Floats
    pseudo_regret: Floats
    best_pulls: Floats

    @property
    def mean_curve(self) -> Floats:
        return np.asarray(self.pseudo_regret.mean(axis=1))

    def stuck(self, row: int) -> Bools:
        """Tell for each run whether it pulled no best machine in the later half of the rounds up to `row`."""
        if row == 0:
            return np.zeros(self.best_pulls.shape[1], bool)
        return np.asarray(self.best_pulls[row] == self.best_pulls[row // 2])


class Race(msgspec.Struct, frozen=True, eq=False):
    seed: int  # of the first game
    checkpoints: Ints  # rounds, from 0 to the last
    greedy: RaceRecord
    ucb: RaceRecord

    @property
    def runs(self) -> int:
        return int(self.greedy.total_loss.shape[1])

    @property
    def rounds(self) -> int:
        return int(self.checkpoints[-1])

    def row_at(self, t: int) -> int:
        """Return the row of the last checkpoint that round t has reached."""
        return int(self.checkpoints.searchsorted(t, side="right")) - 1

    def leaders(self, row: int) -> Floats:
        """Return for each game −1 where greedy has lost less so far, 1 where UCB has, and 0 for a tie."""
        return regret.compare(self.greedy.total_loss[row], self.ucb.total_loss[row])

    @property
    def greedy_ahead(self) -> int:
        """The number of games that greedy has won after the last round."""
        return int(np.count_nonzero(self.leaders(-1) < 0))

    @property
    def ucb_ahead(self) -> int:
        return int(np.count_nonzero(self.leaders(-1) > 0))

    @property
    def greedy_mean(self) -> float:
        return float(self.greedy.mean_curve[-1])

    @property
    def ucb_mean(self) -> float:
        return float(self.ucb.mean_curve[-1])

    @property
    def greedy_stuck(self) -> int:
        return int(np.count_nonzero(self._stuck_at_the_end))

    @property
    def stuck_runs_decide(self) -> bool:
        """Whether greedy is worse on average, and would not be without the games in which it is stuck."""
        excess = self.greedy.pseudo_regret[-1] - self.ucb.pseudo_regret[-1]
        return bool(excess[~self._stuck_at_the_end].sum() <= 0 < excess.sum())

    @property
    def crossing(self) -> int | None:
        """The checkpoint after which UCB's average stays the better one, if greedy's was better before."""
        leader = regret.compare(self.greedy.mean_curve, self.ucb.mean_curve)
        if leader[-1] <= 0 or not (leader < 0).any():
            return None
        last_without_lead = np.flatnonzero(leader <= 0)[-1]
        return int(self.checkpoints[last_without_lead + 1])

    @property
    def _stuck_at_the_end(self) -> Bools:
        return self.greedy.stuck(self.row_at(self.rounds))


def run_race(settings: Settings, runs: int = RUNS, rounds: int = ROUNDS, progress: Progress = silent) -> Race:
    """Play both policies on the games with seeds S, S + 1 and so on, without stakes or an opening.

    UCB has the α and σ of `settings`.
    """
    settings = replace(plain_game(settings), rounds=rounds)
    seeds = _seed_after(settings.seed, np.arange(runs, dtype=np.int64))
    checkpoints = np.unique(np.linspace(0, rounds, _STEPS + 1).round().astype(np.int64))
    greedy = _play(settings, settings.policy(Greedy.name), seeds, checkpoints, part(progress, 0, 0.5))
    ucb = _play(settings, settings.ucb, seeds, checkpoints, part(progress, 0.5, 1))
    return Race(settings.seed, checkpoints, greedy, ucb)


def with_fresh_runs(settings: Settings) -> Settings:
    """Return the settings of a race that shares no game with the race of `settings`."""
    return replace(plain_game(settings), seed=int(_seed_after(settings.seed, np.array(RUNS, np.int64))))


def _seed_after(seed: int, steps: Ints) -> Ints:
    return (seed + steps) % (limits.MAX_SEED + 1)


def _play(settings: Settings, policy: Policy, seeds: Ints, checkpoints: Ints, progress: Progress) -> RaceRecord:
    """Play a policy on every seed, and keep each run's curves, which the simulator does not."""
    runs = Runs(settings, seeds)
    shape = (len(checkpoints), len(seeds))
    record = RaceRecord(np.zeros(shape), np.zeros(shape), np.zeros(shape))

    for row in range(1, len(checkpoints)):
        for t in range(checkpoints[row - 1] + 1, checkpoints[row] + 1):
            runs.pull(policy.choose(runs.seen(t)), t)
        record.total_loss[row] = runs.tally.total_losses()
        record.pseudo_regret[row] = runs.pseudo_regret()
        record.best_pulls[row] = runs.tally.counts.sum(axis=1, where=runs.gaps == 0)
        progress(checkpoints[row] / settings.rounds)
    return record
