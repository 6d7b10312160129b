"""Verdicts for the list of games."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bandit_tui.analysis.progress import Progress, silent
from bandit_tui.analysis.review.verdict import Verdict, judge_all
from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import MAX_PRICED_ROUNDS
from bandit_tui.storage.history import Summary
from bandit_tui.storage.reader import read_session

LATEST_JUDGED = 50  # so that a long list opens as quickly as a short one


def latest_verdicts(summaries: Sequence[Summary], progress: Progress = silent) -> dict[str, Verdict]:
    """Of those among the latest games that may have prices."""
    short = [summary for summary in summaries[:LATEST_JUDGED] if summary.rounds <= MAX_PRICED_ROUNDS]
    return verdicts_by_file(short, progress)


def verdicts_by_file(summaries: Sequence[Summary], progress: Progress = silent) -> dict[str, Verdict]:
    """An unfinished game gets none, since that would be advice on how to go on."""
    sessions = {}
    for summary in summaries:
        if summary.result is not None:
            with suppress(BanditError):  # it has changed since it was listed
                sessions[summary.file] = read_session(Path(summary.file))
    return dict(zip(sessions, judge_all(list(sessions.values()), progress), strict=True))
