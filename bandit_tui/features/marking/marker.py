"""Marks one student's submission on every task of an assignment."""

from collections import defaultdict
from pathlib import PurePosixPath

from bandit_tui.core.arrays import Floats
from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.runs.runner import play_policies
from bandit_tui.features.marking import words
from bandit_tui.features.marking.likeness_words import difference_feedback, difference_reason
from bandit_tui.features.marking.model.likeness.check import check_likeness
from bandit_tui.features.marking.model.marks import RegretComparison, StudentMarks, TaskMark
from bandit_tui.features.marking.model.policy_file import policy_file
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.features.marking.referee.games import Contest
from bandit_tui.features.marking.referee.supervisor import Performance, PolicyToPlay, Supervisor
from bandit_tui.storage.assignments import Assignment, Task


def entry_of(submission: Submission, assignment: Assignment, class_name: str | None = None) -> PolicyToPlay:
    """Return what to run, or raise a `BanditError` that says why there is nothing."""
    file = policy_file(submission, assignment.interface, class_name)
    beside_it = PurePosixPath(file).parent
    given = {str(beside_it / path.name): path for path in assignment.given}
    return PolicyToPlay(
        submission.files | given | {file: submission.files[file]}, file, assignment.interface, class_name
    )


class Marker:
    def __init__(self, assignment: Assignment, supervisor: Supervisor) -> None:
        self._assignment = assignment
        self._supervisor = supervisor
        self._contests = {task.name: Contest.of(task.settings, task.runs) for task in assignment.tasks}
        self._bars = {task.name: self._bar_of(task) for task in assignment.tasks}

    def _bar_of(self, task: Task) -> Floats | float | None:
        if not isinstance(task.regret_below, BuiltinPolicy):
            return task.regret_below
        contest = self._contests[task.name]
        (runs,) = play_policies(contest.settings, [task.regret_below], contest.seeds, jobs=1)
        return runs.pseudo_regret

    def mark(self, submission: Submission) -> StudentMarks:
        marks = []
        tasks_by_note: dict[str, list[str]] = defaultdict(list)
        for task in self._assignment.tasks:
            try:
                entry = entry_of(submission, self._assignment, task.class_name)
                played = self._supervisor.play(entry, self._contests[task.name], task.plays_like is not None)
            except BanditError as error:
                marks.append(TaskMark(task.name, 0, task.points, words.could_not_play(str(error))))
            else:
                marks.append(self._judge(task, played))
                if played.note:
                    tasks_by_note[played.note].append(task.name)
        notes = [*submission.notes, *(f"{', '.join(names)}: {note}" for note, names in tasks_by_note.items())]
        points = sum(mark.points for mark in marks)
        return StudentMarks(submission.student, submission.id, submission.shown_as, points, tuple(marks), tuple(notes))

    def _judge(self, task: Task, played: Performance) -> TaskMark:
        if task.plays_like:
            difference = check_likeness(task.plays_like, played.games)
            if difference is None:
                return TaskMark(task.name, task.points, task.points, words.plays_alike(task))
            feedback = difference_feedback(difference, in_rewards=played.hears_rewards)
            return TaskMark(task.name, 0, task.points, difference_reason(difference), tuple(feedback))
        bar = self._bars[task.name]
        assert bar is not None
        comparison = RegretComparison.of(played.pseudo_regret, bar)
        points = task.points if comparison.is_below else 0
        reason = words.regret_reason(task, comparison)
        return TaskMark(task.name, points, task.points, reason, words.regret_feedback(comparison, played.pseudo_regret))
