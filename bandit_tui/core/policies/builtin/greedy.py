"""The policies without a bonus or beliefs: they go by the averages, and explore at random, on a schedule or never."""

import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Parameter, Reason, lowest, untried_first
from bandit_tui.core.text import counted


class Greedy(BuiltinPolicy, frozen=True):
    """Tries each machine once, and from then on takes its average m̂ as its index."""

    name = "greedy"
    title = "Greedy"
    summary = "takes the best average, and so can get stuck"

    def formula(self, seen: Observed) -> Floats:
        return untried_first(seen, seen.means)

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.ESTIMATE, ("Machine {machine} has my {best} average, {value}.",))


class EpsilonGreedy(BuiltinPolicy, frozen=True):
    """Pulls at random with probability ε, and otherwise takes the average m̂ as each machine's index."""

    name = "epsilon-greedy"
    title = "ε-greedy"
    other_names = ("eps-greedy", "e-greedy")
    summary = "takes the best average, but now and then pulls at random"
    parameters = (Parameter("epsilon", "ε", limits.check_probability, lambda rules: 0.1, other_names=("eps",)),)
    first_pulls_are_optional = True

    epsilon: float

    @property
    def random_share(self) -> float:
        return self.epsilon

    def steady_index(self, seen: Observed) -> Floats:
        return untried_first(seen, seen.means)

    def formula(self, seen: Observed) -> Floats:
        return np.where(_pulls_at_random(seen, self.epsilon), seen.uniform(), self.steady_index(seen))

    def reason(self, seen: Observed) -> Reason:
        return _epsilon_reason(seen, self.epsilon, rating="average")


def _pulls_at_random(seen: Observed, epsilon: float) -> Bools:
    """Tell for each run, as a column, whether the coin says to pull at random. The first machine's draw is the coin."""
    return seen.uniform(1)[:, :1] < epsilon


def _epsilon_reason(seen: Observed, epsilon: float, rating: str) -> Reason:
    if _pulls_at_random(seen, epsilon).item():
        return Reason(IndexKind.LOTTERY, ("This round I pull at random: machine {machine}.",))
    choice = "machine {machine} has my {best} " + rating
    return Reason(IndexKind.ESTIMATE, (f"This round I am greedy: {choice}.", f"{choice.capitalize()}."))


class SampleAverage(BuiltinPolicy, frozen=True):
    """Plays Sutton and Barto's ε-greedy, in which an untried machine's index is `start`, and so forces no pull."""

    name = "sample-average"
    title = "Averager"
    long_title = "Sample average"
    summary = "plays ε-greedy without first trying every machine"
    parameters = (
        Parameter("epsilon", "ε", limits.check_probability, lambda rules: 0.0, other_names=("eps",)),
        Parameter("start", "start", limits.check_number, lambda rules: 0.0, is_a_loss=True),
    )

    epsilon: float
    start: float

    @property
    def random_share(self) -> float:
        return self.epsilon

    def steady_index(self, seen: Observed) -> Floats:
        return np.where(seen.counts == 0, self.start, seen.means)

    def formula(self, seen: Observed) -> Floats:
        return np.where(_pulls_at_random(seen, self.epsilon), seen.uniform(), self.steady_index(seen))

    def pick(self, seen: Observed, index: Floats) -> Ints:
        """Pick the lowest index, and break ties at random as Sutton and Barto do. All machines start out tied."""
        is_lowest = index == index.min(axis=1, keepdims=True)
        return lowest(np.where(is_lowest, seen.uniform(2), np.inf))

    def reason(self, seen: Observed) -> Reason:
        return _epsilon_reason(seen, self.epsilon, rating="estimate")


class ExploreThenCommit(BuiltinPolicy, frozen=True):
    """Tries each machine m times, then commits: the index is n while t ≤ mN, m̂ at t = mN + 1, and −n after."""

    name = "etc"
    follows_a_schedule = True
    title = "ETC"
    other_names = ("explore-then-commit", "explore-first")
    full_name = "Explore Then Commit"
    summary = "tries all machines equally, then keeps to the best"
    parameters = (Parameter("m", "m", limits.check_count, lambda rules: 10),)

    m: float

    @property
    def scheduled_pulls(self) -> float:
        return self.m

    def formula(self, seen: Observed) -> Floats:
        decision = self._decision_round(seen)
        committed = np.where(seen.t == decision, seen.means, -seen.counts)
        return untried_first(seen, np.where(seen.t < decision, seen.counts, committed))

    def reason(self, seen: Observed) -> Reason:
        decision = self._decision_round(seen)
        if seen.t < decision:
            return Reason(
                IndexKind.COUNT, (f"I first try each machine {counted(self.m, 'time')}. Next is machine {{machine}}.",)
            )
        if seen.t == decision:
            return Reason(IndexKind.ESTIMATE, ("I commit to machine {machine}, which has my {best} average.",))
        return Reason(IndexKind.COUNT, ("I have committed to machine {machine}.",))

    def _decision_round(self, seen: Observed) -> float:
        arms: int = seen.counts.shape[1]
        return self.m * arms + 1


class UniformPlay(BuiltinPolicy, frozen=True):
    """Takes a uniform random number as each machine's index."""

    name = "uniform"
    title = "Uniform"
    other_names = ("random",)
    summary = "pulls at random and never learns"

    @property
    def random_share(self) -> float:
        return 1.0

    def formula(self, seen: Observed) -> Floats:
        return seen.uniform()

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.LOTTERY, ("I always pull at random. This time it is machine {machine}.",))
