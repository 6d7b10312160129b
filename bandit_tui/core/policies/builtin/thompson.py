"""Thompson sampling."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.beta import beta_draws
from bandit_tui.core.observed import Observed, Rules
from bandit_tui.core.policies.policy import (
    SIGMA,
    BuiltinPolicy,
    IndexKind,
    Reason,
    is_a_large_batch,
    lowest,
    untried_first,
)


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
        return untried_first(seen, self._guesses(seen, seen.normal()))

    def choose(self, seen: Observed) -> Ints:
        """Choose by rough draws, and make the exact ones only in runs where another machine comes close."""
        if seen.kind == "bernoulli" or not is_a_large_batch(seen):
            return super().choose(seen)
        rough = self._guesses(seen, draws.rough_normal(draws.absorb(seen._round_streams(), 0)))
        pulls = lowest(rough)
        contenders = rough <= rough.min(axis=1, keepdims=True) + 2 * self.sigma * draws.ROUGH_ERROR
        close_runs = np.flatnonzero(contenders.sum(axis=1, dtype=np.uint16) > 1)  # a narrow sum is faster
        if close_runs.size:
            pulls[close_runs] = super().choose(seen._of_runs(close_runs))
        return pulls

    def read_from_the_game(self, rules: Rules) -> set[str]:
        return set() if rules.kind == "bernoulli" else super().read_from_the_game(rules)

    def _guesses(self, seen: Observed, normal: Floats) -> Floats:
        return np.asarray(seen.means + self.sigma * normal / np.sqrt(seen.counts))

    def reason(self, seen: Observed) -> Reason:
        return Reason(IndexKind.DRAW, ("Machine {machine} has my {best} random guess, {value}.",))
