"""The one verdict on a game: who won, how well they chose, and what luck did."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Ints
from bandit_tui.core.deal import rollout
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SIDES, Game, score_of
from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Result, result_of
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GamePrices, accuracy_of, price_games
from bandit_tui.game.engine.stakes import engine_pulls, table_score
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move, MoveRun, StakeMove, costly_runs, stake_moves, ucb_pulls
from bandit_tui.storage.history import Summary
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import FILES, Store

_VISIBLE = 0.1  # the least difference that shows at one decimal
_LONGEST_JUDGED = 5_000  # rounds, which a set with stakes can have
LATEST_JUDGED = 50  # so that a long list opens as quickly as a short one


class OtherPolicy(msgspec.Struct, frozen=True):
    """What the policy that a scenario's lesson is about would have done on the same losses."""

    title: str
    total_loss: float
    pulls_of_the_best: int


class TableVerdict(msgspec.Struct, frozen=True, eq=False):
    """The exact judgement of a game with stakes."""

    moves: list[StakeMove]
    engine_pulls: Ints  # in each round, on the same losses
    is_finished: bool

    @property
    def total_price(self) -> float:
        return round(sum(move.price for move in self.moves), 6)

    @property
    def score(self) -> float | None:
        if not self.is_finished:
            return None
        return table_score((move.price for move in self.moves), self.moves[0].par)

    @property
    def accuracy(self) -> float | None:
        return accuracy_of(self.total_price, self.moves[0].weighing.edge) if self.is_finished else None

    @property
    def key_move(self) -> StakeMove:
        """The move that mattered most: the costliest flagged one or, if all were good, the hardest."""
        costliest = max(self.moves, key=lambda move: move.price)
        if costliest.grade:
            return costliest
        return max(self.moves, key=lambda move: (move.was_hard_and_right, move.difficulty))


class Verdict(msgspec.Struct, frozen=True, eq=False, dict=True):
    session: Session
    prices: GamePrices | None = None  # None for a game without them, and until the verdict is complete
    comparison: OtherPolicy | None = None
    is_complete: bool = False
    table: TableVerdict | None = None  # takes the place of `prices` in a game with stakes
    earlier: tuple["Verdict", ...] = ()  # on the tables of a set that came before this one

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def margin(self) -> float:
        """The player's lead: the rival's total loss minus their own."""
        return self.game.total_loss("rival") - self.game.total_loss("you")

    @property
    def choices(self) -> float | None:
        """The part of the margin that choices explain: the rival's total price minus yours."""
        if self.prices is None:
            return None
        return round(self.prices.rival.total - self.prices.you.total, 6)

    @property
    def luck(self) -> float | None:
        """The rest of the margin."""
        if self.choices is None:
            return None
        return self.margin - self.choices

    @cached_property
    def moves(self) -> list[Move]:
        """The player's moves, or none if they have no prices."""
        if self.table:
            return list(self.table.moves)
        if self.prices is None:
            return []
        yours = self.prices.you
        picks = ucb_pulls(self.game).tolist()
        if self.session.header.was_begun_as_rated:
            picks = [None] * self.game.played
        return [
            Move(self.game, row, yours.model, yours.seen[row], yours.of_machines[row], pick)
            for row, pick in enumerate(picks)
        ]

    @cached_property
    def runs(self) -> list[MoveRun]:
        if self.table:  # every move with stakes stands alone
            costly = [MoveRun((move,)) for move in self.moves if move.price >= NEGLIGIBLE]
            return sorted(costly, key=lambda run: run.price, reverse=True)
        return costly_runs(self.moves)

    @property
    def flagged_rounds(self) -> list[int]:
        return [move.row + 1 for move in self.moves if move.grade]

    @property
    def score(self) -> float | None:
        return self.table.score if self.table else None

    @property
    def tables(self) -> tuple["Verdict", ...]:
        """The verdicts on every game so far of a set, or else this one."""
        return (*self.earlier, self)

    @property
    def whole_margin(self) -> float:
        """The player's final lead over the rival, through all tables."""
        return sum(table.margin for table in self.tables)

    @property
    def whole_result(self) -> Result:
        """Whether the player won, tied or lost, by the totals of all tables."""
        yours, rivals = (sum(table.game.total_loss(side) for table in self.tables) for side in SIDES)
        return result_of(yours, rivals)

    @property
    def set_score(self) -> float | None:
        """The mean score of the tables, once the set is over and if each has one."""
        scores = [table.score for table in self.tables if table.score is not None]
        if not self.session.is_over or len(scores) < len(self.session.tables):
            return None
        return fmean(scores)

    @property
    def grade(self) -> float | None:
        """What a class is ranked by: a set's score, or else the accuracy."""
        return self.set_score if self.session.header.set else self.accuracy

    @property
    def accuracy(self) -> float | None:
        """The player's accuracy, with stakes or without. None until the game ends, or where it has no prices."""
        if self.table:
            return self.table.accuracy
        return self.prices.you.accuracy if self.prices else None

    def move_at(self, row: int) -> Move:
        """Return the move that this round belongs to, in a game that has prices."""
        return self.moves[self.game.settings.move_at(row)]

    @property
    def only_machine(self) -> int | None:
        """The machine that every pull went to, if there is one."""
        pulled = np.unique(self.game.pulls["you"])
        if len(pulled) != 1:
            return None
        return int(pulled[0])

    @property
    def was_misled(self) -> bool:
        """Whether the player chose better than the rival on what was known, and yet has more pseudo-regret."""
        excess = self.game.score("you").pseudo_regret - self.game.score("rival").pseudo_regret
        return (self.choices or 0) >= _VISIBLE and excess >= _VISIBLE

    @property
    def bad_start(self) -> tuple[int, Tally] | None:
        """The best machine, and the position in which it had most disappointed while the player passed it over."""
        if self.prices is None:
            return None
        best = int(self.game.means.argmin())
        seen = self.prices.you.seen
        believed = self.prices.you.model.believed_means(seen)
        looked_worse = believed[:, best] > paid(believed, self.game.pulls["you"])
        disappointment = np.where(looked_worse, seen.sums[:, best] - seen.counts[:, best] * self.game.means[best], 0)
        if disappointment.max() <= 0:
            return None
        return best, seen[int(disappointment.argmax())]

    @property
    def copied_the_rival(self) -> bool:
        return np.array_equal(self.game.pulls["you"], self.game.pulls["rival"])


def judge(session: Session, progress: Progress = silent) -> Verdict:
    return judge_all([session], progress)[0]


def judge_all(sessions: Sequence[Session], progress: Progress = silent) -> list[Verdict]:
    """Judge games and sets. Games that are judged together share the engine's work."""
    tables = [table for session in sessions for table in session.tables]
    judged = (
        Verdict(table, prices, _comparison(table), is_complete=True, table=_table_verdict(table, progress))
        for table, prices in zip(tables, price_games(tables, progress), strict=True)
    )
    verdicts = []
    for session in sessions:
        *earlier, last = islice(judged, len(session.earlier) + 1)
        verdicts.append(replace(last, earlier=tuple(earlier)))
    return verdicts


def _table_verdict(session: Session, progress: Progress) -> TableVerdict | None:
    game = session.game
    if not game.settings.stakes or not game.played or why_no_prices(game.settings):
        return None
    return TableVerdict(stake_moves(session, progress), engine_pulls(game, progress), game.finished)


def _comparison(session: Session) -> OtherPolicy | None:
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
