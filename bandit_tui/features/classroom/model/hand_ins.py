"""The games that a class handed in: verified, priced, and matched to their students.

A file's path says whose it is, since the name in it is often a login that a whole room shares. A student is the id that
a course site put into the path, or else a folder of their own. Any other file is a student by itself.
"""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.deal import deal_losses
from bandit_tui.core.errors import FileError
from bandit_tui.core.game import SHOW_LEVELS, Game, Show, score_of
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Score, result_of
from bandit_tui.core.rollout import rollout
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import folded, printable
from bandit_tui.game.review.model.report import set_score
from bandit_tui.game.review.model.verdict import Verdict, judge_all
from bandit_tui.storage.disclosure import Disclosure, disclose, shown_if
from bandit_tui.storage.hand_ins import class_sessions, site_name_in
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.reader import first_difference
from bandit_tui.storage.session import GameSet, Session, encode_header

_FEWEST_TIMED_PULLS = 3  # fewer could agree by chance
_LOSSES_JUDGED_AT_ONCE = 100_000  # games that are judged together share the engine's work
_MOST_NAMES_OF_A_STUDENT = 2  # a login, and a name that they typed
_MOST_GAMES_UNDER_A_SHARED_NAME = 3  # a folder with more is taken for a group that shares a login


class Conditions(msgspec.Struct, frozen=True):
    """The facts that two games must share for their results to be compared."""

    seed: int | None
    rounds: int
    machines: tuple[Machine, ...] | tuple[str | None, int, float | None]
    sigma: float
    alpha: float
    rival: tuple[str | float, ...]
    show: Show
    stakes: tuple[int, ...]
    on_record: tuple[object, ...]  # the opening, or else the records
    of_the_set: tuple[object, ...] = ()  # a set's title, and its numbers of tables and of moves
    class_game: int = 1  # which of a host's games it is

    @classmethod
    def of(cls, session: Session) -> Self:
        session = session.tables[0]  # the first table's seed tells one set from another
        settings = session.game.settings
        return cls(
            seed=settings.seed,
            rounds=settings.rounds,
            machines=session.game.machines,
            sigma=settings.sigma,
            alpha=settings.alpha,
            rival=settings.rival_policy.identity,
            show=session.header.show,
            stakes=settings.stakes or (),
            on_record=settings.records or settings.opening or (),
            of_the_set=_size_of(session.header.set) if session.header.set else (),
            class_game=session.header.class_game or 1,
        )

    @classmethod
    def but_for_the_seed(cls, session: Session) -> Self:
        if session.header.set:
            first = cls.of(session)  # whose tables may come in any order
            rivals = tuple(sorted({table.settings.rival for table in session.header.set.tables}))
            show = max((table.show for table in session.header.set.tables), key=SHOW_LEVELS.index)
            return cls(None, 0, (), 0, 0, rivals, show, (), (), first.of_the_set, first.class_game)
        settings = session.game.settings
        dealt = (settings.family, settings.arms, settings.noise)
        return replace(cls.of(session), seed=None, machines=settings.listed or dealt)


def _size_of(game_set: GameSet) -> tuple[str, int, int]:
    moves = sum(table.settings.moves for table in game_set.tables)
    return game_set.title, len(game_set.tables), moves


class HandIn(msgspec.Struct, frozen=True):
    """One game that a student handed in, cut down so that a thousand long games fit in memory."""

    player: str
    student_id: str | None  # from a host's roster
    file: str
    started: datetime
    settings: Settings
    conditions: Conditions
    pool: Conditions
    played: int
    allowed: Disclosure
    total_loss: float
    regret: float | None  # these two are None where they may not be shown
    pseudo_regret: float | None
    rival_score: Score | None  # over the whole game, so None unless the means may be shown
    accuracy: float | None  # for programs; people are shown the score
    score: float | None
    rivals_grade: float | None
    marks: tuple[str, ...]
    is_hosted: bool
    finished: bool
    set_title: str | None  # a set counts as one game: its tables are added up, and its score is its accuracy
    fingerprint: bytes  # two files that share it are copies of one game

    @classmethod
    def of(cls, verdict: Verdict, reveal: bool = False) -> Self:
        session = verdict.session
        allowed = disclose(session, reveal)
        games = [table.game for table in verdict.tables]
        last = verdict.tables[-1]
        accuracy = last.yours.accuracy if last.yours else None
        score = _total([game.score("you") for game in games])
        return cls(
            player=session.header.player,
            student_id=printable(session.header.student_id) if session.header.student_id else None,
            file=printable(str(session.path)),
            started=session.header.started,
            settings=session.game.settings,
            conditions=Conditions.of(session),
            pool=Conditions.but_for_the_seed(session),
            played=sum(game.played for game in games),
            allowed=allowed,
            total_loss=score.total_loss,
            regret=shown_if(allowed.rival, score.regret),
            pseudo_regret=shown_if(allowed.means, score.pseudo_regret),
            rival_score=_total([_whole_score_of_rival(game) for game in games]) if allowed.means else None,
            accuracy=set_score(verdict) if session.header.set else accuracy,
            score=verdict.score,
            rivals_grade=last.rivals.score if last.rivals and not session.header.set else None,
            marks=session.marks,
            is_hosted=bool(session.header.hosted),
            finished=session.is_over,
            set_title=session.header.set.title if session.header.set else None,
            fingerprint=_fingerprint(session),
        )

    @property
    def is_always_pooled(self) -> bool:
        """Whether it is one seat of a host's set or homework, which only makes sense beside the other seats."""
        return self.is_hosted and bool(self.set_title or self.student_id)

    def beats_the_rival(self, by_accuracy: bool = False) -> bool:
        if by_accuracy and self.score is not None and self.rivals_grade is not None:
            return self.score > self.rivals_grade
        return self.rival_score is not None and result_of(self.total_loss, self.rival_score.total_loss) == "won"


