"""What every policy has: parameters, an index for each machine, and a reason for its next pull."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import ClassVar

import msgspec
import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.text import Names

AS_LOSS = "-loss"
AS_REWARD = "-reward"
_MANY_RUNS = 200
_MOST_ARMS_IN_A_BYTE = 255


class Parameter(msgspec.Struct, frozen=True):
    name: str
    symbol: str
    check: Callable[[str, float], None]  # one of those in `limits`
    default: Callable[[Rules], float]
    other_names: tuple[str, ...] = ()  # that people may type, besides its name and its symbol
    is_a_loss: bool = False  # then NAME-loss sets it too, and NAME-reward sets it as a reward

    @property
    def keys(self) -> tuple[str, ...]:
        """The names under which a spec can set this parameter."""
        if self.is_a_loss:
            return self.name, self.name + AS_LOSS, self.name + AS_REWARD
        return (self.name,)


def spellings_of(parameters: Sequence[Parameter]) -> Names:
    """Return each key of these parameters, with the other names that people may type for it."""
    names: dict[str, tuple[str, ...]] = {key: () for parameter in parameters for key in parameter.keys}
    return names | {parameter.name: (parameter.symbol, *parameter.other_names) for parameter in parameters}


ALPHA = Parameter("alpha", "α", limits.check_positive, lambda rules: rules.alpha)
SIGMA = Parameter("sigma", "σ", limits.check_positive, lambda rules: rules.sigma)


class IndexKind(Enum):
    BEST_CASE = auto()  # the optimistic end of a confidence interval
    ESTIMATE = auto()
    DRAW = auto()  # a random guess at the mean
    LOTTERY = auto()
    COUNT = auto()

    @property
    def is_a_loss(self) -> bool:
        """Whether such an index can be compared with a mean."""
        return self not in (IndexKind.LOTTERY, IndexKind.COUNT)


class Reason(msgspec.Struct, frozen=True):
    """Why a policy makes its next pull, in words for losses and rewards alike. A best case needs no wordings."""

    kind: IndexKind
    wordings: tuple[str, ...] = ()  # "I" sentences with {machine}, {best} and {value}; the longest first
    bonus: str | None = None  # the formula of what a best case takes off the mean, with {count} for the pulls


class Policy:
    """A rule for choosing machines, with its parameters filled in."""

    __slots__ = ()

    spec: str  # "ucb:alpha=0.5", as the command line takes it
    title: str  # "UCB", as the screen calls it

    def formula(self, seen: Observed) -> Floats:
        """Return the index of each machine in each run."""
        raise NotImplementedError

    def index(self, seen: Observed) -> Floats:
        # Formulas divide by the count of a machine that has not been pulled, then overwrite the result.
        with np.errstate(all="ignore"):
            return self.formula(seen)

    def pick(self, seen: Observed, index: Floats) -> Ints:
        """Return the machine to pull in each run, given the indices."""
        return lowest(index)

    def choose(self, seen: Observed) -> Ints:
        return self.pick(seen, self.index(seen))

    def open_parameters(self) -> Names:
        """Return the parameters that the spec leaves at their defaults, each with its other spellings."""
        raise NotImplementedError

    def read_from_the_game(self, rules: Rules) -> set[str]:
        """Return those of the game's `alpha` and `sigma` that may make a difference to the policy."""
        return {ALPHA.name, SIGMA.name} & set(self.open_parameters())


