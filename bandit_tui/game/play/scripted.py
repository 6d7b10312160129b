"""A game that is played with no terminal, by a list of pulls or by a policy."""

import sys
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from bandit_tui.core.errors import FileError
from bandit_tui.core.parsing import parse_pulls
from bandit_tui.game.result.views import same_game, tables_list
from bandit_tui.game.review.model.report import session_report
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.review.views import ledger_table
from bandit_tui.game.review.words.verdict import lesson_paragraphs, verdict_paragraphs
from bandit_tui.game.session.live_game import NewGame, play_through
from bandit_tui.game.session.words import save_messages
from bandit_tui.kit.cli.output import BAD_INPUT, print_json, print_lines, report_width, say
from bandit_tui.kit.cli.process import tidy_up_when_terminated
from bandit_tui.kit.layout import paragraphs
from bandit_tui.kit.text import Line, line
from bandit_tui.storage.files import write_new_file
from bandit_tui.storage.session import Session, encode_session
from bandit_tui.storage.store import Recorder, SaveStatus


def play_scripted(new_game: NewGame, pulls: str | None, name: str, save: Path | None, as_json: bool) -> int:
    """Play the game and print its result. Return the exit code, which is an error if it could be saved nowhere."""
    sessions: list[Session] = []
    is_lost = False
    try:
        sessions.extend(play_through(new_game, name, (number - 1 for number in parse_pulls(pulls or ""))))
    finally:  # what a failing policy has played is kept
        was_played = bool(sessions and (sessions[-1].game.played or sessions[-1].earlier))
        if save and was_played and (new_game.autopilot or sys.exception() is None):
            is_lost = not _save(sessions[-1], save)
    session = sessions[-1]
    if reason := session.game.settings.why_no_guarantee:
        say(f"Note: UCB's regret bound is not assured: {reason}.")
    if as_json:
        print_json(session_report(session))
    else:
        print_lines(_summary(judge(session), report_width()))
    return BAD_INPUT if is_lost else 0


def _save(session: Session, path: Path) -> bool:
    """Save the game at `path`, or else in the sessions folder, and tell whether either worked."""
    with tidy_up_when_terminated():
        try:
            write_new_file(path, encode_session(session))
            status = SaveStatus(path, unsaved=0, resumable=False, trouble=None, moved_because=None)
        except FileError as error:
            with closing(Recorder(session.header)) as recorder:
                recorder.earlier = session.earlier
                recorder.save_final(session.game)
                status = replace(recorder.status(session.game), moved_because=f"{path} {error.reason}")
    for message in save_messages(status):
        say(message)
    return not status.unsaved


def _summary(verdict: Verdict, width: int) -> list[Line]:
    figures = tables_list(verdict) if len(verdict.tables) > 1 else ledger_table(verdict.session)
    texts = [*verdict_paragraphs(verdict), *lesson_paragraphs(verdict.tables[-1])]
    return [*paragraphs(texts, width), [], *figures, [], line(same_game(verdict.session))]
