"""Names the known slip, if there is one, that accounts for the whole of a student's play."""

import math
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.observed import Observed, empirical_means
from bandit_tui.core.policies.policy import BuiltinPolicy, untried_first
from bandit_tui.features.marking.model.likeness import moves
from bandit_tui.features.marking.model.likeness.comparison import PlayComparison, as_it_is
from bandit_tui.features.marking.model.likeness.moves import PlayedGame, Positions, has_untried, rows_of
from bandit_tui.game.engine.beliefs import chance_of_loss

_TELLING_MOVES_PER_MACHINE = 10  # with fewer moves, chance could leave a machine out
_WIDEST_ESTIMATE = 1.5  # the ratio of the highest factor that fits to the lowest
_OTHER_PRIORS = ((0, 0), (2, 2), (0.5, 0.5), (1, 2), (2, 1), (3, 3), (5, 5), (10, 10))  # of losses and of wins


class Slip(Enum):
    SAME_MACHINE = auto()  # its number is the machine
    STUCK_AFTER_FIRST_PULLS = auto()  # the machine
    MACHINE_NEVER_TRIED = auto()  # the machine
    NO_FIRST_PULLS = auto()
    LOSSES_FOR_REWARDS = auto()
    WORST_INDEX = auto()
    SUMS_NOT_DIVIDED = auto()
    AVERAGE_OVER_ROUNDS = auto()
    COUNTS_FROM_ONE = auto()
    NO_UPDATE = auto()
    NO_COMMITMENT = auto()
    NO_BONUS = auto()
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
    OTHER_PRIOR = auto()
    ONLY_WINS_COUNTED = auto()
    ONLY_LOSSES_COUNTED = auto()
    PULLS_FOR_LOSSES = auto()
    NO_EXPLORATION = auto()
    OTHER_EPSILON = auto()  # the estimate of ε
    OTHER_START = auto()


class Diagnosis(msgspec.Struct, frozen=True):
    slip: Slip
    number: float = 0.0  # see `Slip`


def diagnose(comparison: PlayComparison) -> Diagnosis | None:
    """Return the first known slip that fits play which differs from the reference's, or None if none does."""
    return next(_fitting_slips(comparison), None)


