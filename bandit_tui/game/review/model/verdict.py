"""The verdict on a game or a set: who won, and how well they chose at each table."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SIDES, Game, score_of
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Result, result_of
from bandit_tui.core.rollout import rollout
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GamePrices, PlayerPrices, accuracy_of, price_games
from bandit_tui.game.engine.stakes import prices_of_a_policy, table_score, weigh
from bandit_tui.game.review.model.move import Move, stake_moves, ucb_in_your_place
from bandit_tui.storage.history import Summary
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import FILES, Store

_LONGEST_JUDGED = 5_000  # rounds, which a set with stakes can have
LATEST_JUDGED = 50  # so that a long list opens as quickly as a short one


class OtherPolicy(msgspec.Struct, frozen=True):
    """What the policy that a scenario's lesson is about would have done on the same losses."""

    title: str
    total_loss: float
    pulls_of_the_best: int


class Grade(msgspec.Struct, frozen=True):
    """How well one player chose. A game has a score and an accuracy once it ends, unless it is too short."""

    total_price: float
    accuracy: float | None  # which can be below 0, and is given only to programs
    score: float | None  # from 0 to 100, and the one grade that people are shown

    @classmethod
    def of_pulls(cls, prices: PlayerPrices) -> "Grade":
        return cls(prices.total, prices.accuracy, None if prices.accuracy is None else max(prices.accuracy, 0.0))


class TableVerdict(msgspec.Struct, frozen=True, eq=False):
    """The verdict on one game, which may be a table of a set. A game without prices has no moves and no grades."""

    session: Session
    moves: Sequence[Move] = ()
    yours: Grade | None = None
    rivals: Grade | None = None  # with stakes it has none, since it chooses in every round
    usual_score: float | None = None  # the rival's or, with stakes, that of UCB's rule in the player's place
    other_policy: OtherPolicy | None = None

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def score(self) -> float | None:
        return self.yours.score if self.yours else None

    @property
    def margin(self) -> float:
        """The player's lead: the rival's total loss minus their own."""
        return self.game.total_loss("rival") - self.game.total_loss("you")

    @property
    def choices(self) -> float | None:
        """The part of the margin that choices explain: the rival's total price minus yours."""
        if self.yours is None or self.rivals is None:
            return None
        return round(self.rivals.total_price - self.yours.total_price, 6)

    @property
    def luck(self) -> float | None:
        """The rest of the margin."""
        return None if self.choices is None else self.margin - self.choices

    @property
    def key_move(self) -> Move | None:
        """The costliest flagged move or, if all were good, one that was hard."""
        flagged = [move for move in self.moves if move.grade]
        hard = (move for move in self.moves if move.was_hard_and_right)
        return max(flagged, key=lambda move: move.price) if flagged else next(hard, None)


class Verdict(msgspec.Struct, frozen=True, eq=False):
    """The verdict on a session: on each table so far of a set, or on its one game."""

    session: Session
    tables: tuple[TableVerdict, ...]

    @property
    def margin(self) -> float:
        return sum(table.margin for table in self.tables)

    @property
    def result(self) -> Result:
        """Whether the player won, tied or lost, by the totals of all tables."""
        yours, rivals = (sum(table.game.total_loss(side) for table in self.tables) for side in SIDES)
        return result_of(yours, rivals)

    @property
    def score(self) -> float | None:
        """The mean score of the tables, once all are over and if each has one."""
        return self._mean([table.score for table in self.tables])

    @property
    def usual_score(self) -> float | None:
        return self._mean([table.usual_score for table in self.tables])

    def _mean(self, scores: list[float | None]) -> float | None:
        known = [score for score in scores if score is not None]
        return fmean(known) if self.session.is_over and len(known) == len(scores) else None


def judge(session: Session, progress: Progress = silent) -> Verdict:
    return judge_all([session], progress)[0]


def judge_table(table: Session, progress: Progress = silent) -> TableVerdict:
    """Judge one game, and none of the tables that came before it in a set."""
    return _table_verdict(table, price_games([table], progress)[0], progress)


def judge_all(sessions: Sequence[Session], progress: Progress = silent) -> list[Verdict]:
    """Judge games and sets. Games that are judged together share the engine's work."""
    tables = [table for session in sessions for table in session.tables]
    priced = zip(tables, price_games(tables, progress), strict=True)
    judged = (_table_verdict(table, prices, progress) for table, prices in priced)
    return [Verdict(session, tuple(islice(judged, len(session.tables)))) for session in sessions]


def _table_verdict(session: Session, prices: GamePrices | None, progress: Progress) -> TableVerdict:
    verdict = TableVerdict(session)
    if prices:
        verdict = _on_single_pulls(session, prices)
    elif session.game.played and not why_no_prices(session.game.settings):
        verdict = _on_stakes(session, progress)
    return replace(verdict, other_policy=_other_policy(session))


def _on_single_pulls(session: Session, prices: GamePrices) -> TableVerdict:
    you = prices.you
    moves = [
        Move(session.game, row, you.model, you.seen[row], you.of_machines[row], pick, you.model.grade_from)
        for row, pick in enumerate(ucb_in_your_place(session))
    ]
    rivals = Grade.of_pulls(prices.rival)
    return TableVerdict(session, moves, Grade.of_pulls(you), rivals, usual_score=rivals.score)


def _on_stakes(session: Session, progress: Progress) -> TableVerdict:
    game = session.game
    moves = stake_moves(session, progress)
    prices = [move.price for move in moves]
    total = round(sum(prices), 6)
    if not game.finished:
        return TableVerdict(session, moves, Grade(total, None, None))
    start = weigh(moves[0].seen, moves[0].stakes)
    yours = Grade(total, accuracy_of(total, start.edge), table_score(prices, start.par))
    prices_of_ucb = prices_of_a_policy(game, game.settings.ucb, progress)
    return TableVerdict(session, moves, yours, usual_score=table_score(prices_of_ucb, start.par))


def _other_policy(session: Session) -> OtherPolicy | None:
    lesson = session.header.aids.lesson
    if lesson is None or lesson.compare_with is None:
        return None
    game = session.game
    policy = game.settings.stored_policy(lesson.compare_with)
    pulls = rollout(policy, game.settings, game.losses)
    total_loss = score_of(pulls, game.losses, game.means).total_loss
    return OtherPolicy(policy.title, total_loss, int(np.count_nonzero(game.gaps[pulls] == 0)))


def latest_verdicts(
    summaries: Sequence[Summary], progress: Progress = silent, store: Store = FILES
) -> dict[str, Verdict]:
    """Judge those of the latest games that may have prices, by file."""
    short = [summary for summary in summaries[:LATEST_JUDGED] if summary.rounds <= _LONGEST_JUDGED]
    return verdicts_by_file(short, progress, store)


def verdicts_by_file(
    summaries: Sequence[Summary], progress: Progress = silent, store: Store = FILES
) -> dict[str, Verdict]:
    """Judge these games, by file. An unfinished one is left out, since its verdict would be advice."""
    sessions = {}
    for summary in summaries:
        if summary.result is not None:
            with suppress(BanditError):  # it has changed since it was listed
                sessions[summary.file] = store.read(Path(summary.file))
    return dict(zip(sessions, judge_all(list(sessions.values()), progress), strict=True))
