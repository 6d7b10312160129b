"""A review as JSON. The fields are its keys, and machines count from 1."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from bandit_tui.core.game import Show
from bandit_tui.core.regret import Score
from bandit_tui.game.engine.exploring import exploring_pulls
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.long_run.model import has_a_long_run, play_on
from bandit_tui.game.review.model.move import ucb_pulls
from bandit_tui.game.review.model.verdict import Grade, TableVerdict, Verdict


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


class LongRunReport(msgspec.Struct, frozen=True):
    """Both pseudo-regrets after so many `rounds`, if the player stays on `machine`."""

    rounds: int
    machine: int
    you: float
    ucb: float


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
    long_run: LongRunReport | None


class SetReviewReport(msgspec.Struct, frozen=True):
    score: float | None
    tables: list[ReviewReport]


def review_report(verdict: Verdict) -> ReviewReport | SetReviewReport:
    """Return the review of a game, or of each table of a set that has been begun, as JSON data."""
    if not verdict.session.header.set:
        return _game_review(verdict.tables[0])
    return SetReviewReport(set_score(verdict), [_game_review(table) for table in verdict.tables if table.game.played])


def set_score(verdict: Verdict) -> float | None:
    """Return a set's score as programs get it: only if every table has stakes."""
    return verdict.score if all(table.game.settings.stakes for table in verdict.tables) else None


def _game_review(verdict: TableVerdict) -> ReviewReport:
    game = verdict.game
    yours = _score_report(game.score("you"), verdict.yours)
    return ReviewReport(
        seed=game.settings.seed,
        rounds=game.settings.rounds,
        played=game.played,
        you=replace(yours, score=verdict.score) if game.settings.stakes else yours,
        rival=_score_report(game.score("rival"), verdict.rivals),
        moves=list(_move_reports(verdict)),
        margin=verdict.margin,
        margin_from_choices=verdict.choices,
        margin_from_luck=verdict.luck,
        long_run=_long_run_report(verdict) if has_a_long_run(verdict.session) else None,
    )


def _score_report(score: Score, grade: Grade | None) -> ScoreReport:
    report = ScoreReport(score.total_loss, score.regret, score.pseudo_regret, score.luck)
    if grade is None:
        return report
    return replace(report, total_price=grade.total_price, accuracy=grade.accuracy)


def _long_run_report(verdict: TableVerdict) -> LongRunReport:
    run = play_on(verdict.game)
    return LongRunReport(run.rounds, run.machine + 1, float(run.curves.yours[-1]), float(run.curves.ucbs[-1]))


def _move_reports(verdict: TableVerdict) -> Iterator[MoveReport]:
    game = verdict.game
    pulls = game.pulls["you"]
    explored = exploring_pulls(game, "you", verdict.session.header.show)
    picks = ucb_pulls(game)
    costs = game.gaps[pulls]
    for number, row in enumerate(game.move_rows.tolist()):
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
            move = verdict.moves[number]
            report = replace(report, grade=GRADES[move.grade], price=move.price, best_pull=move.best_pull + 1)
        yield report
