"""Plays each submission in a process of its own, within limits of time and memory."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from functools import partial

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.progress import Progress
from bandit_tui.core.runs.findings import Finding, NotRepeatable, SharedStream
from bandit_tui.core.runs.runner import play_policies
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted, printable
from bandit_tui.core.user_code.child import Child, Ended
from bandit_tui.core.user_code.child_main import Send
from bandit_tui.features.marking.model.tournament import Played, Submission
from bandit_tui.kit.own_policies.file_policy import FilePolicy, PythonFile
from bandit_tui.kit.own_policies.words import finding_text
from bandit_tui.storage.history import Rejected

MOST_MB = 1_024
_POLL_SECONDS = 0.03
_GRACE = 1  # seconds for a child to say where it is stuck
_TO_START = 60  # seconds for Python itself, on a busy machine


class Contest(msgspec.Struct, frozen=True):
    settings: Settings
    seeds: range
    timeout: float

    def too_slow(self, place: str = "") -> str:
        return (
            f"the policy did not finish {counted(len(self.seeds), 'game')} within {self.timeout:g} s{place}. "
            "Look for a loop that never ends, or make it faster"
        )


class _Begun(msgspec.Struct, frozen=True):
    """The message that a submission's file has been read, from which its time limit runs."""


def mark_all(
    submissions: Sequence[Submission], contest: Contest, at_once: int, progress: Progress
) -> list[Played | Rejected]:
    """Play every submission, `at_once` at a time, and return the outcomes in the order given."""
    outcomes: dict[int, Played | Rejected] = {}
    running: dict[int, _Marking] = {}
    try:
        while len(outcomes) < len(submissions):
            number = len(outcomes) + len(running)
            if len(running) < at_once and number < len(submissions):
                running[number] = _Marking(submissions[number], contest)
                continue
            time.sleep(_POLL_SECONDS)
            for number, marking in list(running.items()):
                if outcome := marking.outcome():
                    outcomes[number] = outcome
                    running.pop(number).child.close()
            progress(len(outcomes) / len(submissions))
    finally:
        for marking in running.values():
            marking.child.close()
    return [outcomes[number] for number in sorted(outcomes)]


class _Marking:
    def __init__(self, submission: Submission, contest: Contest) -> None:
        self._name = submission.name
        self._contest = contest
        self._deadline = time.monotonic() + _TO_START
        self.child = Child(partial(_play, submission, contest))

    def outcome(self) -> Played | Rejected | None:
        """Return the submission's scores or why it failed, or None while it is still playing."""
        match self.child.next_message():
            case _Begun():
                self._deadline = time.monotonic() + self._contest.timeout + _GRACE
            case Played() as played:
                return played
            case str(reason):
                return Rejected.of(self._name, reason)
            case Ended():
                return Rejected(self._name, "the policy ended its own process, or crashed Python")
        if self.child.megabytes > MOST_MB:
            return Rejected(self._name, f"the policy took more than {MOST_MB:,} MB of memory. Look for a growing list")
        if time.monotonic() > self._deadline:
            return Rejected(self._name, self._contest.too_slow())
        return None


# The rest runs in the child.


def _play(submission: Submission, contest: Contest, send: Send) -> None:
    findings: list[Finding] = []
    try:
        file = PythonFile.read(submission.path, submission.folder)
        os.chdir(file.folders[0])  # where its data files are
        send(_Begun())
        threading.Timer(contest.timeout, _say_where_it_is_stuck, (file, contest, send)).start()
        policy = FilePolicy.find(file)
        (runs,) = play_policies(contest.settings, [policy], contest.seeds, jobs=1, tell=findings.append)
    except BanditError as error:
        send(str(error))
    else:
        notes = [finding_text(each) for each in findings if isinstance(each, NotRepeatable | SharedStream)]
        if policy.note:
            notes.append(printable(policy.note))
        send(Played(submission.name, policy.spec, runs.pseudo_regret, tuple(notes)))


def _say_where_it_is_stuck(file: PythonFile, contest: Contest, send: Send) -> None:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    send(contest.too_slow(file.place(traceback.extract_stack(frame))))
