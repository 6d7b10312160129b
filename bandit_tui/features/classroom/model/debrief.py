"""What a class's games show together, and the mistake that cost it most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Side
from bandit_tui.core.observed import running_total
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.builtin.greedy import EpsilonGreedy, ExploreThenCommit, Greedy, UniformPlay
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import KLUCB, MOSS, UCB, UCBDelta
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Result
from bandit_tui.core.settings import Settings
from bandit_tui.features.classroom.model.hand_ins import HandIn, each_student_once, judge_class, students_by_file
from bandit_tui.features.classroom.model.record import CLASS_ROUNDS
from bandit_tui.game.engine.prices import exploring_pulls, would_explore
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict, judge_all
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.kit.figure import Level
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.scenarios import HIGH_STAKES, load_scenario
from bandit_tui.storage.session import GameSet, Session

_COMMON = 0.25  # of the class, and at least two students
DEBRIEF_VIEWS = ("Result", "Exploring", "Score", "Luck", "Mistake")
# Each rival's mean score in that game. docs/engine.md gives the method.
RIVAL_LEVELS = [
    Level(ExploreThenCommit.title, 11),
    Level(UniformPlay.title, 12),
    Level(UCB.title, 56),
    Level(UCBDelta.title, 61),
    Level(MOSS.title, 66),
    Level(Thompson.title, 77),
    Level(EpsilonGreedy.title, 83),
    Level(KLUCB.title, 87),
    Level(Greedy.title, 91),
    Level(Gittins.title, 100),
]


class Mistake(msgspec.Struct, frozen=True, eq=False):
    """A kind of mistake, how widely it was made, and one student's move as an example."""

    kind: Kind
    students: int
    share_of_price: float
    example: Move
    made_by: str


def costliest_common_mistake(verdicts: list[Verdict]) -> Mistake | None:
    """Return the costliest kind of mistake among the common ones, or among all if none is common."""
    made: dict[Kind, dict[Verdict, list[Move]]] = defaultdict(lambda: defaultdict(list))
    for verdict in verdicts:
        for move in chain.from_iterable(table.moves for table in verdict.tables):
            if _is_a_mistake(move):
                made[move.kind][verdict].append(move)
    if not made:
        return None
    prices = {kind: sum(move.price for moves in made[kind].values() for move in moves) for kind in made}
    common = [kind for kind in made if len(made[kind]) >= max(2, _COMMON * len(verdicts))]
    kind = max(common or prices, key=lambda kind: prices[kind])

    example, verdict = _typical_case(made[kind])
    share = prices[kind] / sum(prices.values())
    return Mistake(kind, len(made[kind]), share, example, verdict.session.header.player)


