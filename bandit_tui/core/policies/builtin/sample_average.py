"""ε-greedy as Sutton and Barto define it, with no forced first pulls."""

import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.builtin.epsilon_greedy import epsilon_reason, pulls_at_random
from bandit_tui.core.policies.policy import BuiltinPolicy, Parameter, Reason, lowest


class SampleAverage(BuiltinPolicy, frozen=True):
    """Pulls at random with probability ε, and otherwise takes m̂ as the index, or `start` for an untried machine."""

    name = "sample-average"
    title = "Averager"
    summary = "plays ε-greedy without first trying every machine"
    parameters = (
        Parameter("epsilon", "ε", limits.check_probability, lambda rules: 0.0, other_names=("eps",)),
        Parameter("start", "start", limits.check_number, lambda rules: 0.0, is_a_loss=True),
    )

    epsilon: float
    start: float

    def formula(self, seen: Observed) -> Floats:
        estimates = np.where(seen.counts == 0, self.start, seen.means)
        return np.where(pulls_at_random(seen, self.epsilon), seen.uniform(), estimates)

    def pick(self, seen: Observed, index: Floats) -> Ints:
        """Pick the lowest index, and break ties at random as Sutton and Barto do. All machines start out tied."""
        is_lowest = index == index.min(axis=1, keepdims=True)
        return lowest(np.where(is_lowest, seen.uniform(2), np.inf))

    def reason(self, seen: Observed) -> Reason:
        return epsilon_reason(seen, self.epsilon, rating="estimate")
