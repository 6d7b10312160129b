"""Names the known slip, if there is one, that accounts for the whole of a student's play."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.observed import Observed, empirical_means
from bandit_tui.core.policies.policy import BuiltinPolicy, untried_first
from bandit_tui.features.marking.model.likeness import moves
from bandit_tui.features.marking.model.likeness.bonus import fitting_factors
from bandit_tui.features.marking.model.likeness.comparison import PlayComparison
from bandit_tui.features.marking.model.likeness.positions import has_untried
from bandit_tui.game.engine.bernoulli import chance_of_loss

_TELLING_MOVES_PER_MACHINE = 10  # with fewer moves, chance could leave a machine out
_TELLING_REPEATS = 100
_WIDEST_ESTIMATE = 1.5  # the ratio of the highest factor that fits to the lowest


class Slip(Enum):
    SAME_MACHINE = auto()  # its number is the machine
    STUCK_AFTER_FIRST_PULLS = auto()  # the machine
    MACHINE_NEVER_TRIED = auto()  # the machine
    NO_FIRST_PULLS = auto()
    LOSSES_FOR_REWARDS = auto()
    WORST_INDEX = auto()
    SUMS_NOT_DIVIDED = auto()
    NO_UPDATE = auto()
    NO_COMMITMENT = auto()
    NO_BONUS = auto()
    NO_BONUS_OR_CLOCK = auto()  # a clock that stays at 1 gives ln t = 0, so play cannot tell the two apart
    STOPPED_CLOCK = auto()
    CLOCK_AHEAD = auto()
    WRONG_SIGN = auto()
    LOG_10 = auto()
    LOG_2 = auto()
    OTHER_CONSTANT = auto()  # the factor on the bonus
    NO_ROOT = auto()
    NO_DRAW = auto()
    SWAPPED_BETA = auto()
    NO_PRIOR = auto()
    ONLY_WINS_COUNTED = auto()
    ONLY_LOSSES_COUNTED = auto()
    PULLS_FOR_LOSSES = auto()
    NO_EXPLORATION = auto()
    OTHER_EPSILON = auto()  # the estimate of ε
    OTHER_START = auto()
    SAME_RANDOM_NUMBERS = auto()


class Diagnosis(msgspec.Struct, frozen=True):
    slip: Slip
    number: float = 0.0  # see `Slip`


def diagnose(comparison: PlayComparison) -> Diagnosis | None:
    """Return the first known slip that fits play which differs from the reference's, or None if none does."""
    return next(_fitting_slips(comparison), None)


