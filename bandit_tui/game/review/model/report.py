"""A review as JSON. The fields are its keys, and machines count from 1."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from bandit_tui.core.game import Show
from bandit_tui.core.regret import Score
from bandit_tui.game.engine.exploring import exploring_pulls
from bandit_tui.game.engine.prices import GRADES, PlayerPrices
from bandit_tui.game.review.model.move import ucb_pulls
from bandit_tui.game.review.model.verdict import Verdict


class ScoreReport(msgspec.Struct, frozen=True):
    total_loss: float
    regret: float
    pseudo_regret: float
    luck: float
    total_price: float | None = None
    accuracy: float | None = None
    score: float | None = None


class MoveReport(msgspec.Struct, frozen=True, kw_only=True):
    t: int
    pull: int
    stake: int
    explored: bool
    ucb_pull: int
    cost: float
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
    moves: list[MoveReport]
    margin: float
    margin_from_choices: float | None
    margin_from_luck: float | None


class SetReviewReport(msgspec.Struct, frozen=True):
    score: float | None
    tables: list[ReviewReport]


def review_report(verdict: Verdict) -> ReviewReport | SetReviewReport:
    """Return the review of a game, or of each table of a set that has been begun, as JSON data."""
    if not verdict.session.header.set:
        return _game_review(verdict)
    return SetReviewReport(verdict.set_score, [_game_review(table) for table in verdict.tables if table.game.played])


def _game_review(verdict: Verdict) -> ReviewReport:
    game = verdict.game
    prices = verdict.prices
    yours = _score_report(game.score("you"), prices.you if prices else None)
    if table := verdict.table:
        yours = replace(yours, total_price=table.total_price, accuracy=table.accuracy, score=table.score)
    return ReviewReport(
        seed=game.settings.seed,
        rounds=game.settings.rounds,
        played=game.played,
        you=yours,
        rival=_score_report(game.score("rival"), prices.rival if prices else None),
        moves=list(_move_reports(verdict)),
        margin=verdict.margin,
        margin_from_choices=verdict.choices,
        margin_from_luck=verdict.luck,
    )


def _score_report(score: Score, prices: PlayerPrices | None) -> ScoreReport:
    report = ScoreReport(score.total_loss, score.regret, score.pseudo_regret, score.luck)
    if prices is None:
        return report
    return replace(report, total_price=prices.total, accuracy=prices.accuracy)


def _move_reports(verdict: Verdict) -> Iterator[MoveReport]:
    game = verdict.game
    pulls = game.pulls["you"]
    explored = exploring_pulls(game, "you", verdict.session.header.show)
    picks = ucb_pulls(game)
    costs = game.gaps[pulls]
    for row in game.move_rows.tolist():
        stake = len(game.settings.rounds_of_move(row))
        report = MoveReport(
            t=row + 1,
            pull=pulls.item(row) + 1,
            stake=stake,
            explored=explored.item(row),
            ucb_pull=picks.item(row) + 1,
            cost=stake * costs.item(row),
            by=game.by[row],
            show=game.show[row],
        )
        if verdict.moves:
            move = verdict.move_at(row)
            report = replace(report, grade=GRADES[move.grade], price=move.price, best_pull=move.best_pull + 1)
        yield report
