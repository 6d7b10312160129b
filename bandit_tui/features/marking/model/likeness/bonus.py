"""Finds the multiples of a bonus that would account for every move."""

from collections.abc import Callable, Iterable

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.observed import Observed
from bandit_tui.features.marking.model.likeness.moves import rounding_of
from bandit_tui.features.marking.model.likeness.positions import Positions, has_untried, rows_of


def fitting_factors(bonus_of: Callable[[Observed], Floats], play: Iterable[Positions]) -> tuple[float, float] | None:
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
        handicap = np.take_along_axis(seen.means, pulls, axis=1) - seen.means - rounding_of(seen.means)
        with np.errstate(all="ignore"):
            limits = handicap / extra_bonus
        low = limits[extra_bonus > 0].max(initial=low)
        high = limits[extra_bonus < 0].min(initial=high)
        if low > high or (handicap[extra_bonus == 0] > 0).any():
            return None
    return float(low), float(high)
