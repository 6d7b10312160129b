"""The one meaning of "explore", which every screen, lesson and report uses.

A pull explores if its machine is untried, or is less known than one that looks better. So sitting on a poor machine is
no exploring, and neither is trusting 25 free pulls of 30 more than 1 of 1.
"""

import numpy as np

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.game import Game, Show, Side
from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.beliefs import Model
from bandit_tui.game.engine.coverage import model_for
from bandit_tui.game.engine.prices import seen_before_each_round


def explores(counts: Floats, means: Floats, pulls: Ints) -> Bools:
    """Tell for each pull whether it explores. `counts` and `means` have a row for each pull."""
    rows = np.arange(len(pulls))
    own_count = counts[rows, pulls]
    own_mean = means[rows, pulls]
    is_better_known = counts > own_count[:, None]
    looks_better = means < own_mean[:, None]
    return np.asarray((own_count == 0) | (is_better_known & looks_better).any(axis=1))


def would_explore(model: Model, seen: Tally, machine: int) -> bool:
    """Tell whether pulling `machine` in one position would explore."""
    return bool(explores(seen.counts[None], model.believed_means(seen)[None], np.array([machine]))[0])


def exploring_pulls(game: Game, side: Side, show: Show) -> Bools:
    """Tell for each round whether this player explored, on what they saw at the game's `--show` level.

    How good a machine looks is what the engine believes of it or, in a game without prices, its average.
    """
    pulls = game.pulls[side]
    model = model_for(game.settings)
    if model is None:
        stretches = [explores(seen.counts, seen.means, pulls[rows]) for rows, seen in game.before_each_round(side)]
        return np.concatenate(stretches)
    tallies = seen_before_each_round(game, side, show)
    return explores(tallies.counts, model.believed_means(tallies), pulls)
