"""The state of the proof's screen: the game that the dials set, its runs, and the search through them."""

from typing import Literal, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.deal import dealt_once
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options
from bandit_tui.core.policies.policy import GuaranteedPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.counts import ProofCounts
from bandit_tui.features.proof.model.defaults import DEFAULT_RUNS, check_size, most_runs, plain_game, proof_settings
from bandit_tui.features.proof.model.run import ProofRun
from bandit_tui.features.proof.model.theory import KnownMachines

Sought: TypeAlias = Literal["event", "late", "any"]


class ProofState(msgspec.Struct, frozen=True, eq=False):
    """Runs take time, so a screen plays them and hands them to `with_run` and `with_counts`."""

    settings: Settings  # as the dials stand, with the seed of the one run on show
    initial: Settings  # before any dial was turned; its seed is the first of the many runs
    wanted_runs: int
    game: Game | None  # the finished game from which the proof was opened
    machine: int  # the machine that is followed, and whose gap the dial turns
    t: int
    run: ProofRun | None = None  # may still belong to the dials' last position
    counts: ProofCounts | None = None
    sought: Sought | None = None  # the kind of run that was asked for, until it is on show
    not_found: Sought | None = None

    @classmethod
    def of(cls, settings: Settings | None = None, runs: int | None = None, game: Game | None = None) -> "ProofState":
        """Start in the last round, on the machine with the smallest gap, which is the hardest to tell from the best."""
        if settings is None:
            settings = game.settings if game else proof_settings(Options())
        settings = dealt_once(plain_game(settings))
        truth = KnownMachines.of(settings)
        closest = min(truth.bad_machines, key=lambda machine: truth.gaps[machine], default=settings.arms - 1)
        return cls(settings, settings, runs or DEFAULT_RUNS, game, closest, settings.rounds)

    @property
    def truth(self) -> KnownMachines:
        return KnownMachines.of(self.settings)

    @property
    def gap(self) -> float:
        return float(self.truth.gaps[self.machine])

    @property
    def counted_settings(self) -> Settings:
        """The settings of the first of the many runs."""
        return replace(self.settings, seed=self.initial.seed)

    @property
    def runs(self) -> int:
        return min(self.wanted_runs, most_runs(self.counted_settings))

    @property
    def refusal(self) -> str | None:
        """Why the game is beyond the proof's limits, if it is."""
        try:
            check_size(self.counted_settings, self.runs)
        except BanditError as error:
            return str(error)
        return None

    @property
    def current_run(self) -> ProofRun | None:
        return self.run if self.run and self.run.settings == self.settings else None

    @property
    def game_differs(self) -> bool:
        """Whether the finished game had stakes or an opening, which the proof leaves out."""
        return self.game is not None and self.game.settings != plain_game(self.game.settings)

    @property
    def compared_game(self) -> Game | None:
        """The finished game, while the dials still describe it and if its rival has a guarantee."""
        if self.game is None or self.game_differs or self.counted_settings != self.initial:
            return None
        return self.game if isinstance(self.game.settings.rival_policy, GuaranteedPolicy) else None

    @property
    def guaranteed_policy(self) -> GuaranteedPolicy:
        game = self.compared_game
        return game.settings.guaranteed_policy if game else self.settings.ucb

    def with_settings(self, settings: Settings) -> "ProofState":
        """Change the game, which ends any search. A view of the last round stays on the last round."""
        if settings == self.settings:
            return self
        t = settings.rounds if self.t == self.settings.rounds else min(self.t, settings.rounds)
        return replace(self, settings=settings, t=t, counts=None, sought=None, not_found=None)

    def in_round(self, t: int) -> "ProofState":
        return replace(self, t=min(max(t, 1), self.settings.rounds), not_found=None)

    def with_run(self, run: ProofRun) -> "ProofState":
        """Take in a run, unless the dials have moved on, and go to the moment that a search wanted from it."""
        if run.settings != self.settings:
            return self
        state = replace(self, run=run)
        if not (self.sought and self.counts):
            return state
        t, machine = _first_moment(run, self.sought)
        return replace(state, sought=None, t=t or self.t, machine=self.machine if machine is None else machine)

    def with_counts(self, counts: ProofCounts) -> "ProofState":
        """Take in the many runs, unless the dials have moved on, and carry on a search that waited for them."""
        if self.counts or counts.settings != self.counted_settings:
            return self
        state = replace(self, counts=counts)
        return state.searching(self.sought) if self.sought else state

    def searching(self, sought: Sought) -> "ProofState":
        """Go to the next run of the kind that is sought. Until the runs are counted, the search waits."""
        state = replace(self, sought=sought, not_found=None)
        if self.counts is None:
            return state
        seed = _next_seed(self.counts, self.settings.seed, sought)
        if seed is None:
            return replace(self, sought=None, not_found=sought)
        state = replace(state, settings=replace(self.settings, seed=seed))
        return state.with_run(self.run) if self.run else state  # the run on show may be the one sought


def _next_seed(counts: ProofCounts, after: int, sought: Sought) -> int | None:
    """Return the seed of the next run of the kind that is sought. The first such run follows the last."""
    suits = {"event": counts.has_event, "late": counts.has_late_pull, "any": np.ones(counts.runs, bool)}
    seeds = [counts.seed + run for run in np.flatnonzero(suits[sought]).tolist()]
    later = [seed for seed in seeds if seed > after]
    return next(iter(later or seeds), None)


def _first_moment(run: ProofRun, sought: Sought) -> tuple[int | None, int | None]:
    """Return the first round in which what is sought happens, and the bad machine that it concerns."""
    if sought == "late" and run.late_rounds.size:
        t = int(run.late_rounds[0])
        return t, int(run.pulled[t - 1])
    if sought == "event" and run.event_rounds.size:
        t = int(run.event_rounds[0])
        too_good = np.flatnonzero(run.events.too_good[t - 1]).tolist()
        return t, next(iter(too_good), None)
    return None, None
