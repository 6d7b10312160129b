"""A game as JSON. The fields are its keys."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import finite_or_none
from bandit_tui.core.game import Game, Side
from bandit_tui.core.observed import Tally
from bandit_tui.game.review.model.report import set_score
from bandit_tui.game.review.model.verdict import judge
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
