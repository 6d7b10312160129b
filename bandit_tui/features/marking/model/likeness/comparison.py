"""Holds one student's games, and tells whether all of them fit a rule or a policy."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TypeAlias

import msgspec

from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.features.marking.model.likeness import frequencies, moves
from bandit_tui.features.marking.model.likeness.frequencies import Chances, Rejection
from bandit_tui.features.marking.model.likeness.positions import PlayedGame, Positions, positions_of

# Turns the true positions into those that some faulty code believes itself to be in.
Misreading: TypeAlias = Callable[[Observed], Observed]


def as_it_is(seen: Observed) -> Observed:
    return seen


class PlayComparison(msgspec.Struct, frozen=True, eq=False, dict=True):
    """A student's games, and the policy that they are meant to follow."""

    reference: BuiltinPolicy
    games: Sequence[PlayedGame]

    def play(self) -> Iterator[Positions]:
        return positions_of(self.games)

    @cached_property
    def tries_each_first(self) -> bool:
        return moves.tries_each_first(self.play())

    def keeps_to(self, rule: moves.PullRule) -> bool:
        """Tell whether every move of every game keeps to the rule."""
        return moves.first_break(rule, self.play()) is None

    @property
    def greedy_rules(self) -> list[moves.PullRule]:
        """The right ways for the reference to choose when it does not pull at random."""
        if self.reference.first_pulls_are_optional:
            return moves.usual_greedy_rules(self.games[0].settings.rules)
        return [partial(moves.best_pulls, self.reference)]

    def rejection(self, misread: Misreading = as_it_is) -> Rejection | None:
        """Return how the frequencies of the pulls contradict a random reference, or None if they do not."""
        if self.reference.draws_its_index:
            return self._rejection_of(partial(_drawn_chances, self.reference, misread))
        return self.lottery_rejection(self.reference.random_share, self.greedy_rules, misread)

    def lottery_rejection(
        self, share: float, rules: Sequence[moves.PullRule], misread: Misreading = as_it_is
    ) -> Rejection | None:
        """Test for play that is random with probability `share`, and otherwise keeps to one of the rules throughout.

        The play passes if any rule fits, so more rules add no false failures. Otherwise the closest rule is reported.
        """
        rejections = []
        for rule in rules:
            rejection = self._rejection_of(partial(_lottery_chances, share, rule, misread))
            if rejection is None:
                return None
            rejections.append(rejection)
        return max(rejections, key=lambda each: (each.discrepancy.games, -each.log_evidence))

    def _rejection_of(self, model: frequencies.ChanceModel) -> Rejection | None:
        skips_first_pulls = self.reference.first_pulls_are_optional and self.tries_each_first
        return frequencies.first_rejection(model, self.play(), skips_first_pulls)

    def fits(self, misread: Misreading) -> bool:
        """Tell whether the whole play is that of the reference, had it misread its positions in this way."""
        if not self.keeps_to(lambda seen: moves.possible_pulls(self.reference, misread(seen))):
            return False
        return not moves.is_random(self.reference) or self.rejection(misread) is None

    def fits_lottery(self, share: float, rules: Sequence[moves.PullRule]) -> bool:
        return self.lottery_rejection(share, rules) is None


def _drawn_chances(policy: BuiltinPolicy, misread: Misreading, positions: Positions) -> Chances:
    return frequencies.pooled_chances(policy, misread(positions.seen), positions)


def _lottery_chances(share: float, rule: moves.PullRule, misread: Misreading, positions: Positions) -> Chances:
    return frequencies.lottery_chances(share, rule(misread(positions.seen)))
