"""The recipe for a game, with every default filled in. Dealing it gives the machines."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from bandit_tui.core import bounds, draws, limits, rewards
from bandit_tui.core.arrays import Bits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import StoredMachine, simple_family
from bandit_tui.core.machines.machine import LossKind, Machine, SimpleMachine, loss_kind
from bandit_tui.core.observed import Observed, Opening, Rules, Tally, observed_after
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.policies.catalog import builtin_policy
from bandit_tui.core.policies.policy import BuiltinPolicy, GuaranteedPolicy

DEFAULT_ARMS = 5
DEFAULT_ROUNDS = 100
DEFAULT_ALPHA = 2.5


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """A game's settings. The machines are a scenario's own `machines`, or a `family` with listed or dealt `means`."""

    seed: int
    arms: int
    rounds: int
    family: str | None
    means: tuple[float, ...] | None = None  # always of losses
    shuffle: bool = False
    noise: float | None = None
    sigma: float
    alpha: float
    rival: str
    rewards: bool = False
    scenario: str | None = None  # where `machines` came from; only ever printed
    machines: tuple[StoredMachine, ...] | None = None
    # What is UNSET stays out of a file.
    stakes: tuple[int, ...] | UnsetType = UNSET  # the rounds of each move
    opening: tuple[int, ...] | UnsetType = UNSET  # the pulls on record of each machine, before any shuffle
    records: tuple[tuple[int, int], ...] | UnsetType = (
        UNSET  # or else its wins and losses, from which its mean is dealt
    )
    unusual_offset: float | UnsetType = msgspec.field(default=UNSET, name="reward_offset")  # see `with_reward_offset`
    scenario_show: str | UnsetType = UNSET  # of a simulation only, whose commands must undo it

    def check(self, size: limits.SizeLimit) -> None:
        size.check(self.arms, self.rounds)
        limits.check_whole("the seed", self.seed, 0, limits.MAX_SEED)
        if self.noise is not None:
            limits.check_positive("noise", self.noise)
        limits.check_positive("sigma", self.sigma)
        limits.check_positive("alpha", self.alpha)
        if self.unusual_offset not in (UNSET, 0, 1):
            raise BanditError(f"reward_offset must be 0 or 1, not {self.unusual_offset}")
        if (self.family is None) == (self.machines is None):
            raise BanditError("give either a family or a list of machines")
        if self.listed is not None and len(self.listed) != self.arms:
            raise BanditError(f"arms is {self.arms}, but {len(self.listed)} machines are listed; leave arms out")
        self._check_stakes()
        self._check_opening()
        self.stored_policy(self.rival)

    def _check_stakes(self) -> None:
        if self.stakes is UNSET:
            return
        for stake in self.stakes:
            limits.check_whole("each stake", stake, 1, limits.SIMULATION.rounds)
        if sum(self.stakes) != self.rounds:
            raise BanditError(
                f"the stakes add up to {sum(self.stakes):,}, but the game has {self.rounds:,} rounds; "
                "make them agree, or leave rounds out"
            )

    def _check_opening(self) -> None:
        if self.records is not UNSET:
            if self.opening is not UNSET:
                raise BanditError("opening and records are two ways to say what is on record; give one of them")
            if self.listed is not None or self.kind != "bernoulli":
                raise BanditError("records are for Bernoulli machines whose means are dealt; for others, give opening")
            for number in chain.from_iterable(self.records):
                limits.check_whole("each number in records", number, 0, limits.MAX_OPENING)
        for name, entries in (("opening", self.opening), ("records", self.records)):
            if entries is not UNSET and len(entries) != self.arms:
                raise BanditError(f"{name} needs an entry for each of the {self.arms} machines, not {len(entries)}")
        for pulls in self.opening_counts:
            limits.check_whole("each machine's opening", pulls, 0, limits.MAX_OPENING)

    # Moves, and what is on record before them

    @cached_property
    def opening_counts(self) -> tuple[int, ...]:
        """The pulls on record of each machine, before any shuffle; empty in a game without an opening."""
        if self.records:
            return tuple(wins + losses for wins, losses in self.records)
        return self.opening or ()

    @cached_property
    def move_starts(self) -> Sequence[int]:
        """The rounds played before each move, and then the game's rounds."""
        if not self.stakes:
            return range(self.rounds + 1)
        return (0, *accumulate(self.stakes))

    @property
    def moves(self) -> int:
        """The number of moves, which without stakes is the number of rounds."""
        return len(self.stakes) if self.stakes else self.rounds

    def move_at(self, played: int) -> int:
        """Return the number, from 0, of the move that the round after `played` rounds belongs to."""
        return bisect_right(self.move_starts, played) - 1

    def rounds_of_move(self, played: int) -> range:
        """Return the rows of the move that the round after `played` rounds belongs to."""
        move = self.move_at(played)
        return range(self.move_starts[move], self.move_starts[move + 1])

    # The machines

    @property
    def needs_its_scenario(self) -> bool:
        """Whether options alone cannot describe the machines."""
        return self.machines is not None or self.records is not UNSET

    @property
    def machine_class(self) -> type[SimpleMachine]:
        """The class of the game's machines. Only a game with a `family` has one."""
        assert self.family is not None
        return simple_family(self.family)

    def machine(self, mean: float) -> Machine:
        """Return a machine of this game's family with the given mean."""
        family = self.machine_class
        return family.of(mean, self.noise or family.default_noise or 0.0)

    @cached_property
    def listed(self) -> tuple[Machine, ...] | None:
        """The machines before any shuffle, or None if their means are dealt from the seed."""
        if self.machines is not None:
            return self.machines
        if self.means is not None:
            return tuple(self.machine(mean) for mean in self.means)
        return None

    @property
    def _possible_machines(self) -> tuple[Machine, ...]:
        """Machines that span what any seed can deal, so that what follows from them reveals nothing."""
        return self.listed or (self.machine(0.0), self.machine(1.0))

    @cached_property
    def kind(self) -> LossKind:
        return loss_kind(self._possible_machines)

    @cached_property
    def valid_sigma(self) -> float:
        """The largest sub-Gaussian σ among the machines."""
        return max(machine.sigma for machine in self._possible_machines)

    @property
    def reward_offset(self) -> float | None:
        """The number from which a loss is subtracted to give a reward, or None in a game of losses."""
        if not self.rewards:
            return None
        return self.rules.reward_offset

    def with_reward_offset(self, offset: float) -> "Settings":
        """Set the offset, so that listed rewards are shown as typed even where their losses suggest another."""
        if self.reward_offset in (None, offset):
            return self
        return replace(self, unusual_offset=offset)

    def with_means_as_rewards(self) -> "Settings":
        """Return the game that results if the numbers in `means` are rewards."""
        assert self.means is not None
        offset = rewards.reward_offset(self.kind)
        in_losses = replace(self, means=rewards.flip_means(self.means, offset), unusual_offset=UNSET)
        return in_losses.with_reward_offset(offset)

    @property
    def spoken_means(self) -> tuple[float, ...] | None:
        """The listed means as `--means` takes them: as rewards in a game of rewards, and otherwise as losses."""
        if self.means and self.reward_offset is not None:
            return rewards.flip_means(self.means, self.reward_offset)
        return self.means

    # The policies

    @cached_property
    def rules(self) -> Rules:
        offset = rewards.reward_offset(self.kind) if self.unusual_offset is UNSET else self.unusual_offset
        on_record = sum(self.opening_counts)
        return Rules(self.rounds + on_record, self.sigma, self.alpha, self.kind, on_record, self.rewards, offset)

    def policy(self, spec: str) -> BuiltinPolicy:
        """Return the built-in policy that someone has typed, such as `ucb:alpha=0.5`, set up for this game."""
        return builtin_policy(spec, self.rules)

    def player_policy(self, spec: str) -> BuiltinPolicy:
        """Return a built-in policy that is to play in the player's place, where it chooses once for each move."""
        policy = self.policy(spec)
        if self.stakes and policy.follows_a_schedule:
            raise BanditError(f"{policy.name} plans every single pull, so it cannot choose moves with stakes")
        return policy

    def stored_policy(self, spec: str) -> BuiltinPolicy:
        """Return the policy that a stored game names. There a value is a loss unless it says otherwise."""
        return builtin_policy(spec, self.rules, is_stored=True)

    @cached_property
    def rival_policy(self) -> BuiltinPolicy:
        return self.stored_policy(self.rival)

    @cached_property
    def ucb(self) -> UCB:
        """The UCB policy with the game's own α and σ."""
        return UCB(spec=UCB.name, alpha=self.alpha, sigma=self.sigma)

    @property
    def ucb_title(self) -> str:
        """The name of the game's own UCB, with its parameters if the rival is UCB with other ones."""
        if isinstance(self.rival_policy, UCB) and self.rival_policy.identity != self.ucb.identity:
            return f"UCB (α = {self.alpha:g}, σ = {self.sigma:g})"
        return UCB.title

    @property
    def guaranteed_policy(self) -> GuaranteedPolicy:
        """The policy whose guarantee is shown: the rival if it has one, and otherwise UCB."""
        if isinstance(self.rival_policy, GuaranteedPolicy):
            return self.rival_policy
        return self.ucb

    @property
    def why_no_guarantee(self) -> str | None:
        if self.opening_counts:
            return None  # it is not stated for such a game, so there is no condition to fail
        return bounds.failed_conditions(self.guaranteed_policy, self.valid_sigma, self.rounds)

    @cached_property
    def policy_streams(self) -> Bits:
        return draws.streams(self.seed, draws.Purpose.POLICY, self.arms)

    def observed(self, tally: Tally, played: int, opening: Opening | None = None) -> Observed:
        """Return what a player knows after `played` rounds. A tally with more rows goes on, a round for each.

        `tally` holds the player's own pulls, and `opening` must be the game's, if it has one.
        """
        assert (opening is not None) == bool(self.opening_counts)
        return observed_after(tally, played, opening, self.rules, self.policy_streams)