def _total(scores: Sequence[Score]) -> Score:
    return Score(
        total_loss=sum(score.total_loss for score in scores),
        regret=sum(score.regret for score in scores),
        pseudo_regret=sum(score.pseudo_regret for score in scores),
    )


def _whole_score_of_rival(game: Game) -> Score:
    """Return the rival's score over all rounds, even if the player stopped early."""
    if game.finished:
        return game.score("rival")
    settings = game.settings
    losses = deal_losses(settings.seed, game.machines, settings.rounds)
    return score_of(rollout(settings.rival_policy, settings, losses), losses, game.means)


def _fingerprint(session: Session) -> bytes:
    """Hash the pulls and their times. Untimed pulls could agree by chance, so the header and folder count too."""
    pulls = np.concatenate([table.game.pulls["you"] for table in session.tables])
    ms = np.concatenate([table.game.ms for table in session.tables])
    content = pulls.tobytes() + ms.tobytes()
    if np.count_nonzero(ms) < _FEWEST_TIMED_PULLS:
        content += encode_header(session.header) + os.fsencode(session.path.parent if session.path else "")
    return hashlib.sha256(content).digest()


def judge_class(paths: Sequence[Path], progress: Progress = silent) -> Iterator[Verdict | Rejected]:
    """Yield a verdict on each of a class's files, or reject a file that is unreadable or not what its seed deals."""
    if not any(os.path.lexists(path) for path in paths):
        raise FileError(paths[0], "no such file or folder")
    waiting: list[Session] = []
    losses = 0
    for read, share in class_sessions(paths, any_losses=True):
        if isinstance(read, Rejected):
            yield read
        elif difference := first_difference(read):
            yield Rejected.of(str(read.path), difference)
        else:
            waiting.append(read)
            losses += read.game.losses.size
        if losses > _LOSSES_JUDGED_AT_ONCE:
            yield from judge_all(waiting)
            waiting = []
            losses = 0
        progress(share)
    yield from judge_all(waiting)


def students_by_file(hand_ins: Sequence[HandIn]) -> dict[str, str]:
    """Return, for each file, a key that is the same for all the files of one student."""
    students = {each.file: student for each in hand_ins if (student := certain_student(each))}
    others = [each for each in hand_ins if each.file not in students]
    return students | _students_below(others, depth=0)


def _students_below(hand_ins: list[HandIn], depth: int) -> dict[str, str]:
    """Tell apart the files whose paths agree in their first `depth` parts."""
    students = {}
    folders: dict[str, list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        parts = Path(hand_in.file).absolute().parts
        if len(parts) == depth + 1:
            students[hand_in.file] = hand_in.file
        else:
            folders[str(Path(*parts[: depth + 1]))].append(hand_in)
    is_a_wrapper = len(folders) == 1 and not students
    are_students = not is_a_wrapper and _are_mostly_personal(list(folders.values()))
    for folder, inside in folders.items():
        if are_students and not _holds_several_students(inside):
            students |= {hand_in.file: folder for hand_in in inside}
        else:
            students |= _students_below(inside, depth + 1)
    return students


def certain_student(hand_in: HandIn) -> str | None:
    """Return a key for the student if a host or a course site vouches for who they are."""
    if hand_in.is_hosted:  # a host gives each student one game
        return hand_in.file
    if found := site_name_in(Path(hand_in.file).absolute()):
        return f"id {found.key}"
    return None


def _are_mostly_personal(folders: list[list[HandIn]]) -> bool:
    """Tell the folders of students from those of groups, such as Monday's and Tuesday's, by the names in them."""
    names_by_folder = [{folded(hand_in.player) for hand_in in folder} for folder in folders]
    folders_with_name = Counter(name for names in names_by_folder for name in names)
    personal = 0
    for folder, names in zip(folders, names_by_folder, strict=True):
        is_its_own = all(folders_with_name[name] == 1 for name in names)
        if len(names) == 1 and (is_its_own or len(folder) <= _MOST_GAMES_UNDER_A_SHARED_NAME):
            personal += 1
    return 2 * personal >= len(folders)


def _holds_several_students(inside: list[HandIn]) -> bool:
    """Tell whether a folder that stands among the students' own, such as "late", is not one student's."""
    names = {folded(hand_in.player) for hand_in in inside}
    subfolders = {Path(hand_in.file).parent for hand_in in inside}
    return len(names) > _MOST_NAMES_OF_A_STUDENT or (len(names) > 1 and len(subfolders) > 1)


def each_student_once(hand_ins: Sequence[HandIn], students: Mapping[str, str]) -> list[HandIn]:
    """Return each student's earliest finished game, without copies of other games."""
    seen: set[str | bytes] = set()
    firsts = []
    for hand_in in sorted(hand_ins, key=lambda each: (each.started, "retried" in each.marks)):
        if hand_in.finished:
            identities: set[str | bytes] = {students[hand_in.file], hand_in.fingerprint}
            if not identities & seen:
                firsts.append(hand_in)
            seen |= identities
    return firsts
