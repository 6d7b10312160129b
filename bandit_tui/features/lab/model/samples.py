"""Averages of real draws from a Bernoulli machine."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.experiment import draw_deviations, make_lab


def sample_means(mean: float, n: int, count: int, seed: int) -> Floats:
    """The first `count` of the lab's own samples."""
    drawn = []
    for deviations in draw_deviations(make_lab(mean=float(mean), n=n, seed=seed)):
        drawn.append(deviations)
        if sum(len(part) for part in drawn) >= count:
            break
    return np.concatenate(drawn)[:count] + mean