class BuiltinPolicy(Policy, msgspec.Struct, frozen=True):
    """A policy that comes with the package. A subclass has a field for each of its `parameters`."""

    name: ClassVar[str]
    other_names: ClassVar[tuple[str, ...]] = ()  # that people may type, besides its name and its title
    full_name: ClassVar[str | None] = None  # what its title is short for
    long_title: ClassVar[str | None] = None  # for a legend, where that has room for a plainer one
    textbook_variants: ClassVar[dict[str, str]] = {}  # the parameters of each, by its name
    summary: ClassVar[str]  # follows "it"
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    follows_a_schedule: ClassVar[bool] = False  # of single pulls from round 1, which stakes or an opening would upset
    plans_ahead: ClassVar[bool] = False  # slow in a new position, but remembers what it has worked out
    has_a_plain_bonus: ClassVar[bool] = False  # one that is a factor of the round times a factor of the pulls
    # What marking needs to know, to tell whether someone else's code plays this policy:
    has_a_bonus: ClassVar[bool] = False  # its index is the average less a bonus
    takes_log_of_time: ClassVar[bool] = False  # so ln t and ln(t − 1) are both right
    index_precision: ClassVar[float] = 0.0  # how far off an index may be that is found by a numerical search
    has_known_slips: ClassVar[bool] = True  # so that wrong play can be compared with them
    draws_its_index: ClassVar[bool] = False  # from its belief about each machine's mean
    first_pulls_are_optional: ClassVar[bool] = False  # textbooks give it with and without trying each machine first

    spec: str

    @classmethod
    def unsuited(cls, rules: Rules) -> str | None:
        """Return why the policy cannot play under these rules, or None if it can."""
        return None

    def reason(self, seen: Observed) -> Reason:
        """Explain the policy's next pull in one game."""
        raise NotImplementedError

    @property
    def random_share(self) -> float:
        """The probability that a pull goes to a machine picked uniformly at random."""
        return 0.0

    @property
    def scheduled_pulls(self) -> float:
        """The pulls that a schedule gives every machine before their results count."""
        return 0.0

    def steady_index(self, seen: Observed) -> Floats:
        """Return the indices that someone else's code may go by, in a round in which it does not pull at random."""
        return self.index(seen)

    def open_parameters(self) -> Names:
        given = re.findall(r"[:,]([^=]+)=", self.spec)
        return spellings_of([each for each in self.parameters if set(given).isdisjoint(each.keys)])

    @property
    def parameter_values(self) -> dict[Parameter, float]:
        return {parameter: getattr(self, parameter.name) for parameter in self.parameters}

    @property
    def identity(self) -> tuple[str | float, ...]:
        """The name and the parameters' values, which `ucb` and `ucb:alpha=2.5` share if they are one policy."""
        return self.name, *self.parameter_values.values()


class GuaranteedPolicy(BuiltinPolicy, frozen=True):
    """A policy with a proven bound on its pulls of a bad machine, provided that its σ is valid."""

    statement: ClassVar[str]  # the bound, with {count} for the symbol of the pulls
    condition: ClassVar[str]

    sigma: float

    def failed_condition(self, rounds: int) -> str | None:
        """Return how the policy's parameters break `condition`, or None if they meet it."""
        raise NotImplementedError

    def most_pulls(self, difficulty: Floats) -> Floats:
        """Return the bound on E[n_i(T)], given the difficulty σ²·ln T / Δ_i²."""
        raise NotImplementedError


def is_a_large_batch(seen: Observed) -> bool:
    """Tell whether many runs are in one round, with every machine tried. A shortcut to their pulls then pays."""
    return len(seen._streams) >= _MANY_RUNS and isinstance(seen.t, int) and seen.counts.min() > 0


def untried_first(seen: Observed, index: Floats) -> Floats:
    """Return the indices, with −∞ for each machine that has not been pulled."""
    if seen.counts.min() > 0:
        return index
    return np.where(seen.counts == 0, -np.inf, index)


def lowest(index: Floats) -> Ints:
    """Return the machine with the lowest index in each row. Ties go to the lowest-numbered one."""
    runs, arms = index.shape
    if runs < _MANY_RUNS or arms > _MOST_ARMS_IN_A_BYTE:
        return np.asarray(index.argmin(axis=1))
    # argmin pays for every short row; whole-column operations are several times faster.
    countdown = np.arange(arms, 0, -1, dtype=np.uint8)
    is_lowest = index == index.min(axis=1, keepdims=True)
    first_lowest = (is_lowest.view(np.uint8) * countdown).max(axis=1)
    return np.asarray(arms - first_lowest, np.int64)
