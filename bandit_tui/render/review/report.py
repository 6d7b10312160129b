"""A review as JSON. The fields are its keys, and machines count from 1."""

import msgspec
from msgspec.structs import replace

from bandit_tui.analysis.review.moves import GRADES, Moves
from bandit_tui.analysis.review.steps import Review
from bandit_tui.core.game import Game, Show
from bandit_tui.core.regret import Score


class ScoreReport(msgspec.Struct, frozen=True):
    total_loss: float
    regret: float
    pseudo_regret: float
    luck: float


class RivalReport(msgspec.Struct, frozen=True):
    policy: str
    total_loss: float


class MoveReport(msgspec.Struct, frozen=True, kw_only=True):
    t: int
    pull: int
    explored: bool
    ucb_pull: int
    p_best: float | None = None  # None for machines without a prior
    cost: float
    engine_pull: int | None = None  # these three are None in a game that the engine cannot play
    engine_gap: float | None = None
    grade: str | None = None
    by: str
    show: Show


class ReviewReport(msgspec.Struct, frozen=True):
    seed: int
    rounds: int
    played: int
    you: ScoreReport
    rival: ScoreReport
    beats_ucb_share: float
    ucb_games: int
    rivals: list[RivalReport]
    moves: list[MoveReport]


def review_report(review: Review) -> ReviewReport:
    """Of a review that is complete."""
    assert review.moves is not None
    assert review.standing is not None
    game = review.game
    return ReviewReport(
        seed=game.settings.seed,
        rounds=game.settings.rounds,
        played=game.played,
        you=_score_report(game.score("you")),
        rival=_score_report(game.score("rival")),
        beats_ucb_share=review.standing.beaten_share,
        ucb_games=len(review.standing.pseudo_regrets),
        rivals=[RivalReport(policy, total_loss) for policy, total_loss in review.rivals.items()],
        moves=[_move_report(game, review.moves, row) for row in range(game.played)],
    )


def _score_report(score: Score) -> ScoreReport:
    return ScoreReport(score.total_loss, score.regret, score.pseudo_regret, score.luck)


def _move_report(game: Game, moves: Moves, row: int) -> MoveReport:
    report = MoveReport(
        t=row + 1,
        pull=game.pulls["you"].item(row) + 1,
        explored=moves.explored.item(row),
        ucb_pull=moves.ucb_pull.item(row) + 1,
        cost=moves.cost.item(row),
        by=game.by[row],
        show=game.show[row],
    )
    if moves.p_best is not None:
        report = replace(report, p_best=moves.p_best.item(row))
    if moves.engine is not None:
        report = replace(
            report,
            engine_pull=moves.engine.pull.item(row) + 1,
            engine_gap=moves.engine.gap.item(row),
            grade=GRADES[moves.engine.grade[row]],
        )
    return report