def _fitting_slips(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    yield from _slips_of_choice(comparison)
    if reference.draws_its_index:
        yield from _slips_of_drawing(comparison)
    elif reference.random_share == 0:
        yield from _slips_of_the_index(comparison)
    elif reference.random_share < 1:
        yield from _slips_of_exploring(comparison)
    elif _repeats_itself(comparison):
        yield Diagnosis(Slip.SAME_RANDOM_NUMBERS)
    if reference.has_a_bonus and comparison.tries_each_first:
        yield from _slips_of_the_bonus(comparison)


def _slips_of_choice(comparison: PlayComparison) -> Iterator[Diagnosis]:
    """Yield the slips that show in the pulls alone, whatever their results."""
    arms = comparison.games[0].settings.arms
    pulls, later_pulls = np.zeros((2, arms), np.int64)
    for positions in comparison.play():
        pulls += np.bincount(positions.pulls, minlength=arms)
        later_pulls += np.bincount(positions.pulls[~has_untried(positions.seen)[:, 0]], minlength=arms)
    if pulls.sum() < _TELLING_MOVES_PER_MACHINE * arms:
        return
    if np.count_nonzero(pulls) == 1:
        yield Diagnosis(Slip.SAME_MACHINE, int(pulls.argmax()))
    if len(comparison.games) < _TELLING_MOVES_PER_MACHINE and later_pulls.any():
        return  # in a few games, one machine may simply have looked best
    if np.count_nonzero(later_pulls) == 1 and comparison.tries_each_first and not comparison.games[0].opening:
        yield Diagnosis(Slip.STUCK_AFTER_FIRST_PULLS, int(later_pulls.argmax()))
    could_be_chance = moves.is_random(comparison.reference) and _repeats_itself(comparison)
    if np.count_nonzero(pulls) == arms - 1 and not could_be_chance:
        yield Diagnosis(Slip.MACHINE_NEVER_TRIED, int(pulls.argmin()))


def _slips_of_the_index(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    if reference.has_a_bonus:
        if comparison.keeps_to(_greedy_pulls):
            yield Diagnosis(Slip.NO_BONUS_OR_CLOCK if reference.takes_log_of_time else Slip.NO_BONUS)
        if comparison.fits(lambda seen: _with_record(seen, seen.counts, 0 * seen.sums)):
            yield Diagnosis(Slip.NO_UPDATE)
    if reference.takes_log_of_time and comparison.fits(lambda seen: replace(seen, t=seen.t + 1)):
        yield Diagnosis(Slip.CLOCK_AHEAD)
    yield from _slips_of_the_average(comparison)
    if reference.follows_a_schedule:
        if comparison.keeps_to(lambda seen: moves.with_schedule(reference, seen, _greedy_pulls(seen))):
            yield Diagnosis(Slip.NO_COMMITMENT)
        return
    if comparison.keeps_to(lambda seen: moves.near_lowest(untried_first(seen, -reference.steady_index(seen)))):
        yield Diagnosis(Slip.WORST_INDEX)
    if comparison.keeps_to(lambda seen: moves.untried_or_best(seen, reference.steady_index(seen))):
        first_index = reference.steady_index(next(comparison.play()).seen)
        yield Diagnosis(Slip.NO_FIRST_PULLS if np.isinf(first_index).any() else Slip.OTHER_START)


def _slips_of_the_average(comparison: PlayComparison) -> Iterator[Diagnosis]:
    if comparison.fits(_flipped):
        yield Diagnosis(Slip.LOSSES_FOR_REWARDS)
    if comparison.fits(lambda seen: replace(seen, means=seen.sums)) or comparison.fits(_with_summed_rewards):
        yield Diagnosis(Slip.SUMS_NOT_DIVIDED)


def _slips_of_the_bonus(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    bonus = partial(_bonus, reference)
    lags = (0, 1) if reference.takes_log_of_time else (0,)
    for lag in lags:
        if factors := fitting_factors(partial(bonus, lag=lag), comparison.play()):
            yield from _slips_of_the_factor(*factors)
    if reference.takes_log_of_time:
        horizon = comparison.games[0].settings.rules.horizon
        factors = fitting_factors(lambda seen: bonus(replace(seen, t=horizon)), comparison.play())
        if factors and factors[0] > 0:
            yield Diagnosis(Slip.STOPPED_CLOCK)
    for lag in lags:
        factors = fitting_factors(partial(bonus, lag=lag, power=2), comparison.play())
        if factors and factors[0] > 0:
            yield Diagnosis(Slip.NO_ROOT)


def _bonus(reference: BuiltinPolicy, seen: Observed, lag: int = 0, power: int = 1) -> Floats:
    # Rounded, so that two machines with the same number of pulls have exactly the same bonus.
    return ((seen.means - reference.index(replace(seen, t=seen.t - lag))) ** power).round(10)


def _slips_of_the_factor(low: float, high: float) -> Iterator[Diagnosis]:
    if high < 0:
        yield Diagnosis(Slip.WRONG_SIGN)
    if low <= 0 or high > _WIDEST_ESTIMATE * low:
        return
    for slip, base in ((Slip.LOG_10, 10), (Slip.LOG_2, 2)):
        if low <= math.log(base) ** -0.5 <= high:
            yield Diagnosis(slip)
    yield Diagnosis(Slip.OTHER_CONSTANT, (low + high) / 2)


def _slips_of_drawing(comparison: PlayComparison) -> Iterator[Diagnosis]:
    has_a_beta = comparison.games[0].settings.kind == "bernoulli"
    if comparison.keeps_to(_greedy_pulls) or (has_a_beta and comparison.keeps_to(_best_posterior_means)):
        yield Diagnosis(Slip.NO_DRAW)
    if _repeats_itself(comparison):
        yield Diagnosis(Slip.SAME_RANDOM_NUMBERS)
    if comparison.fits_lottery(1, [_greedy_pulls]):
        yield Diagnosis(Slip.NO_UPDATE)
    if not has_a_beta:
        yield from _slips_of_the_average(comparison)
        return
    beliefs = (
        (Slip.SWAPPED_BETA, _flipped),
        (Slip.ONLY_WINS_COUNTED, lambda seen: _with_record(seen, seen.counts - seen.sums, 0 * seen.sums)),
        (Slip.ONLY_LOSSES_COUNTED, lambda seen: _with_record(seen, seen.sums, seen.sums)),
        (Slip.PULLS_FOR_LOSSES, lambda seen: _with_record(seen, 2 * seen.counts - seen.sums, seen.counts)),
        (Slip.NO_PRIOR, _without_prior),
    )
    yield from (Diagnosis(slip) for slip, misread in beliefs if comparison.fits(misread))
    if comparison.keeps_to(_pulls_without_prior):
        yield Diagnosis(Slip.NO_PRIOR)


def _slips_of_exploring(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    if comparison.keeps_to(_greedy_pulls):
        yield Diagnosis(Slip.NO_EXPLORATION)
    if _repeats_itself(comparison):
        yield Diagnosis(Slip.SAME_RANDOM_NUMBERS)
    yield from _slips_of_the_average(comparison)
    # Estimates that never change stay tied, and argmax then gives machine 0.
    if comparison.fits_lottery(reference.random_share, [lambda seen: np.indices(seen.counts.shape)[1] == 0]):
        yield Diagnosis(Slip.NO_UPDATE)
    if comparison.fits_lottery(reference.random_share, moves.usual_greedy_rules(comparison.games[0].settings.rules)):
        yield Diagnosis(Slip.OTHER_START)
    share = _estimated_share(comparison)
    is_distinct = not math.isclose(share, reference.random_share, rel_tol=0.1)
    if is_distinct and comparison.fits_lottery(share, comparison.greedy_rules):
        yield Diagnosis(Slip.OTHER_EPSILON, share)


def _estimated_share(comparison: PlayComparison) -> float:
    """Estimate the share of random pulls from those that missed the best machines."""
    missed, expected_if_all_random = 0, 0.0
    for positions in comparison.play():
        others = ~moves.best_pulls(comparison.reference, positions.seen)
        if comparison.tries_each_first:
            others &= ~has_untried(positions.seen)
        missed += int(positions.pulled(others).sum())
        expected_if_all_random += others.mean(axis=1).sum()
    return min(missed / max(expected_if_all_random, 1), 1)


def _repeats_itself(comparison: PlayComparison) -> bool:
    """Tell whether games that had gone alike always went on with the same pull, and did so often."""
    next_pulls: dict[tuple[int, object], tuple[int, int]] = {}  # a history's number and pull, by its parent and loss
    repeats = 0
    for game in comparison.games:
        settings = game.settings
        history, loss = -1, game.opening.tally.sums.tobytes() if game.opening else None
        for played, (pull, next_loss) in enumerate(zip(game.pulls.tolist(), game.losses.tolist(), strict=True)):
            repeats += (history, loss) in next_pulls and played >= settings.arms and not settings.stakes
            history, earlier_pull = next_pulls.setdefault((history, loss), (len(next_pulls), pull))
            if pull != earlier_pull:
                return False
            loss = next_loss
    return repeats >= _TELLING_REPEATS


# What faulty code believes, and what it pulls


def _with_record(seen: Observed, counts: Floats, sums: Floats) -> Observed:
    return replace(seen, counts=counts, sums=sums, means=empirical_means(counts, sums))


def _flipped(seen: Observed) -> Observed:
    return _with_record(seen, seen.counts, seen._rules.reward_offset * seen.counts - seen.sums)


def _with_summed_rewards(seen: Observed) -> Observed:
    offset = seen._rules.reward_offset
    return replace(seen, means=offset - (offset * seen.counts - seen.sums))


def _without_prior(seen: Observed) -> Observed:
    """Return the records for which the reference draws from Beta(max(1, losses), max(1, wins))."""
    losses, wins = np.maximum(seen.sums - 1, 0), np.maximum(seen.counts - seen.sums - 1, 0)
    return _with_record(seen, losses + wins, losses)


def _pulls_without_prior(seen: Observed) -> Bools:
    """Mark all but the machines that have only lost, once another has won. Their Beta would have no chance left."""
    has_won = seen.sums < seen.counts
    return np.asarray(has_won | (seen.counts == 0) | ~has_won.any(axis=1, keepdims=True))


def _greedy_pulls(seen: Observed) -> Bools:
    return moves.untried_or_best(seen, seen.means)


def _best_posterior_means(seen: Observed) -> Bools:
    return moves.untried_or_best(seen, chance_of_loss(seen.counts, seen.sums))
