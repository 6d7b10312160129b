"""Simple ways to play a table with stakes, whose mean scores give a player's own score a meaning."""

import math
from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.observed import Tally
from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.game.engine.beliefs import chance_of_loss
from bandit_tui.game.engine.stakes import plain_averages

_SIGMA = 0.5  # of Bernoulli machines


class RuleOfThumb(msgspec.Struct, frozen=True):
    """A rule that gives each machine an index, from the records and the stakes still to play. The lowest is pulled."""

    title: str  # at most 16 characters
    summary: str
    mean_score: int  # over 500 sets, as tools/measure_dealer.py prints it
    index: Callable[[Tally, Sequence[int]], Floats]

    def choose(self, seen: Tally, stakes: Sequence[int], lots: Floats) -> int:
        """Return the machine that gets the first of `stakes`. A tie goes to the lowest of the machines' `lots`."""
        return int(np.lexsort((lots, self.index(seen, stakes)))[0])


def _no_preference(seen: Tally, stakes: Sequence[int]) -> Floats:
    return np.zeros_like(seen.counts)


def _tally(seen: Tally, stakes: Sequence[int]) -> Floats:
    wins = seen.counts - seen.sums
    return 2 * seen.sums - wins


def _believed_mean(seen: Tally, stakes: Sequence[int]) -> Floats:
    return chance_of_loss(seen.counts, seen.sums)


def _best_average(seen: Tally, stakes: Sequence[int]) -> Floats:
    return plain_averages(seen)


def _cheap_probes(seen: Tally, stakes: Sequence[int]) -> Floats:
    if 10 * stakes[0] <= sum(stakes):
        return seen.counts
    return _believed_mean(seen, stakes)


def hopeful_means(seen: Tally, deviations: float) -> Floats:
    """Return each believed mean, less so many standard deviations of the belief."""
    return np.asarray(chance_of_loss(seen.counts, seen.sums) - deviations * doubts(seen))


def doubts(seen: Tally) -> Floats:
    """Return the standard deviation of each machine's belief."""
    means = chance_of_loss(seen.counts, seen.sums)
    return np.asarray(np.sqrt(means * (1 - means) / (seen.counts + 3)))


def _index_of_ucb(seen: Tally, stakes: Sequence[int]) -> Floats:
    bonus = ucb_bonus(_SIGMA, DEFAULT_ALPHA, int(seen.counts.sum()) + 1, np.maximum(seen.counts, 1))
    return np.asarray(plain_averages(seen) - bonus)


def _fixed_optimism(seen: Tally, stakes: Sequence[int]) -> Floats:
    return hopeful_means(seen, 1)


def _optimism_until_the_last_move(seen: Tally, stakes: Sequence[int]) -> Floats:
    return hopeful_means(seen, 1.5 if len(stakes) > 1 else 0)


def timed_deviations(stakes: Sequence[int]) -> float:
    """Return how optimistic to be about the first of these stakes, by its share of the rounds left."""
    return 0.7 * math.log(sum(stakes) / stakes[0])


def _optimism_with_a_clock(seen: Tally, stakes: Sequence[int]) -> Floats:
    return hopeful_means(seen, timed_deviations(stakes))


RULES_OF_THUMB = (
    RuleOfThumb("Random", "Pick any machine, without looking at the records.", 12, _no_preference),
    RuleOfThumb(
        "UCB's rule", "Pick the machine with the best index, as UCB would, however large the stake.", 26, _index_of_ucb
    ),
    RuleOfThumb(
        "Best belief",
        "Pick the machine that is most likely to be free next time, trusting a short record less than a long one.",
        35,
        _believed_mean,
    ),
    RuleOfThumb(
        "Tally", "Add 1 for each free pull, take off 2 for each that cost, and pick the top total.", 42, _tally
    ),
    RuleOfThumb(
        "Best average",
        "Pick an untried machine if there is one, and otherwise the one with the best share of free pulls.",
        44,
        _best_average,
    ),
    RuleOfThumb(
        "Cheap probes",
        "Pick the least tried machine if the stake is at most a tenth of the rounds left, "
        "and otherwise the one that looks best.",
        54,
        _cheap_probes,
    ),
    RuleOfThumb(
        "Fixed optimism", "Give every machine the benefit of the doubt, even on the last move.", 63, _fixed_optimism
    ),
    RuleOfThumb(
        "Hope, then bank",
        "Give every machine a large benefit of the doubt, but put the last stake on the one that looks best.",
        72,
        _optimism_until_the_last_move,
    ),
    RuleOfThumb(
        "Timed optimism",
        "Give more benefit of the doubt the smaller the stake is beside the rounds left, and none on the last move.",
        84,
        _optimism_with_a_clock,
    ),
)
