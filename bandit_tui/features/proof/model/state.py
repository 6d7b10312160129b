"""The state of the proof's screen, and its views and dials. A new dial is one more row of `DIALS`."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.deal import deal_machines, dealt_once, with_machines
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options
from bandit_tui.core.policies.policy import GuaranteedPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.runs import (
    DEFAULT_RUNS,
    ProofCounts,
    ProofRun,
    check_size,
    most_runs,
    plain_game,
    proof_settings,
)
from bandit_tui.features.proof.model.theory import KnownMachines
from bandit_tui.kit.dials import Dial, Stop, next_in_circle, next_stop
from bandit_tui.kit.numbers import short, subscript

Sought: TypeAlias = Literal["event", "late", "any"]
VIEWS = {"guarantee": "1 Regret bound", "run": "2 One run", "events": "3 How often", "growth": "4 Growth"}

# Where the dials stop, in rising order.
_ALPHAS = (0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 2.1, 2.5, 3.0, 4.0, 6.0, 10.0)
_SCALES = [float(f"{factor}e{power}") for power in range(-6, 7) for factor in (1, 2, 3, 5, 7)]
_ROUNDS: list[int] = [*(factor * 10**power for power in range(1, 5) for factor in (1, 2, 5)), limits.GAME.rounds]
_STRIDES = 50  # turns from the first round to the last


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


def _setting_dial(word: str, symbol: str, field: str, stops: Sequence[Stop]) -> Dial[ProofState]:
    """Return a dial that turns one field of the game's settings."""

    def turned(state: ProofState, step: int) -> ProofState:
        value = next_stop(stops, getattr(state.settings, field), step)
        return state.with_settings(replace(state.settings, **{field: value}))

    return Dial(word, lambda state: f"{symbol} {getattr(state.settings, field):,g}", turned)


def _turn_gap(state: ProofState, step: int) -> ProofState:
    gap = state.gap
    if gap == 0 and step < 0:
        return state
    shift = next_stop(_SCALES, gap or state.settings.sigma / 10, step) - gap
    if shift == 0:
        return state
    machines = list(deal_machines(state.settings))
    try:
        machines[state.machine] = machines[state.machine].flipped(lambda loss: round(loss + shift, 12))
    except BanditError:  # such as a Bernoulli mean above 1: the dial is at its end
        return state
    return state.with_settings(with_machines(state.settings, machines))


def _turn_machine(state: ProofState, step: int) -> ProofState:
    return replace(state, machine=next_in_circle(state.truth.bad_machines, state.machine, step))


def _turn_round(state: ProofState, step: int) -> ProofState:
    return state.in_round(state.t + step * max(state.settings.rounds // _STRIDES, 1))


DIALS: dict[str, Dial[ProofState]] = {
    "alpha": _setting_dial("exploration", "α", "alpha", _ALPHAS),
    "sigma": _setting_dial("assumed", "σ", "sigma", _SCALES),  # the machines' own noise stays as it is
    "machine": Dial(
        "machine",
        lambda state: f"#{state.machine + 1}",
        _turn_machine,
        applies=lambda state: len(state.truth.bad_machines) > 1,
    ),
    "gap": Dial("gap", lambda state: f"Δ{subscript(state.machine + 1)} {short(state.gap)}", _turn_gap),
    "rounds": _setting_dial("rounds", "T", "rounds", _ROUNDS),
    "round": Dial("round", lambda state: f"t {state.t:,}", _turn_round, views=("run",)),
}
