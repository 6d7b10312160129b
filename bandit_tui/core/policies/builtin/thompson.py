"""Thompson sampling."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.beta import beta_draws
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import SIGMA, BuiltinPolicy, IndexKind, Reason, untried_first


class Thompson(BuiltinPolicy, frozen=True):
    """Draws each index from Beta(1 + losses, 1 + wins) on Bernoulli machines, and otherwise from N(m̂, σ²/n)."""

    name = "thompson"
    title = "Thompson"
    other_names = ("thompson-sampling", "ts")
    summary = "guesses each mean at random, and takes the best"
    parameters = (SIGMA,)
    draws_its_index = True
    first_pulls_are_optional = True

    sigma: float

    def formula(self, seen: Observed) -> Floats:
        if seen.kind == "bernoulli":
            return beta_draws(1 + seen.sums, 1 + seen.counts - seen.sums, seen._round_streams())
        return untried_first(seen, seen.means + self.sigma * seen.normal() / np.sqrt(seen.counts))

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.DRAW, ("Machine {machine} has my {best} random guess, {value}.",))
