"""The recipe for a game, with every default filled in. Dealing it gives the machines."""

import shlex
from functools import cached_property

import msgspec
import numpy as np

from bandit_tui.core import draws, limits
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines import (
    DEFAULT_NOISE,
    Family,
    LossKind,
    Machine,
    flip_means,
    loss_kind,
    make_machine,
    reward_offset,
)
from bandit_tui.core.observed import Observed, Rules, empirical_means
from bandit_tui.core.policies.catalog import builtin_policy
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.typed import as_typed

DEFAULT_ARMS = 5
DEFAULT_ROUNDS = 100
DEFAULT_ALPHA = 2.5


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """The machines are a scenario's own `machines`, or a `family` with listed or dealt `means`."""

    seed: int
    arms: int
    rounds: int
    family: Family | None
    means: tuple[float, ...] | None = None  # always of losses
    shuffle: bool = False
    noise: float | None = None
    sigma: float
    alpha: float
    rival: str
    rewards: bool = False
    scenario: str | None = None  # where `machines` came from; only ever printed
    machines: tuple[Machine, ...] | None = None

    def check(self, size: limits.Size) -> None:
        size.check(self.arms, self.rounds)
        limits.check_whole("the seed", self.seed, 0, limits.MAX_SEED)
        if self.noise is not None:
            limits.check_positive("noise", self.noise)
        limits.check_positive("sigma", self.sigma)
        limits.check_positive("alpha", self.alpha)
        if (self.family is None) == (self.machines is None):
            raise BanditError("give either a family or a list of machines")
        if self.listed is not None and len(self.listed) != self.arms:
            raise BanditError(f"arms is {self.arms}, but {len(self.listed)} machines are listed")
        self.policy(self.rival)

    def machine(self, mean: float) -> Machine:
        """A machine of this game's family."""
        assert self.family is not None
        return make_machine(self.family, mean, self.noise)

    @cached_property
    def listed(self) -> tuple[Machine, ...] | None:
        """The machines before any shuffle, or None if their means are dealt from the seed."""
        if self.machines is not None or self.means is None:
            return self.machines
        return tuple(map(self.machine, self.means))

    @property
    def _possible(self) -> tuple[Machine, ...]:
        """Machines that span what any seed can deal, so what follows from them gives nothing away."""
        return self.listed or (self.machine(0.0), self.machine(1.0))

    @property
    def kind(self) -> LossKind:
        return loss_kind(self._possible)

    @property
    def valid_sigma(self) -> float:
        """The largest sub-Gaussian σ among the machines."""
        return max(machine.sigma for machine in self._possible)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.rounds, self.sigma, self.alpha, self.kind)

    def policy(self, spec: str) -> Policy:
        return builtin_policy(spec, self.rules)

    @cached_property
    def _policy_streams(self) -> Bits:
        return draws.streams(self.seed, draws.Purpose.POLICY, self.arms)

    def observed(self, counts: Floats, sums: Floats, played: int) -> Observed:
        """What a player of this game knows: a row after `played` rounds, and a row for each round on."""
        counts, sums = np.atleast_2d(counts, sums)
        t: int | Ints = played + 1 if len(counts) == 1 else played + 1 + np.arange(len(counts))[:, None]
        return Observed(counts, sums, empirical_means(counts, sums), t, self.rules, self._policy_streams)

    @property
    def reward_offset(self) -> float | None:
        """A reward is this minus the loss; None in a game that speaks of losses."""
        return reward_offset(self.kind) if self.rewards else None

    @property
    def typed_means(self) -> tuple[float, ...] | None:
        """The means as `--means` takes them."""
        return flip_means(self.means, self.kind) if self.means and self.rewards else self.means

    def command_line(self, *extra: str) -> str:
        """The shortest command that deals this same game. It never spells out dealt means."""
        words = ["bandit-tui", "--seed", str(self.seed)]
        if self.machines is None:
            words += self._machine_options() + self._other_options(all_of_them=False)
        else:  # the scenario may set anything, so nothing can be left to its default
            words += ["--scenario", self.scenario or "FILE", *self._other_options(all_of_them=True)]
        return shlex.join([*words, *extra])

    def _machine_options(self) -> list[str]:
        words = [] if self.family == "bernoulli" else ["--family", str(self.family)]
        if self.typed_means is not None:
            words += ["--means", ",".join(map(as_typed, self.typed_means))]
        elif self.arms != DEFAULT_ARMS:
            words += ["--arms", str(self.arms)]
        if self.family is not None and self.noise is not None:
            usual = self.noise == DEFAULT_NOISE.get(self.family) == self.sigma
            words += [] if usual else ["--noise", as_typed(self.noise)]
        return words

    def _other_options(self, all_of_them: bool) -> list[str]:
        words = []
        for option, value, default in (
            ("--rounds", str(self.rounds), str(DEFAULT_ROUNDS)),
            ("--sigma", as_typed(self.sigma), as_typed(self.valid_sigma)),
            ("--alpha", as_typed(self.alpha), as_typed(DEFAULT_ALPHA)),
            ("--rival", self.rival, "ucb"),
        ):
            if all_of_them or value != default:
                words += [option, value]
        for flag, is_on in (("shuffle", self.shuffle), ("rewards", self.rewards)):
            if is_on or all_of_them:
                words.append(f"--{flag}" if is_on else f"--no-{flag}")
        return words
