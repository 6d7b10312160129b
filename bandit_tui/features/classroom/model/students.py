"""Who handed in which file.

The path decides, since a name in a file is often just a login that a whole computer room shares. A student is the id
that a course site put into the path, or else a folder of their own. Any other file is a student by itself.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from bandit_tui.core.text import folded
from bandit_tui.features.classroom.model.submission import Submission

_COURSE_SITES = (
    re.compile(r"([^\\/]+_\d+)_assignsubmission_"),  # Moodle: Ann Lee_1042_assignsubmission_file
    re.compile(r"[\\/][^\W\d_]+(?:_LATE)?_(\d+)_\d+_[^\\/]+$"),  # Canvas: leeann_1042_9001_game.jsonl
    re.compile(r"([^\\/]+)_attempt_\d{4}-"),  # Blackboard: Homework_s1042_attempt_2026-10-01-09-00-00_game.jsonl
)
_MOST_NAMES_OF_A_STUDENT = 2  # a login, and a name that they typed
_MOST_GAMES_UNDER_A_SHARED_NAME = 3  # a folder with more is taken for a group that shares a login


def students_by_file(submissions: Sequence[Submission]) -> dict[str, str]:
    """Return, for each file, a key that is the same for all the files of one student."""
    students = {each.file: student for each in submissions if (student := certain_student(each))}
    others = [each for each in submissions if each.file not in students]
    return students | _students_below(others, depth=0)


def _students_below(submissions: list[Submission], depth: int) -> dict[str, str]:
    """Tell apart the files whose paths agree in their first `depth` parts."""
    students = {}
    folders: dict[str, list[Submission]] = defaultdict(list)
    for submission in submissions:
        parts = Path(submission.file).absolute().parts
        if len(parts) == depth + 1:
            students[submission.file] = submission.file
        else:
            folders[str(Path(*parts[: depth + 1]))].append(submission)
    is_a_wrapper = len(folders) == 1 and not students
    are_students = not is_a_wrapper and _are_mostly_personal(list(folders.values()))
    for folder, inside in folders.items():
        if are_students and not _holds_several_students(inside):
            students |= {submission.file: folder for submission in inside}
        else:
            students |= _students_below(inside, depth + 1)
    return students


def certain_student(submission: Submission) -> str | None:
    """Return a key for the student if a host or a course site vouches for who they are."""
    if submission.is_hosted:  # a host gives each student one game
        return submission.file
    for pattern in _COURSE_SITES:
        if found := pattern.search(str(Path(submission.file).absolute())):
            return f"id {found[1]}"
    return None


def _are_mostly_personal(folders: list[list[Submission]]) -> bool:
    """Tell the folders of students from those of groups, such as Monday's and Tuesday's, by the names in them."""
    names_by_folder = [{plain_name(submission) for submission in folder} for folder in folders]
    folders_with_name = Counter(name for names in names_by_folder for name in names)
    personal = 0
    for folder, names in zip(folders, names_by_folder, strict=True):
        is_its_own = all(folders_with_name[name] == 1 for name in names)
        if len(names) == 1 and (is_its_own or len(folder) <= _MOST_GAMES_UNDER_A_SHARED_NAME):
            personal += 1
    return 2 * personal >= len(folders)


def _holds_several_students(inside: list[Submission]) -> bool:
    """Tell whether a folder that stands among the students' own, such as "late", is not one student's."""
    names = {plain_name(submission) for submission in inside}
    subfolders = {Path(submission.file).parent for submission in inside}
    return len(names) > _MOST_NAMES_OF_A_STUDENT or (len(names) > 1 and len(subfolders) > 1)


def plain_name(submission: Submission) -> str:
    """Return the player's name without what differs between two typings of it."""
    return folded(submission.player)


def each_student_once(submissions: Sequence[Submission], students: Mapping[str, str]) -> list[Submission]:
    """Return each student's earliest finished game, without copies of other games."""
    seen: set[str | bytes] = set()
    firsts = []
    for submission in sorted(submissions, key=lambda each: (each.started, "retried" in each.marks)):
        if submission.finished:
            identities: set[str | bytes] = {students[submission.file], submission.fingerprint}
            if not identities & seen:
                firsts.append(submission)
            seen |= identities
    return firsts
