"""What a class's games show together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.builtin.greedy import EpsilonGreedy, ExploreThenCommit, Greedy, UniformPlay
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import KLUCB, MOSS, UCB, UCBDelta
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Result
from bandit_tui.core.settings import Settings
from bandit_tui.features.classroom.model.hand_ins import HandIn, each_student_once, judge_class, students_by_file
from bandit_tui.game.engine.exploring import explores, exploring_pulls
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.kit.figure import Level
from bandit_tui.storage.history import Rejected

DEBRIEF_VIEWS = ("Result", "Exploring", "Accuracy", "Luck", "Mistake")
CLASS_ROUNDS = 40  # of a class's game, unless the lecturer asks for another
# Each rival's mean accuracy in that game. docs/engine.md gives the method.
RIVAL_LEVELS = [
    Level(UniformPlay.title, 3),
    Level(ExploreThenCommit.title, 3),
    Level(UCB.title, 56),
    Level(UCBDelta.title, 61),
    Level(MOSS.title, 66),
    Level(Thompson.title, 77),
    Level(EpsilonGreedy.title, 83),
    Level(KLUCB.title, 87),
    Level(Greedy.title, 91),
    Level(Gittins.title, 100),
]
_COMMON = 0.25  # of the class, and at least two students


class Exploring(msgspec.Struct, frozen=True, eq=False):
    """The share of the games in which a pull explored, round by round."""

    students: Floats
    rival: Floats
    engine: Floats | None  # in the students' positions

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> Self:
        students = [exploring_pulls(each.game, "you", each.session.header.show) for each in verdicts]
        rival = [exploring_pulls(each.game, "rival", each.session.header.show) for each in verdicts]
        priced = [each.prices.you for each in verdicts if each.prices]
        engine = [explores(each.seen.counts, each.model.believed_means(each.seen), each.best_pulls) for each in priced]
        return cls(np.mean(students, axis=0), np.mean(rival, axis=0), np.mean(engine, axis=0) if engine else None)


class Average(msgspec.Struct, frozen=True, eq=False):
    """The mean of a curve over the students, round by round."""

    means: Floats
    standard_errors: Floats | None  # one student has none

    @classmethod
    def of(cls, curves: Sequence[Floats]) -> Self:
        if len(curves) < 2:
            return cls(curves[0], None)
        return cls(np.mean(curves, axis=0), np.std(curves, axis=0, ddof=1) / np.sqrt(len(curves)))


class LuckAndChoices(msgspec.Struct, frozen=True):
    """How far luck and choices moved a student's lead on average, and how many results went against the choices."""

    luck: float
    choices: float
    unlucky: int
    lucky: int

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> Self:
        return cls(
            luck=fmean(abs(verdict.luck or 0) for verdict in verdicts),
            choices=fmean(abs(verdict.choices or 0) for verdict in verdicts),
            unlucky=sum((verdict.choices or 0) > 0 and verdict.game.result == "lost" for verdict in verdicts),
            lucky=sum((verdict.choices or 0) < 0 and verdict.game.result == "won" for verdict in verdicts),
        )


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
    luck: LuckAndChoices
    mistake: Mistake | None
    left_out: int  # games that are unfinished, repeated or of another kind
    rejected: list[Rejected]

    @property
    def settings(self) -> Settings:
        return self.verdicts[0].game.settings

    @property
    def rival(self) -> str:
        return self.settings.rival_policy.title

    @property
    def accuracies(self) -> list[float]:
        """Each student's accuracy, in the order of the verdicts. The list is empty for a game that has no accuracy."""
        found = [verdict.accuracy for verdict in self.verdicts]
        return [accuracy for accuracy in found if accuracy is not None]

    @property
    def rival_levels(self) -> list[Level]:
        """The accuracies to compare with: every rival's in the usual game, or else that of the class's own rival."""
        usual_game = make_settings(Options(seed=self.settings.seed, rounds=CLASS_ROUNDS))
        if self.settings == usual_game and self.verdicts[0].session.header.show == "blind":
            return RIVAL_LEVELS
        rivals = [verdict.prices.rival.accuracy or 0 for verdict in self.verdicts if verdict.prices]
        return [Level(self.rival, round(fmean(rivals)))] if rivals else []


class Slide(msgspec.Struct, frozen=True):
    """The view of the debrief that is on the projector, and what the lecturer has revealed."""

    view: str = DEBRIEF_VIEWS[0]
    names: bool = False
    answer: bool = False

    def turned(self, steps: int) -> Self:
        return replace(self, view=DEBRIEF_VIEWS[(DEBRIEF_VIEWS.index(self.view) + steps) % len(DEBRIEF_VIEWS)])

    def with_names_toggled(self) -> Self:
        """Hide the names, or show them on a view that has some."""
        return replace(
            self, names=not self.names, view=self.view if self.names or self.view == "Mistake" else "Accuracy"
        )

    def with_answer_toggled(self) -> Self:
        """Go to the mistake or, once there, show or hide its answer."""
        return replace(self, answer=not self.answer) if self.view == "Mistake" else replace(self, view="Mistake")


def make_debrief(paths: Sequence[Path], progress: Progress = silent) -> Debrief:
    """Debrief the kind of game that most students finished, counting each student once."""
    judged = [_unless_a_set(each) for each in judge_class(paths, progress)]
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
        luck=LuckAndChoices.of(verdicts),
        mistake=_costliest_common_mistake(verdicts),
        left_out=len(games) - len(verdicts),
        rejected=rejected,
    )


def _unless_a_set(judged: Verdict | Rejected) -> Verdict | Rejected:
    if isinstance(judged, Verdict) and judged.session.header.set:
        reason = "it is a set of tables, which standings can rank and a debrief cannot show"
        return Rejected.of(str(judged.session.path), reason)
    return judged


def _largest_pool(games: list[Verdict]) -> list[Verdict]:
    by_file = {}
    pools = defaultdict(list)
    for verdict in games:
        hand_in = HandIn.of(verdict)
        by_file[hand_in.file] = verdict
        pools[hand_in.pool].append(hand_in)
    owners = students_by_file([hand_in for pool in pools.values() for hand_in in pool])
    students: list[list[HandIn]] = [each_student_once(pool, owners) for pool in pools.values()]
    return [by_file[student.file] for student in max(students, key=len, default=list[HandIn]())]


def _costliest_common_mistake(verdicts: list[Verdict]) -> Mistake | None:
    """Return the costliest kind of mistake among the common ones, or among all if none is common."""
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
