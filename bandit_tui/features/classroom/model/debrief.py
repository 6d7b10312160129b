"""What a class's games show together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Result
from bandit_tui.core.settings import Settings
from bandit_tui.features.classroom.model.exploring import Exploring
from bandit_tui.features.classroom.model.students import each_student_once, students_by_file
from bandit_tui.features.classroom.model.submission import Submission, judge_class
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.storage.history import Rejected

_COMMON = 0.25  # of the class, and at least two students


class Average(msgspec.Struct, frozen=True, eq=False):
    """Over the students, round by round."""

    means: Floats
    standard_errors: Floats | None  # one student has none

    @classmethod
    def of(cls, curves: Sequence[Floats]) -> Self:
        if len(curves) < 2:
            return cls(curves[0], None)
        return cls(np.mean(curves, axis=0), np.std(curves, axis=0, ddof=1) / np.sqrt(len(curves)))


class Mistake(msgspec.Struct, frozen=True, eq=False):
    kind: Kind
    students: int
    share_of_price: float
    example: Move
    made_by: str


class Debrief(msgspec.Struct, frozen=True, eq=False):
    verdicts: list[Verdict]  # one for each student
    results: Counter[Result]
    regret: Average
    rival_regret: Average
    exploring: Exploring
    mistake: Mistake | None
    left_out: int  # games that are unfinished, repeated or of another kind
    rejected: list[Rejected]

    @property
    def settings(self) -> Settings:
        return self.verdicts[0].game.settings


def make_debrief(paths: Sequence[Path], progress: Progress = silent) -> Debrief:
    """Of the kind of game that most students finished."""
    judged = list(judge_class(paths, progress))
    rejected = [each for each in judged if isinstance(each, Rejected)]
    games = [each for each in judged if isinstance(each, Verdict)]
    verdicts = _largest_pool(games)
    if not verdicts:
        first_reason = "".join(f" ({each.file}: {each.reason})" for each in rejected[:1])
        raise BanditError(f"there is no finished game in {paths[0]}{first_reason}")
    return Debrief(
        verdicts=verdicts,
        results=Counter(verdict.game.result for verdict in verdicts),
        regret=Average.of([verdict.game.pseudo_regret_curve("you") for verdict in verdicts]),
        rival_regret=Average.of([verdict.game.pseudo_regret_curve("rival") for verdict in verdicts]),
        exploring=Exploring.of(verdicts),
        mistake=_costliest_common_mistake(verdicts),
        left_out=len(games) - len(verdicts),
        rejected=rejected,
    )


def _largest_pool(games: list[Verdict]) -> list[Verdict]:
    by_file = {}
    pools = defaultdict(list)
    for verdict in games:
        submission = Submission.of(verdict)
        by_file[submission.file] = verdict
        pools[submission.pool].append(submission)
    owners = students_by_file([submission for pool in pools.values() for submission in pool])
    students: list[list[Submission]] = [each_student_once(pool, owners) for pool in pools.values()]
    return [by_file[student.file] for student in max(students, key=len, default=list[Submission]())]


def _costliest_common_mistake(verdicts: list[Verdict]) -> Mistake | None:
    """If no kind is common, the costliest of all."""
    made: dict[Kind, dict[Verdict, list[Move]]] = defaultdict(lambda: defaultdict(list))
    for verdict in verdicts:
        for move in verdict.moves:
            if move.price >= NEGLIGIBLE:
                made[move.kind][verdict].append(move)
    if not made:
        return None
    prices = {kind: sum(move.price for moves in made[kind].values() for move in moves) for kind in made}
    common = [kind for kind in made if len(made[kind]) >= max(2, _COMMON * len(verdicts))]
    kind = max(common or prices, key=lambda kind: prices[kind])

    # A typical case: among each student's worst, the middle one. One with a single answer is better for a room.
    worst = {verdict: max(moves, key=lambda move: move.price) for verdict, moves in made[kind].items()}
    clear = [verdict for verdict, move in worst.items() if np.count_nonzero(move.prices < NEGLIGIBLE) == 1]
    cases = sorted(clear or worst, key=lambda verdict: worst[verdict].price)
    typical = cases[len(cases) // 2]
    share = prices[kind] / sum(prices.values())
    return Mistake(kind, len(worst), share, worst[typical], typical.session.header.player)
