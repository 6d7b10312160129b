"""Marks one student's submission on every task of an assignment. A 0 needs evidence against the student's own work."""

from collections import defaultdict
from pathlib import PurePosixPath
from typing import TypeAlias

from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import first_few
from bandit_tui.core.user_code.choice import is_named_policy, policy_files
from bandit_tui.features.marking import words
from bandit_tui.features.marking.model.gradebook import StudentMarks, TaskMark
from bandit_tui.features.marking.model.likeness.check import check_likeness, references_of
from bandit_tui.features.marking.model.regret_bar import RegretBar, most_games
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.referee.games import Contest, Performance
from bandit_tui.features.marking.referee.sitting import PolicyToPlay, Sitting
from bandit_tui.features.marking.words import difference_feedback, difference_reason
from bandit_tui.storage.assignments import Assignment, Task

_MOST_ENTRIES = 5


def entries_of(submission: Submission, assignment: Assignment, class_name: str | None) -> list[PolicyToPlay]:
    """Return every policy that the student may have meant, or raise a `BanditError` that says why there is none."""
    entries = []
    for attempt in (submission, *submission.other_attempts):
        if attempt.problem:
            raise BanditError(attempt.problem)
        for file in policy_files(attempt.outlines, class_name):
            given = {str(PurePosixPath(file).parent / path.name): path for path in assignment.given}
            files = attempt.files | given | {file: attempt.files[file]}
            shown_as = attempt.shown_files[file]
            entries.append(PolicyToPlay(files, file, shown_as, assignment.interface, class_name, attempt.doubts))
    if len(entries) > _MOST_ENTRIES:
        raise BanditError(f"too many files may hold the policy: {first_few([entry.file for entry in entries])}")
    return entries


class LikenessJudge:
    """Judges a task that asks for the play of some policy."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.contest = replace(Contest.of(task.settings, task.runs), keeps_games=True)
        self._references = references_of(task.plays_like, self.contest.settings)

    def judge(self, played: Performance) -> TaskMark:
        task = self.task
        reference, difference = check_likeness(self._references, played.games, task.tolerance)
        if difference is None:
            return TaskMark(task.name, task.points, task.points, words.plays_alike(task.runs, reference.spec))
        feedback = difference_feedback(difference, in_rewards=played.hears_rewards)
        return TaskMark(task.name, 0, task.points, difference_reason(difference), tuple(feedback))


class RegretJudge:
    """Judges a task that asks for a low regret."""

    def __init__(self, task: Task) -> None:
        assert task.regret_below is not None
        self.task = task
        contest = Contest.of(task.settings, task.runs, most_games(task.settings))
        self._bar = RegretBar(task.regret_below, contest.games)
        self.contest = replace(contest, enough=self._bar.is_settled_by)

    def judge(self, played: Performance) -> TaskMark:
        task = self.task
        found = self._bar.compare(played.regrets)
        reason = words.regret_reason(task, found)
        if found.is_below is False:
            return TaskMark(task.name, 0, task.points, reason, words.regret_feedback(played.regrets))
        return TaskMark(task.name, task.points if found.is_below else None, task.points, reason)


Judge: TypeAlias = LikenessJudge | RegretJudge


class Marker:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._judges = [LikenessJudge(task) if task.plays_like else RegretJudge(task) for task in assignment.tasks]

    def mark(self, submission: Submission, sitting: Sitting) -> StudentMarks:
        marks = []
        tasks_by_note: dict[str, list[str]] = defaultdict(list)
        for judge in self._judges:
            mark, its_notes = self._mark_task(submission, judge, sitting)
            marks.append(mark)
            for note in dict.fromkeys(its_notes):
                tasks_by_note[note].append(mark.name)
        notes = [*submission.notes, *(f"{', '.join(names)}: {note}" for note, names in tasks_by_note.items())]
        decided = [mark.points for mark in marks if mark.points is not None]
        points = sum(decided) if len(decided) == len(marks) else None
        return StudentMarks(submission.student, submission.id, submission.shown_as, points, tuple(marks), tuple(notes))

    def _mark_task(self, submission: Submission, judge: Judge, sitting: Sitting) -> tuple[TaskMark, list[str]]:
        """Mark every policy that may be meant, and return their mark if they agree, with the notes on them."""
        task = judge.task
        try:
            entries = entries_of(submission, self._assignment, task.class_name)
        except BanditError as error:
            return TaskMark(task.name, None, task.points, words.could_not_play(error)), []
        marks = {}
        notes = []
        for entry in entries:
            played = sitting.play(entry, judge.contest)
            marks[entry.shown_as] = mark = _mark_of(played, judge)
            notes += played.doubts if mark.points else []
            if mark.points and is_named_policy(entry.file) and len(marks) == 1 and not submission.other_attempts:
                break  # whatever else lies beside it, such as the template
        if len({each.points for each in marks.values()}) > 1:
            return TaskMark(task.name, None, task.points, words.marks_differ(marks)), notes
        return mark, notes


def _mark_of(played: Performance, judge: Judge) -> TaskMark:
    """Mark one policy. A pass is a pass, but any doubt about how it was played leaves a failure undecided."""
    task = judge.task
    if played.error:
        mark = TaskMark(task.name, 0 if played.is_at_fault else None, task.points, words.could_not_play(played.error))
    else:
        mark = judge.judge(played)
    if played.doubts and not mark.points:
        return replace(mark, points=None, reason=" ".join([*played.doubts, mark.reason]))
    return mark
