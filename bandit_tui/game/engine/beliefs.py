"""What the engine needs to know about a kind of machine.

It solves one machine at a time, against a safe machine that always costs λ. With h rounds left:

    φ(s, 0, λ) = 0
    φ(s, h, λ) = min( h·λ,  μ(s) + E φ(s′, h−1, λ) )          s′ is the state s after one more pull
"""

from collections.abc import Iterator
from typing import ClassVar

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Tally


class ValueCurves(msgspec.Struct, frozen=True, eq=False):
    """φ over an even grid of λ, in arrays of shape (positions, machines, grid)."""

    now: Floats
    after_a_pull: Floats  # E φ(s′)
    first_lambda: float | Floats  # so low that the safe machine always wins; it may differ by position
    step: float


class Layer:
    """φ of every state, for one number of rounds left."""

    def curves(self, seen: Tally) -> ValueCurves:
        raise NotImplementedError


class Model(msgspec.Struct, frozen=True):
    """The engine's beliefs about one kind of machine. Its prior is the way that means are dealt."""

    prior_mean: ClassVar[float]
    grade_from: ClassVar[tuple[float, float, float]]  # the prices of an inaccuracy, a mistake and a blunder

    def believed_means(self, seen: Tally) -> Floats:
        raise NotImplementedError

    def layers(self, reach: int) -> Iterator[Layer]:
        """Yield φ for h = 1, 2, …, in the states of at most `reach` − h pulls. Each is valid until the next."""
        raise NotImplementedError
