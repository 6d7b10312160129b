"""Holds one student's games, and tells whether all of them fit a rule or a policy."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Ints
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings
from bandit_tui.features.marking.model.likeness import frequencies, moves
from bandit_tui.features.marking.model.likeness.frequencies import Rejection
from bandit_tui.features.marking.model.likeness.moves import Misreading, PlayedGame, Positions, has_untried

_BONUS_ROUNDING = 2e-4  # of a bonus; it covers √2 written as 1.414
_LEAST_RULED_OUT = 0.4  # of the other tried machines; pulling them in turn, in any order, rules out half


def as_it_is(seen: Observed) -> Observed:
    return seen


class PlayComparison(msgspec.Struct, frozen=True, eq=False, dict=True):
    """A student's games, and the policy that they are meant to follow."""

    reference: BuiltinPolicy
    games: Sequence[PlayedGame]
    tolerance: float = 0.0  # how far an index may be off, beyond its rounding

    @property
    def settings(self) -> Settings:
        return self.games[0].settings

    @property
    def is_random(self) -> bool:
        return self.reference.draws_its_index or self.reference.random_share > 0

    def play(self) -> Iterator[Positions]:
        return moves.positions_of(self.games)

    def _first_break(self, rule: moves.PullRule) -> tuple[Positions, int] | None:
        """Return the positions and the row of the first move that breaks the rule, or None if no move does."""
        for positions in self.play():
            keeps_to_it = positions.pulled(rule(positions.seen))
            if not keeps_to_it.all():
                return positions, int(keeps_to_it.argmin())
        return None

    @cached_property
    def tries_each_first(self) -> bool:
        """Whether no machine was ever pulled again while another was untried."""
        return self._first_break(lambda seen: (seen.counts == 0) | ~has_untried(seen)) is None

    def best_pulls(self, seen: Observed) -> Bools:
        """Mark the machines that the reference could pull when it goes by its index."""
        reference = self.reference
        if reference.first_pulls_are_optional:
            return moves.untried_or_best(seen, reference.steady_index(seen))
        best = np.zeros_like(seen.counts, bool)
        for index in moves.right_indices(reference, seen):
            bonus_rounding = _BONUS_ROUNDING * np.abs(seen.means - index) if reference.has_a_bonus else 0
            best |= moves.near_lowest(index, self.tolerance + bonus_rounding)
        return moves.with_schedule(reference, seen, best)

    def possible_pulls(self, seen: Observed) -> Bools:
        """Mark the machines that the reference has any chance of pulling."""
        if self.reference.draws_its_index and (seen.kind != "bernoulli" or not self.reference.has_known_slips):
            comes_first = np.isneginf(self.reference.index(seen))  # as a machine does about which it has no belief
            return np.asarray(comes_first | ~comes_first.any(axis=1, keepdims=True))
        if self.is_random:
            return np.ones_like(seen.counts, bool)
        return self.best_pulls(seen)

    @cached_property
    def first_wrong_move(self) -> tuple[Positions, int] | None:
        return self._first_break(self.possible_pulls)

    @cached_property
    def wrong_rounds(self) -> Ints:
        """The round of every move that the reference could not have made."""
        return np.concatenate([each.rounds[~each.pulled(self.possible_pulls(each.seen))] for each in self.play()])

    @cached_property
    def unlikely_play(self) -> Rejection | None:
        return self.rejection() if self.is_random else None

    def is_alike(self) -> bool:
        """Tell whether the reference could have played these games."""
        return self.first_wrong_move is None and self.unlikely_play is None

    def is_reproduced_by(self, rule: moves.PullRule) -> bool:
        """Tell whether every move keeps to the rule, and the rule is strict enough for that to mean something.

        Under some slips all machines tie, and any play at all would keep to such a rule.
        """
        ruled_out = others = 0
        for positions in self.play():
            allowed = rule(positions.seen)
            if not positions.pulled(allowed).all():
                return False
            tried = positions.seen.counts > 0
            ruled_out += int((tried & ~allowed).sum())
            others += int(tried.sum() - positions.pulled(tried).sum())
        return ruled_out >= _LEAST_RULED_OUT * others

    @property
    def greedy_rules(self) -> list[moves.PullRule]:
        """The right ways for the reference to choose when it does not pull at random."""
        if self.reference.first_pulls_are_optional:
            return moves.usual_greedy_rules(self.settings.rules, self.tolerance)
        return [self.best_pulls]

    def rejection(self, misread: Misreading = as_it_is) -> Rejection | None:
        """Return how the frequencies of the pulls contradict a random reference, or None if they do not."""
        if self.reference.draws_its_index:
            return self._rejection_of(partial(frequencies.pooled_chances, self.reference, misread))
        return self.lottery_rejection(self.reference.random_share, self.greedy_rules, misread)

    def lottery_rejection(
        self, share: float, rules: Sequence[moves.PullRule], misread: Misreading = as_it_is
    ) -> Rejection | None:
        """Test for play that is random with probability `share`, and otherwise keeps to one of the rules throughout.

        The play passes if any rule fits, so more rules add no false failures. Otherwise the closest rule is reported.
        """
        rejections = []
        for rule in rules:
            rejection = self._rejection_of(partial(frequencies.lottery_chances, share, rule, misread))
            if rejection is None:
                return None
            rejections.append(rejection)
        return max(rejections, key=lambda each: (each.discrepancy.games, -each.log_evidence))

    def _rejection_of(self, model: frequencies.ChanceModel) -> Rejection | None:
        skips_first_pulls = self.reference.first_pulls_are_optional and self.tries_each_first
        return frequencies.first_rejection(model, self.play(), skips_first_pulls)

    def fits(self, misread: Misreading) -> bool:
        """Tell whether the whole play is that of the reference, had it misread its positions in this way."""
        if not self.is_random:
            return self.is_reproduced_by(lambda seen: self.best_pulls(misread(seen)))
        is_possible = self._first_break(lambda seen: self.possible_pulls(misread(seen))) is None
        return is_possible and self.rejection(misread) is None

    def fits_lottery(self, share: float, rules: Sequence[moves.PullRule]) -> bool:
        return self.lottery_rejection(share, rules) is None
