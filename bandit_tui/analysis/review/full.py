"""All that `review --json` holds: the verdict, and slower figures that use hindsight."""

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.analysis.progress import Progress, part, silent
from bandit_tui.analysis.review.move_facts import MoveFacts, move_facts
from bandit_tui.analysis.review.verdict import Verdict, judge
from bandit_tui.analysis.simulation.batch import Batch, play_here, split_seeds, work_per_run
from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game, score_of
from bandit_tui.core.policies.catalog import LADDER
from bandit_tui.core.regret import compare
from bandit_tui.core.rollout import rollout_stretches
from bandit_tui.core.settings import Settings
from bandit_tui.storage.session import Session

_FEWEST_UCB_GAMES = 100
_MOST_UCB_GAMES = 10_000
_WORK_FOR_UCB_GAMES = 1.5e8  # in the units of `work_per_run`; about a second

# The share of the progress bar that is full after each part.
_AFTER_MOVES = 0.2
_AFTER_UCB_GAMES = 0.7


class UCBComparison(msgspec.Struct, frozen=True, eq=False):
    """UCB's pseudo-regret in many games on the same machines, after as many rounds as were played."""

    pseudo_regrets: Floats
    beaten_share: float  # ties count half


class FullReview(msgspec.Struct, frozen=True, eq=False):
    verdict: Verdict
    moves: MoveFacts
    ucb_comparison: UCBComparison
    rivals: dict[str, float]  # total loss on this very ℓ_t


def review_in_full(session: Session, progress: Progress = silent) -> FullReview:
    game = session.game
    return FullReview(
        verdict=judge(session),
        moves=move_facts(game, part(progress, 0, _AFTER_MOVES)),
        ucb_comparison=_compare_with_ucb(game, part(progress, _AFTER_MOVES, _AFTER_UCB_GAMES)),
        rivals=_rivals_totals(game, part(progress, _AFTER_UCB_GAMES, 1)),
    )


def _rivals_totals(game: Game, progress: Progress) -> dict[str, float]:
    rivals = [name for name, policy in LADDER.items() if not policy.unsuited(game.settings.rules)]
    totals = {}
    for done, rival in enumerate(rivals):
        totals[rival] = _total_loss_of(rival, game, part(progress, done / len(rivals), (done + 1) / len(rivals)))
    return totals


def _compare_with_ucb(game: Game, progress: Progress) -> UCBComparison:
    settings = _same_machines_for_any_seed(game)
    first_seed = settings.seed + 1
    seeds = range(first_seed, first_seed + _count_ucb_games(game))
    batches = [
        Batch(settings, settings.ucb, seed_range, game.played) for seed_range in split_seeds(seeds, settings.arms)
    ]
    pseudo_regrets = np.concatenate([result.pseudo_regret for result in play_here(batches, progress)])

    signs = compare(pseudo_regrets, game.score("you").pseudo_regret)
    your_points = (signs + 1) / 2  # 1 for a win, ½ for a tie, 0 for a loss
    return UCBComparison(pseudo_regrets, beaten_share=float(your_points.mean()))


def _same_machines_for_any_seed(game: Game) -> Settings:
    if game.settings.machines is None:
        return replace(game.settings, shuffle=False, means=tuple(game.means.tolist()))
    return replace(game.settings, shuffle=False, machines=game.machines)


def _count_ucb_games(game: Game) -> int:
    affordable = _WORK_FOR_UCB_GAMES / work_per_run(game.played, game.settings.arms)
    in_whole_hundreds = int(round(affordable, -2))
    return min(max(in_whole_hundreds, _FEWEST_UCB_GAMES), _MOST_UCB_GAMES)


def _total_loss_of(rival: str, game: Game, progress: Progress) -> float:
    policy = game.settings.policy(rival)
    pulls = np.zeros(game.played, np.int64)
    done = 0
    for stretch in rollout_stretches(policy, game.settings, game.losses):
        pulls[done : done + len(stretch)] = stretch
        done += len(stretch)
        progress(done / game.played)
    return score_of(pulls, game.losses, game.means).total_loss