def _typical_case(made: dict[Verdict, list[Move]]) -> tuple[Move, Verdict]:
    """Return the middle one of each student's worst moves, among those that make the best question for a room."""
    worst = [(max(moves, key=lambda move: (_merit(move)[1], move.price)), verdict) for verdict, moves in made.items()]
    most_merit = max(_merit(move) for move, _ in worst)
    cases = sorted((case for case in worst if _merit(case[0]) == most_merit), key=lambda case: case[0].price)
    return cases[len(cases) // 2]


def _merit(move: Move) -> tuple[bool, bool]:
    """Tell whether a move has a single right answer, and whether it is a stake from which there was still to learn."""
    has_one_answer = int(np.count_nonzero(move.prices < NEGLIGIBLE)) == 1
    return has_one_answer, len(move.stakes) > 1


def _is_a_mistake(move: Move) -> bool:
    """Tell whether a move had a price. With stakes it must be flagged, since its student was told that it was good."""
    return move.grade > 0 if move.stakes else move.price >= NEGLIGIBLE


class Exploring(msgspec.Struct, frozen=True, eq=False):
    """The share of the students whose move explored, move by move."""

    students: Floats
    rival: Floats | None  # with stakes it has none, since the rival chooses in every round
    engine: Floats | None  # in the students' positions

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> Self:
        tables = [table for verdict in verdicts for table in verdict.tables]
        has_stakes = any(table.game.settings.stakes for table in tables)
        return cls(
            students=_shares(verdicts, partial(_exploring_moves, side="you")),
            rival=None if has_stakes else _shares(verdicts, partial(_exploring_moves, side="rival")),
            engine=_shares(verdicts, _engine_explores) if all(table.moves for table in tables) else None,
        )


def _shares(verdicts: Sequence[Verdict], holds: Callable[[TableVerdict], Bools]) -> Floats:
    """Return for each move the share of the students for whom something holds, which is asked table by table."""
    by_student = [np.concatenate([holds(table) for table in verdict.tables]) for verdict in verdicts]
    return np.asarray(np.mean(by_student, axis=0))


def _exploring_moves(table: TableVerdict, side: Side) -> Bools:
    return exploring_pulls(table.game, side, table.session.header.show)[table.game.move_rows]


def _engine_explores(table: TableVerdict) -> Bools:
    return np.array([would_explore(move.model, move.seen, move.best_pull) for move in table.moves])


def _pseudo_regret_by_move(verdict: Verdict, side: Side) -> Floats:
    """Return a side's pseudo-regret after 0, 1, … of the student's moves, through all tables."""
    games = [table.game for table in verdict.tables]
    of_moves = [np.add.reduceat(game.gaps[game.pulls[side]], game.move_rows) for game in games]
    return running_total(np.concatenate(of_moves))


class Average(msgspec.Struct, frozen=True, eq=False):
    """The mean of a curve over the students, move by move."""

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
        games = [verdict.tables[-1] for verdict in verdicts]
        return cls(
            luck=fmean(abs(each.luck or 0) for each in games),
            choices=fmean(abs(each.choices or 0) for each in games),
            unlucky=sum((each.choices or 0) > 0 and each.game.result == "lost" for each in games),
            lucky=sum((each.choices or 0) < 0 and each.game.result == "won" for each in games),
        )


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
        return self.verdicts[0].session.game.settings

    @property
    def set(self) -> GameSet | None:
        return self.verdicts[0].session.header.set or None

    @property
    def step(self) -> str:
        """What the charts count: rounds or, with stakes or several tables, moves."""
        return "move" if self.set or self.settings.stakes else "round"

    @property
    def rival(self) -> str:
        return self.settings.rival_policy.title

    @property
    def scores(self) -> list[float]:
        """Each student's score, in the order of the verdicts. It is empty unless all have one."""
        found = [verdict.score for verdict in self.verdicts]
        return [] if None in found else [score for score in found if score is not None]

    @property
    def share_of_upsets(self) -> float | None:
        """Among the pairs of students of whom one chose better, the share in which that one had the smaller lead."""
        grades = np.array(self.scores)
        leads = np.array([verdict.margin for verdict in self.verdicts])
        chose_better = grades[:, None] > grades
        if not chose_better.any():
            return None
        return float((leads[:, None] < leads)[chose_better].mean())

    @property
    def rival_levels(self) -> list[Level]:
        """What to compare with: the rules of thumb, every rival in the usual single game, or the class's own rival."""
        if self.set:
            is_dealt = self.set.title == load_scenario(HIGH_STAKES).title
            return [Level(rule.title, rule.mean_score) for rule in reversed(RULES_OF_THUMB) if is_dealt]
        usual_game = make_settings(Options(seed=self.settings.seed, rounds=CLASS_ROUNDS))
        if self.settings == usual_game and self.verdicts[0].session.header.show == "blind":
            return RIVAL_LEVELS
        return [self.usual_level] if self.usual_level else []

    @property
    def usual_level(self) -> Level | None:
        """The rival's mean score in the students' own games or, with stakes, that of UCB's rule in their places."""
        scores = [verdict.usual_score for verdict in self.verdicts if verdict.usual_score is not None]
        name = f"{UCB.title}'s rule" if self.settings.stakes else self.rival
        return Level(name, round(fmean(scores))) if scores else None


class Slide(msgspec.Struct, frozen=True):
    """The view of the debrief that is on the projector, and what the lecturer has revealed."""

    view: str = DEBRIEF_VIEWS[0]
    names: bool = False
    answer: bool = False
    votes: tuple[int, ...] | None = None  # for each machine, once the mistake has been put to the class

    def turned(self, steps: int) -> Self:
        return replace(self, view=DEBRIEF_VIEWS[(DEBRIEF_VIEWS.index(self.view) + steps) % len(DEBRIEF_VIEWS)])

    def with_names_toggled(self) -> Self:
        """Hide the names, or show them on a view that has some."""
        return replace(self, names=not self.names, view=self.view if self.names or self.view == "Mistake" else "Score")

    def with_answer_toggled(self) -> Self:
        """Go to the mistake or, once there, show or hide its answer."""
        return replace(self, answer=not self.answer) if self.view == "Mistake" else replace(self, view="Mistake")


def make_debrief(paths: Sequence[Path], progress: Progress = silent) -> Debrief:
    """Debrief the kind of game that most students finished, counting each student once."""
    judged = list(judge_class(paths, progress))
    rejected = [each for each in judged if isinstance(each, Rejected)]
    games = [each for each in judged if isinstance(each, Verdict)]
    verdicts = _largest_pool(games)
    if not verdicts:
        first_reason = "".join(f" ({each.file}: {each.reason})" for each in rejected[:1])
        raise BanditError(f"there is no finished game in {paths[0]}{first_reason}")
    return _debrief(verdicts, len(games) - len(verdicts), rejected)


def debrief_of_sessions(sessions: Sequence[Session]) -> Debrief:
    """Debrief a host's own games, which need no verifying."""
    finished = [session for session in sessions if session.is_over]
    if not finished:
        raise BanditError("no one has finished the game, so there is nothing to debrief")
    return _debrief(judge_all(finished), len(sessions) - len(finished), rejected=[])


def _debrief(verdicts: list[Verdict], left_out: int, rejected: list[Rejected]) -> Debrief:
    return Debrief(
        verdicts=verdicts,
        results=Counter(verdict.result for verdict in verdicts),
        regret=Average.of([_pseudo_regret_by_move(verdict, "you") for verdict in verdicts]),
        rival_regret=Average.of([_pseudo_regret_by_move(verdict, "rival") for verdict in verdicts]),
        exploring=Exploring.of(verdicts),
        luck=LuckAndChoices.of(verdicts),
        mistake=costliest_common_mistake(verdicts),
        left_out=left_out,
        rejected=rejected,
    )


def _largest_pool(games: list[Verdict]) -> list[Verdict]:
    """Return the games that most students finished. A host's later games count only where they stand alone."""
    first_game = min((game.session.header.class_game or 1 for game in games if game.session.is_over), default=1)
    games = [game for game in games if (game.session.header.class_game or 1) == first_game]
    by_file = {}
    pools = defaultdict(list)
    for verdict in games:
        hand_in = HandIn.of(verdict)
        by_file[hand_in.file] = verdict
        pools[hand_in.pool].append(hand_in)
    owners = students_by_file([hand_in for pool in pools.values() for hand_in in pool])
    students: list[list[HandIn]] = [each_student_once(pool, owners) for pool in pools.values()]
    return [by_file[student.file] for student in max(students, key=len, default=list[HandIn]())]
