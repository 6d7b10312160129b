"""A review as JSON. The fields are its keys, and machines count from 1."""

import msgspec
from msgspec.structs import replace

from bandit_tui.analysis.review.full import FullReview
from bandit_tui.analysis.review.prices import GRADES, PlayerPrices
from bandit_tui.core.game import Show
from bandit_tui.core.regret import Score


class ScoreReport(msgspec.Struct, frozen=True):
    total_loss: float
    regret: float
    pseudo_regret: float
    luck: float
    total_price: float | None = None
    accuracy: float | None = None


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
    engine_pull: int | None = None  # these two are None in a game that `gittins` cannot play
    engine_gap: float | None = None
    grade: str | None = None  # this and the last two are None in a game without prices
    by: str
    show: Show
    price: float | None = None
    best_pull: int | None = None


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
    margin: float
    margin_from_choices: float | None
    margin_from_luck: float | None


def review_report(review: FullReview) -> ReviewReport:
    verdict = review.verdict
    game = verdict.game
    prices = verdict.prices
    return ReviewReport(
        seed=game.settings.seed,
        rounds=game.settings.rounds,
        played=game.played,
        you=_score_report(game.score("you"), prices.you if prices else None),
        rival=_score_report(game.score("rival"), prices.rival if prices else None),
        beats_ucb_share=review.ucb_comparison.beaten_share,
        ucb_games=len(review.ucb_comparison.pseudo_regrets),
        rivals=[RivalReport(policy, total_loss) for policy, total_loss in review.rivals.items()],
        moves=[_move_report(review, row) for row in range(game.played)],
        margin=verdict.margin,
        margin_from_choices=verdict.choices,
        margin_from_luck=verdict.luck,
    )


def _score_report(score: Score, prices: PlayerPrices | None) -> ScoreReport:
    report = ScoreReport(score.total_loss, score.regret, score.pseudo_regret, score.luck)
    if prices is None:
        return report
    return replace(report, total_price=prices.total, accuracy=prices.accuracy)


def _move_report(review: FullReview, row: int) -> MoveReport:
    game = review.verdict.game
    facts = review.moves
    report = MoveReport(
        t=row + 1,
        pull=game.pulls["you"].item(row) + 1,
        explored=facts.explored.item(row),
        ucb_pull=facts.ucb_pull.item(row) + 1,
        cost=facts.cost.item(row),
        by=game.by[row],
        show=game.show[row],
    )
    if facts.p_best is not None:
        report = replace(report, p_best=facts.p_best.item(row))
    if facts.gittins is not None:
        report = replace(report, engine_pull=facts.gittins.pull.item(row) + 1, engine_gap=facts.gittins.gap.item(row))
    if review.verdict.moves:
        move = review.verdict.moves[row]
        report = replace(report, grade=GRADES[move.grade], price=move.price, best_pull=move.best_pull + 1)
    return report
