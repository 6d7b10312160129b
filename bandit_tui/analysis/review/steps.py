"""A game in perspective: its moves, its standing among UCB's games, and the other rivals' results."""

from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.analysis.progress import Progress, part, silent
from bandit_tui.analysis.review.moves import Moves, judge_moves
from bandit_tui.analysis.simulation.batch import Batch, split_seeds
from bandit_tui.analysis.simulation.workers import play_here
from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.observed import paid
from bandit_tui.core.policies.catalog import LADDER
from bandit_tui.core.regret import compare
from bandit_tui.core.rollout import rollout_stretches

_MOST_GAMES, _FEWEST_GAMES = 10_000, 100
_WORK = 1.5e8  # rounds × games × (machines + 10): about a second


class UCBComparison(msgspec.Struct, frozen=True, eq=False):
    """UCB's pseudo-regret in many games on the same machines, after as many rounds as were played."""

    pseudo_regrets: Floats
    beaten_share: float  # ties count half


class Review(msgspec.Struct, frozen=True, eq=False):
    """The slow parts are missing until they are ready."""

    game: Game
    moves: Moves | None = None
    standing: UCBComparison | None = None
    rivals: dict[str, float] = msgspec.field(default_factory=dict)  # total loss on this very ℓ_t


def review_steps(game: Game, progress: Progress = silent) -> Iterator[Review]:
    """The review, each time with one more part. The last is complete."""
    if not game.played:
        raise BanditError("this game has no rounds to review")
    yield (review := Review(game, judge_moves(game, part(progress, 0, 0.2))))
    yield (review := replace(review, standing=_standing(game, part(progress, 0.2, 0.7))))
    names = [name for name, policy in LADDER.items() if not policy.unsuited(game.settings.rules)]
    for k, name in enumerate(names):
        step = part(part(progress, 0.7, 1), k / len(names), (k + 1) / len(names))
        yield (review := replace(review, rivals=review.rivals | {name: _total_loss(game, name, step)}))


def _standing(game: Game, progress: Progress) -> UCBComparison:
    settings = game.settings
    games = int(np.clip(round(_WORK / (game.played * (settings.arms + 10)), -2), _FEWEST_GAMES, _MOST_GAMES))
    if settings.machines is None:
        fixed = replace(settings, shuffle=False, means=tuple(game.means.tolist()))
    else:
        fixed = replace(settings, shuffle=False, machines=game.machines)
    seeds = split_seeds(range(settings.seed + 1, settings.seed + 1 + games), settings.arms)
    blocks = [Batch(fixed, game.policy("you"), some) for some in seeds]
    found = np.concatenate([played.pseudo_regret for played in play_here(blocks, progress, game.played)])
    return UCBComparison(found, float(np.mean(compare(found, game.score("you").pseudo_regret) + 1) / 2))


def _total_loss(game: Game, name: str, progress: Progress) -> float:
    pulls, done = np.zeros(game.played, np.int64), 0
    for stretch in rollout_stretches(game.settings.policy(name), game.settings, game.losses):
        pulls[done : done + len(stretch)] = stretch
        done += len(stretch)
        progress(done / game.played)
    return float(paid(game.losses, pulls).cumsum()[-1])  # summed in the order of play, as a game does
