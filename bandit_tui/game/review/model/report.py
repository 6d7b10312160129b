"""A game and its review as JSON. The fields are the keys."""

from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import finite_or_none
from bandit_tui.core.game import Game, Show, Side
from bandit_tui.core.observed import Tally
from bandit_tui.core.regret import Score
from bandit_tui.game.engine.prices import GRADES, exploring_pulls
from bandit_tui.game.long_run.model import has_a_long_run, play_on
from bandit_tui.game.review.model.move import ucb_pulls
from bandit_tui.game.review.model.verdict import Grade, TableVerdict, Verdict, judge
from bandit_tui.storage.session import Session


class SideReport(msgspec.Struct, frozen=True):
    pulls: list[int]
    losses: list[float]
    counts: list[int]
    empirical_means: list[float | None]  # None for a machine not yet pulled
    index: list[float | None]  # for the coming round; None where it is not finite
    total_loss: float
    regret: float
    pseudo_regret: float


class OpeningReport(msgspec.Struct, frozen=True):
    pulls: int
    loss: float  # their total


class GameReport(msgspec.Struct, frozen=True):
    """Always in losses."""

    seed: int
    rounds: int
    played: int
    means: list[float]
    you: SideReport
    rival: SideReport
    stakes: list[int] | None
    opening: list[OpeningReport] | None  # for each machine


def game_report(game: Game, first_machine: int = 1) -> GameReport:
    """Return a game as JSON data, with machines counted from `first_machine`."""
    return GameReport(
        seed=game.settings.seed,
        rounds=game.settings.rounds,
        played=game.played,
        means=game.means.tolist(),
        you=_side_report(game, "you", first_machine),
        rival=_side_report(game, "rival", first_machine),
        stakes=list(game.settings.stakes) if game.settings.stakes else None,
        opening=_opening_report(game.opening.tally) if game.opening else None,
    )


def _opening_report(tally: Tally) -> list[OpeningReport]:
    return [OpeningReport(int(pulls), loss) for pulls, loss in zip(tally.counts, tally.sums.tolist(), strict=True)]


def _side_report(game: Game, side: Side, first_machine: int) -> SideReport:
    seen = game.observed(side)
    counts = seen.counts[0]
    means = np.where(counts > 0, seen.means[0], np.nan)
    index = game.policy(side).index(seen)[0]
    score = game.score(side)
    return SideReport(
        pulls=(game.pulls[side] + first_machine).tolist(),
        losses=game.paid(side).tolist(),
        counts=counts.astype(int).tolist(),
        empirical_means=finite_or_none(means),
        index=finite_or_none(index),
        total_loss=score.total_loss,
        regret=score.regret,
        pseudo_regret=score.pseudo_regret,
    )


class SetReport(msgspec.Struct, frozen=True):
    score: float | None  # None until the set is over, and unless every table has a score
    tables: list[GameReport]


def session_report(session: Session, first_machine: int = 1) -> GameReport | SetReport:
    """Return a game or a set as JSON data. A table that has not been reached is left out."""
    if not session.header.set:
        return game_report(session.game, first_machine)
    tables = [game_report(table.game, first_machine) for table in session.tables]
    return SetReport(set_score(judge(session)) if session.is_over else None, tables)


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
