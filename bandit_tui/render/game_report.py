"""A game as JSON."""

from typing import Any

import numpy as np

from bandit_tui.core.arrays import finite_or_none
from bandit_tui.core.game import SIDES, Game


def game_report(game: Game, first_machine: int = 1) -> dict[str, Any]:
    """Always in losses. The index is for the coming round."""
    report: dict[str, Any] = {
        "seed": game.settings.seed,
        "rounds": game.settings.rounds,
        "played": game.played,
        "means": game.means.tolist(),
    }
    for side in SIDES:
        seen, score = game.observed(side), game.score(side)
        report[side] = {
            "pulls": (game.pulls[side] + first_machine).tolist(),
            "losses": game.paid(side).tolist(),
            "counts": seen.counts[0].astype(int).tolist(),
            "empirical_means": finite_or_none(np.where(seen.counts, seen.means, np.nan)[0]),
            "index": finite_or_none(game.policy(side).index(seen)[0]),
            "total_loss": score.total_loss,
            "regret": score.regret,
            "pseudo_regret": score.pseudo_regret,
        }
    return report
