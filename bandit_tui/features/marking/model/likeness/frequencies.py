"""Tests whether play is that of a random policy, by counting how often it makes certain kinds of pull.

A kind of pull is a set of machines that the position fixes, such as those with the worst average. If the play is the
policy's, a move is of that kind with a known probability p. Let S count such moves, M add up p, and V add up p(1 − p).
By Bennett's lemma, exp(±θ(S − M) − V(e^θ − 1 − θ)) is a supermartingale that starts at 1, however the play adapts. So
is its average over the kinds, the signs and some values of θ, which is the evidence against the policy. By Ville's
inequality, the evidence ever reaches 4,000 with probability at most 1 in 4,000. The test has two forms, with and
without the first pulls, and the play decides which is used. So right play fails at most once in 2,000.

Where a policy draws its index, p has no formula. There the policy makes a few pulls of its own in the student's
position, and these are pooled with the student's. If the play is the policy's, the student's pull is equally likely to
be any one in the pool. Given the pool, p is therefore exactly the share of the pool that is of the kind.
"""

import math
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.features.marking.model.likeness import moves
from bandit_tui.features.marking.model.likeness.moves import Misreading, Positions, has_untried, near_lowest, redrawn

FALSE_FAILURE_ODDS = 2_000  # right play fails at most once in so many checks
FEW_PULLS = 5
EARLY_ROUNDS_PER_MACHINE = 6
_THETAS = 2.0 ** np.arange(-6, 2)[:, None]
_POOL = 4
_NEARLY = 0.8  # of the kinds with nearly the most evidence, the first is the easiest to explain


class PullKind(Enum):
    NOT_BEST = auto()  # by its average
    WORST = auto()
    UNTRIED = auto()
    LITTLE_TRIED = auto()
    LEAST_PULLED = auto()
    NOT_MOST_PULLED = auto()
    REPEAT = auto()
    NEVER_WON = auto()
    NEVER_LOST = auto()
    ONE_MACHINE = auto()  # must come last: it stands for a kind for each machine


class Chances(msgspec.Struct, frozen=True, eq=False):
    """The probability of each pull in each position. Where a tie-break decides it, it is unknown, and given as 0."""

    of_pulls: Floats
    is_known: Bools
    students_share: float = 0.0  # of a pool


ChanceModel: TypeAlias = Callable[[Positions], Chances]


class Discrepancy(msgspec.Struct, frozen=True):
    """A kind of pull that was made too often or too seldom."""

    kind: PullKind
    machine: int | None  # for ONE_MACHINE
    early_rounds: int | None  # if only so many rounds of each game were counted
    only_random_pulls: bool  # whether pulls that the index accounts for were left out
    games: int  # that had been looked at when the evidence sufficed
    made: int
    expected: float  # of the policy, in the same positions


class Rejection(msgspec.Struct, frozen=True, eq=False):
    """A discrepancy, and the row of a move that shows it."""

    discrepancy: Discrepancy
    positions: Positions
    chances: Chances
    row: int
    log_evidence: float


def lottery_chances(share: float, rule: moves.PullRule, misread: Misreading, positions: Positions) -> Chances:
    """Return the chances of a policy that pulls at random with probability `share`, and otherwise by the rule."""
    best = rule(misread(positions.seen))
    is_known = ~best if share < 1 else np.ones_like(best)
    return Chances(is_known * (share / best.shape[1]), is_known)


def pooled_chances(policy: BuiltinPolicy, misread: Misreading, positions: Positions) -> Chances:
    """Return each machine's share of a pool that holds the student's pull and some of the policy's own."""
    seen = misread(positions.seen)
    pool = [positions.pulls, *(policy.choose(redrawn(seen, key)) for key in range(_POOL - 1))]
    shares = np.zeros_like(seen.counts)
    for pulls in pool:
        shares[np.arange(len(pulls)), pulls] += 1 / _POOL
    return Chances(shares, np.ones_like(shares, bool), 1 / _POOL)


