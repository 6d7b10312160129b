"""A dial moves from stop to stop."""

import math
from collections.abc import Sequence

_ROUNDING = 1e-6  # a gap is a difference, and so may lie just beside its stop


def next_stop(stops: Sequence[float], value: float, step: int) -> float:
    """The nearest stop above `value` if `step` is 1, or below it if −1. At the end of the dial, `value` itself."""
    others = [stop for stop in stops if not math.isclose(stop, value, rel_tol=_ROUNDING)]
    if step > 0:
        return float(min((stop for stop in others if stop > value), default=value))
    return float(max((stop for stop in others if stop < value), default=value))
