"""The ε-greedy policy, and the coin that decides when it pulls at random."""

import numpy as np

from bandit_tui.core import limits
from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy, IndexKind, Parameter, Reason, untried_first


class EpsilonGreedy(BuiltinPolicy, frozen=True):
    """Pulls at random with probability ε, and otherwise takes the average m̂ as each machine's index."""

    name = "epsilon-greedy"
    title = "ε-greedy"
    other_names = ("eps-greedy", "e-greedy")
    summary = "takes the best average, but now and then pulls at random"
    parameters = (Parameter("epsilon", "ε", limits.check_probability, lambda rules: 0.1, other_names=("eps",)),)

    epsilon: float

    def formula(self, seen: Observed) -> Floats:
        return np.where(pulls_at_random(seen, self.epsilon), seen.uniform(), untried_first(seen, seen.means))

    def reason(self, seen: Observed) -> Reason:
        return epsilon_reason(seen, self.epsilon, rating="average")


def pulls_at_random(seen: Observed, epsilon: float) -> Bools:
    """Tell for each run, as a column, whether the coin says to pull at random. The first machine's draw is the coin."""
    return seen.uniform(1)[:, :1] < epsilon


def epsilon_reason(seen: Observed, epsilon: float, rating: str) -> Reason:
    if pulls_at_random(seen, epsilon).item():
        return Reason(IndexKind.LOTTERY, ("This round I pull at random: machine {machine}.",))
    choice = "machine {machine} has my {best} " + rating
    return Reason(IndexKind.ESTIMATE, (f"This round I am greedy: {choice}.", f"{choice.capitalize()}."))