def _fitting_slips(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    yield from _slips_of_choice(comparison)
    if not reference.has_known_slips:
        return
    if reference.draws_its_index:
        yield from _slips_of_drawing(comparison)
    elif reference.random_share == 0:
        yield from _slips_of_the_index(comparison)
    elif reference.random_share < 1:
        yield from _slips_of_exploring(comparison)
    if reference.has_a_bonus and comparison.tries_each_first:
        yield from _slips_of_the_bonus(comparison)


def _slips_of_choice(comparison: PlayComparison) -> Iterator[Diagnosis]:
    """Yield the slips that show in the pulls alone, whatever their results."""
    arms = comparison.settings.arms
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
    if np.count_nonzero(pulls) == arms - 1:
        yield Diagnosis(Slip.MACHINE_NEVER_TRIED, int(pulls.argmin()))


def _slips_of_the_index(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    if reference.has_a_bonus:
        if comparison.is_reproduced_by(_greedy_pulls):
            yield Diagnosis(Slip.NO_BONUS)
        if any(comparison.fits(partial(_always_costing, loss)) for loss in (0, 1)):
            yield Diagnosis(Slip.NO_UPDATE)
    if reference.takes_log_of_time and comparison.fits(lambda seen: replace(seen, t=seen.t + 1)):
        yield Diagnosis(Slip.CLOCK_AHEAD)
    yield from _slips_of_the_average(comparison)
    if reference.follows_a_schedule:
        if comparison.is_reproduced_by(lambda seen: moves.with_schedule(reference, seen, _greedy_pulls(seen))):
            yield Diagnosis(Slip.NO_COMMITMENT)
        return
    if comparison.is_reproduced_by(partial(_worst_pulls, reference)):
        yield Diagnosis(Slip.WORST_INDEX)
    if comparison.is_reproduced_by(lambda seen: moves.untried_or_best(seen, reference.steady_index(seen))):
        first_index = reference.index(next(comparison.play()).seen)
        yield Diagnosis(Slip.NO_FIRST_PULLS if np.isinf(first_index).any() else Slip.OTHER_START)
    if reference.has_a_bonus and any(map(comparison.is_reproduced_by, _rules_with_counts_from_one(comparison))):
        yield Diagnosis(Slip.COUNTS_FROM_ONE)


def _rules_with_counts_from_one(comparison: PlayComparison) -> Iterator[moves.PullRule]:
    """Yield the ways to play as if each machine had had one more pull, with a reward or a loss of 0."""
    settings = comparison.settings

    def rule(extra_loss: float | None, extra_rounds: int, seen: Observed) -> Bools:
        extra = seen.means if extra_loss is None else extra_loss  # None if only the bonus has the wrong count
        misread = replace(_with_record(seen, seen.counts + 1, seen.sums + extra), t=seen.t + extra_rounds)
        if comparison.tries_each_first:
            return np.where(has_untried(seen), seen.counts == 0, comparison.best_pulls(misread))
        return comparison.best_pulls(misread)

    for extra_loss in (settings.rules.reward_offset, 0.0, None):
        for extra_rounds in (0, settings.arms):  # t may be the sum of those counts
            yield partial(rule, extra_loss, extra_rounds)


def _slips_of_the_average(comparison: PlayComparison) -> Iterator[Diagnosis]:
    if comparison.fits(_flipped):
        yield Diagnosis(Slip.LOSSES_FOR_REWARDS)
    rules = comparison.settings.rules
    takes_any_number = not comparison.reference.unsuited(replace(rules, kind="real"))  # or a total has no index
    if takes_any_number and any(map(comparison.fits, (_with_summed_losses, _with_summed_rewards))):
        yield Diagnosis(Slip.SUMS_NOT_DIVIDED)
    for start in (rules.reward_offset, 0.0):
        games = [_averaged_over_rounds(game, start) for game in comparison.games]
        if replace(comparison, games=games).fits(as_it_is):
            yield Diagnosis(Slip.AVERAGE_OVER_ROUNDS)


def _slips_of_the_bonus(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    bonus = partial(_bonus, reference)
    lags = (0, 1) if reference.takes_log_of_time else (0,)
    for lag in lags:
        if factors := _fitting_factors(partial(bonus, lag=lag), comparison.play()):
            yield from _slips_of_the_factor(*factors)
    if reference.takes_log_of_time:
        horizon = comparison.settings.rules.horizon
        factors = _fitting_factors(lambda seen: bonus(replace(seen, t=horizon)), comparison.play())
        if factors and factors[0] > 0:
            yield Diagnosis(Slip.STOPPED_CLOCK)
    for lag in lags:
        factors = _fitting_factors(partial(bonus, lag=lag, power=2), comparison.play())
        if factors and factors[0] > 0:
            yield Diagnosis(Slip.NO_ROOT)


def _bonus(reference: BuiltinPolicy, seen: Observed, lag: int = 0, power: int = 1) -> Floats:
    # Rounded, so that two machines with the same number of pulls have exactly the same bonus.
    return ((seen.means - reference.index(replace(seen, t=seen.t - lag))) ** power).round(10)


def _fitting_factors(bonus_of: Callable[[Observed], Floats], play: Iterable[Positions]) -> tuple[float, float] | None:
    """Return the lowest and highest c for which every pull has the lowest `average − c·bonus`, or None if none does.

    Moves that were made while some machine was untried are left out.
    """
    low, high = -np.inf, np.inf
    for positions in play:
        rows = np.flatnonzero(~has_untried(positions.seen))
        if not rows.size:
            continue
        seen = rows_of(positions.seen, rows)
        pulls = positions.pulls[rows, None]
        bonus = bonus_of(seen)
        # Against each other machine, the pulled one needs c·extra_bonus ≥ handicap.
        extra_bonus = np.take_along_axis(bonus, pulls, axis=1) - bonus
        handicap = np.take_along_axis(seen.means, pulls, axis=1) - seen.means - moves.rounding_of(seen.means)
        with np.errstate(all="ignore"):
            limits = handicap / extra_bonus
        low = limits[extra_bonus > 0].max(initial=low)
        high = limits[extra_bonus < 0].min(initial=high)
        if low > high or (handicap[extra_bonus == 0] > 0).any():
            return None
    return float(low), float(high)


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
    has_a_beta = comparison.settings.kind == "bernoulli"
    ways_to_be_greedy = [_greedy_pulls, _best_posterior_means] if has_a_beta else [_greedy_pulls]
    if any(map(comparison.is_reproduced_by, ways_to_be_greedy)):
        yield Diagnosis(Slip.NO_DRAW)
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
    for prior in _OTHER_PRIORS:
        if replace(comparison, reference=_ThompsonWithPrior("", *prior)).is_alike():
            yield Diagnosis(Slip.OTHER_PRIOR if any(prior) else Slip.NO_PRIOR)


def _slips_of_exploring(comparison: PlayComparison) -> Iterator[Diagnosis]:
    reference = comparison.reference
    if comparison.is_reproduced_by(_greedy_pulls):
        yield Diagnosis(Slip.NO_EXPLORATION)
    yield from _slips_of_the_average(comparison)
    # Estimates that never change stay tied, and argmax then gives machine 0.
    if comparison.fits_lottery(reference.random_share, [lambda seen: np.indices(seen.counts.shape)[1] == 0]):
        yield Diagnosis(Slip.NO_UPDATE)
    if comparison.fits_lottery(reference.random_share, moves.usual_greedy_rules(comparison.settings.rules)):
        yield Diagnosis(Slip.OTHER_START)
    share = _estimated_share(comparison)
    is_distinct = not math.isclose(share, reference.random_share, rel_tol=0.1)
    if is_distinct and comparison.fits_lottery(share, comparison.greedy_rules):
        yield Diagnosis(Slip.OTHER_EPSILON, share)


def _estimated_share(comparison: PlayComparison) -> float:
    """Estimate the share of random pulls from those that missed the best machines."""
    missed, expected_if_all_random = 0, 0.0
    for positions in comparison.play():
        others = ~comparison.best_pulls(positions.seen)
        if comparison.tries_each_first:
            others &= ~has_untried(positions.seen)
        missed += int(positions.pulled(others).sum())
        expected_if_all_random += others.mean(axis=1).sum()
    return min(missed / max(expected_if_all_random, 1), 1)


# What faulty code believes, and what it pulls


def _with_record(seen: Observed, counts: Floats, sums: Floats) -> Observed:
    return replace(seen, counts=counts, sums=sums, means=empirical_means(counts, sums))


def _always_costing(loss: float, seen: Observed) -> Observed:
    return _with_record(seen, seen.counts, loss * seen.counts)


def _worst_pulls(reference: BuiltinPolicy, seen: Observed) -> Bools:
    worst = [moves.near_lowest(untried_first(seen, -index)) for index in moves.right_indices(reference, seen)]
    return np.asarray(np.any(worst, axis=0))


def _averaged_over_rounds(game: PlayedGame, start: float) -> PlayedGame:
    """Return the game with losses whose true averages are what m ← m + (loss − m)/t makes of the real ones."""
    means, counts = [start] * game.settings.arms, [0] * game.settings.arms
    losses = []
    for t, (pull, loss) in enumerate(zip(game.pulls.tolist(), game.losses.tolist(), strict=True), 1):
        sum_before = counts[pull] * means[pull]
        means[pull] += (loss - means[pull]) / t
        counts[pull] += 1
        losses.append(counts[pull] * means[pull] - sum_before)
    return replace(game, losses=np.array(losses))


def _flipped(seen: Observed) -> Observed:
    return _with_record(seen, seen.counts, seen._rules.reward_offset * seen.counts - seen.sums)


def _with_summed_losses(seen: Observed) -> Observed:
    return replace(seen, means=seen.sums)


def _with_summed_rewards(seen: Observed) -> Observed:
    offset = seen._rules.reward_offset
    return replace(seen, means=offset - (offset * seen.counts - seen.sums))


def _without_prior(seen: Observed) -> Observed:
    """Return the records for which the reference draws from Beta(max(1, losses), max(1, wins))."""
    losses, wins = np.maximum(seen.sums - 1, 0), np.maximum(seen.counts - seen.sums - 1, 0)
    return _with_record(seen, losses + wins, losses)


class _ThompsonWithPrior(BuiltinPolicy, frozen=True):
    draws_its_index = True
    first_pulls_are_optional = True

    losses: float
    wins: float

    def formula(self, seen: Observed) -> Floats:
        losses, wins = self.losses + seen.sums, self.wins + (seen.counts - seen.sums)
        drawn = seen.beta(np.where(losses, losses, 1), np.where(wins, wins, 1))
        # As a parameter nears 0, a Beta gives only 0 or 1.
        at_the_ends = np.where(losses == wins, drawn.round(), losses > 0)
        return np.where(losses * wins, drawn, at_the_ends)


def _greedy_pulls(seen: Observed) -> Bools:
    return moves.untried_or_best(seen, seen.means)


def _best_posterior_means(seen: Observed) -> Bools:
    return moves.untried_or_best(seen, chance_of_loss(seen.counts, seen.sums))
