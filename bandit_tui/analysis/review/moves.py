"""Every move of a game, judged on what the player had observed by then."""

import msgspec
import numpy as np

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.analysis.review.posterior import has_prior, p_best
from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.game import Game
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.policy import lowest

GRADES = ("good", "inaccuracy", "mistake", "blunder")
GRADE_FROM = (0.05, 0.15, 0.30)  # the gap at which each grade after `good` begins


class Engine(msgspec.Struct, frozen=True, eq=False):
    """What `gittins` makes of each move."""

    pull: Ints
    gap: Floats  # between your machine's index and the lowest

    @property
    def grade(self) -> Ints:
        """Positions in GRADES."""
        return np.searchsorted(GRADE_FROM, self.gap, side="right")


class Moves(msgspec.Struct, frozen=True, eq=False):
    explored: Bools
    ucb_pull: Ints
    p_best: Floats | None
    cost: Floats  # Δ of the pulled machine: the one figure that uses hindsight
    engine: Engine | None


def judge_moves(game: Game, progress: Progress = silent) -> Moves:
    explored, ucb_pull = np.zeros(game.played, bool), np.zeros(game.played, np.int64)
    chance = np.zeros(game.played) if has_prior(game.machines) else None
    for rounds, seen in game.before_each_round("you"):
        pulls = game.pulls["you"][rounds]
        known = np.where(seen.counts > 0, seen.means, np.inf)
        pulled = known[np.arange(len(pulls)), pulls]
        explored[rounds] = np.isinf(pulled) | (pulled > known.min(axis=1))
        ucb_pull[rounds] = game.policy("you").choose(seen)
        if chance is not None:
            chance[rounds] = p_best(game.machines, seen.counts, seen.sums, pulls)
        progress(rounds.stop / game.played)
    return Moves(explored, ucb_pull, chance, game.gaps[game.pulls["you"]], _engine(game))


def _engine(game: Game) -> Engine | None:
    if Gittins.unsuited(game.settings.rules):
        return None
    index = np.vstack([game.settings.policy(Gittins.name).index(seen) for _, seen in game.before_each_round("you")])
    yours = index[np.arange(game.played), game.pulls["you"]]
    return Engine(lowest(index), (yours - index.min(axis=1)).round(6))
