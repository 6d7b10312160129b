"""A class's session files, grouped by game and ranked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import compare
from bandit_tui.core.settings import Settings
from bandit_tui.features.classroom.model.students import (
    certain_student,
    each_student_once,
    plain_name,
    students_by_file,
)
from bandit_tui.features.classroom.model.submission import Conditions, Submission, judge_class
from bandit_tui.storage.history import Rejected


class Placing(msgspec.Struct, frozen=True):
    submission: Submission
    rank: int | None  # an unfinished game has none
    marks: tuple[str, ...]


class Table(msgspec.Struct, frozen=True):
    """Everyone who played one game; or, pooled, games that differ only in their seed."""

    placings: list[Placing]
    students: list[Submission]  # each once, and only those who finished
    is_pooled: bool
    by_accuracy: bool

    @property
    def example(self) -> Submission:
        """The game that describes the table: one that may show everything, if there is one."""
        return max((placing.submission for placing in self.placings), key=lambda each: each.allowed.means)

    @property
    def settings(self) -> Settings:
        return self.example.settings

    @property
    def shows_settings(self) -> bool:
        """Whether the settings may be shown. They hold the seed, and any listed means."""
        allowed = self.example.allowed
        return allowed.means or (allowed.seed and self.settings.listed is None)


class Standings(msgspec.Struct, frozen=True):
    tables: list[Table]  # the most played first
    rejected: list[Rejected]


def make_standings(
    paths: Sequence[Path],
    pooled: bool = False,
    by_accuracy: bool = False,
    reveal: bool = False,
    progress: Progress = silent,
) -> Standings:
    rejected = []
    groups: dict[Conditions, list[Submission]] = defaultdict(list)
    fingerprints: Counter[bytes] = Counter()
    for judged in judge_class(paths, progress):
        if isinstance(judged, Rejected):
            rejected.append(judged)
        else:
            submission = Submission.of(judged, reveal)
            groups[submission.pool if pooled else submission.conditions].append(submission)
            fingerprints[submission.fingerprint] += 1

    copied = {each for each, count in fingerprints.items() if count > 1}
    students = students_by_file([submission for group in groups.values() for submission in group])
    largest_first = sorted(groups.values(), key=len, reverse=True)
    return Standings([_table(group, students, copied, pooled, by_accuracy) for group in largest_first], rejected)


def _table(
    submissions: list[Submission], students: dict[str, str], copied: set[bytes], pooled: bool, by_accuracy: bool
) -> Table:
    """Games without an accuracy are ranked by their loss."""
    finished = [submission for submission in submissions if submission.finished]
    by_accuracy = by_accuracy and all(submission.accuracy is not None for submission in finished)
    final_scores = np.array([_to_minimize(submission, by_accuracy) for submission in finished])
    games_of_student = Counter(students[submission.file] for submission in submissions)
    games_with_name = Counter(plain_name(submission) for submission in submissions)
    placings = []
    for submission in submissions:
        marks = submission.marks
        shares_a_name = not certain_student(submission) and games_with_name[plain_name(submission)] > 1
        if shares_a_name or games_of_student[students[submission.file]] > 1 or submission.fingerprint in copied:
            marks += ("duplicate",)
        rank = _rank(_to_minimize(submission, by_accuracy), final_scores) if submission.finished else None
        placings.append(Placing(submission, rank, marks))
    return Table(sorted(placings, key=_table_order), each_student_once(submissions, students), pooled, by_accuracy)


def _to_minimize(submission: Submission, by_accuracy: bool) -> float:
    if by_accuracy and submission.accuracy is not None:
        return -submission.accuracy
    return submission.total_loss


def _rank(score: float, final_scores: Floats) -> int:
    """Players who tie share a rank."""
    return int(np.count_nonzero(compare(final_scores, score) < 0)) + 1


def _table_order(placing: Placing) -> tuple[int, int, float]:
    """Those who played the most rounds come first. Pseudo-regret breaks ties."""
    return -placing.submission.played, placing.rank or 0, placing.submission.pseudo_regret or 0