def first_rejection(model: ChanceModel, play: Iterable[Positions], skips_first_pulls: bool) -> Rejection | None:
    """Return the plainest discrepancy once there is enough evidence against the model, or None if there never is."""
    totals: Floats = np.zeros((3, 1))
    for positions in play:
        chances = model(positions)
        counts_here = ~has_untried(positions.seen)[:, 0] | (not skips_first_pulls)
        is_early = positions.rounds <= _early_rounds(positions)
        made, expected = _kinds_made_and_expected(positions, chances)
        phases = np.column_stack([counts_here, counts_here & is_early]).astype(np.float64)
        sums = np.einsum("skm,mp->spk", np.array([made, expected, expected * (1 - expected)]), phases)
        totals = totals + sums.reshape(3, -1)
        log_evidence = _log_evidence(*totals)
        if np.logaddexp.reduce(log_evidence) - math.log(len(log_evidence)) >= math.log(2 * FALSE_FAILURE_ODDS):
            plainest = int(np.argmax(log_evidence >= _NEARLY * log_evidence.max()))
            phase, kind = divmod(plainest, len(made))
            found = _discrepancy(positions, chances, kind, bool(phase), totals[:, plainest])
            surprise = (made[kind] - expected[kind]) * np.sign(found.made - found.expected) * phases[:, phase]
            return Rejection(found, positions, chances, int(surprise.argmax()), float(log_evidence[plainest]))
    return None


def _early_rounds(positions: Positions) -> int:
    return int(EARLY_ROUNDS_PER_MACHINE * positions.seen.counts.shape[1])


def _log_evidence(made: Floats, expected: Floats, variance: Floats) -> Floats:
    """Return the logarithm of each kind's supermartingale, averaged over the signs and the values of θ."""
    gain = _THETAS * (made - expected)
    price = variance * (np.expm1(_THETAS) - _THETAS)
    bets = np.vstack([gain - price, -gain - price])
    return np.asarray(np.logaddexp.reduce(bets, axis=0) - math.log(len(bets)))


def _kinds_made_and_expected(positions: Positions, chances: Chances) -> tuple[Floats, Floats]:
    """Return whether each move is of each kind, and the probability that it is, in shape (kinds, moves)."""
    machines = np.arange(chances.of_pulls.shape[1])
    pulled = (positions.pulls == machines[:, None]).T & chances.is_known
    kinds = _kinds(positions)
    made = [(kind & pulled).any(axis=1) for kind in kinds]
    expected = [(kind * chances.of_pulls).sum(axis=1) for kind in kinds]
    return np.vstack([*made, pulled.T]).astype(np.float64), np.vstack([*expected, chances.of_pulls.T])


def _kinds(positions: Positions) -> list[Bools]:
    """Mark the machines of each kind but the last, in the order of `PullKind`."""
    seen = positions.seen
    tried = seen.counts > 0
    not_best = tried & ~near_lowest(np.where(tried, seen.means, np.inf))
    wins_or_loses = tried & (seen.kind == "bernoulli")
    machines = {
        PullKind.NOT_BEST: not_best,
        PullKind.WORST: not_best & near_lowest(np.where(tried, -seen.means, np.inf)),
        PullKind.UNTRIED: ~tried,
        PullKind.LITTLE_TRIED: seen.counts <= FEW_PULLS,
        PullKind.LEAST_PULLED: seen.counts == seen.counts.min(axis=1, keepdims=True),
        PullKind.NOT_MOST_PULLED: seen.counts < seen.counts.max(axis=1, keepdims=True),
        PullKind.REPEAT: (positions.previous_pulls == np.arange(tried.shape[1])[:, None]).T,
        PullKind.NEVER_WON: wins_or_loses & (seen.sums == seen.counts),
        PullKind.NEVER_LOST: wins_or_loses & (seen.sums == 0),
    }
    return [machines[kind] for kind in list(PullKind)[:-1]]


def _discrepancy(positions: Positions, chances: Chances, kind: int, is_early: bool, totals: Floats) -> Discrepancy:
    named_kinds = len(PullKind) - 1
    return Discrepancy(
        kind=list(PullKind)[min(kind, named_kinds)],
        machine=kind - named_kinds if kind >= named_kinds else None,
        early_rounds=_early_rounds(positions) if is_early else None,
        only_random_pulls=not chances.is_known.all(),
        games=int(positions.games[-1]),
        made=round(totals[0]),
        expected=float(totals[1] - chances.students_share * totals[0]) / (1 - chances.students_share),
    )
