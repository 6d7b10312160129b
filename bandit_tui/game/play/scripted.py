"""A game that is played with no terminal, by a list of pulls or by a policy."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from bandit_tui.core.game import SCRIPT
from bandit_tui.core.parsing import parse_pulls
from bandit_tui.game.result.views import summary
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.new_game import NewGame
from bandit_tui.game.session.report import game_report
from bandit_tui.game.session.words import save_messages
from bandit_tui.kit.cli.output import BAD_INPUT, print_json, print_lines, report_width, say
from bandit_tui.kit.cli.process import tidy_up_when_terminated
from bandit_tui.storage.files import FileError, write_new_file
from bandit_tui.storage.session import Session, encode_session, new_header
from bandit_tui.storage.store import Recorder, SaveStatus


def play_scripted(new_game: NewGame, pulls: str | None, name: str, save: Path | None, as_json: bool) -> int:
    """Play the game and print its result. Return the exit code, which is an error if it could be saved nowhere."""
    live = LiveGame(new_game.settings)
    header = new_header(live.game, name, new_game.show, new_game.aids)
    for number in parse_pulls(pulls or ""):
        live.move(number - 1, SCRIPT, new_game.show)
    is_lost = False
    try:
        if new_game.autopilot:
            live.play_out(new_game.autopilot, new_game.show)
    finally:  # what a failing policy has played is kept
        if save and live.played:
            is_lost = not _save(Session(header, live.game), save)
    if reason := live.settings.why_no_guarantee:
        say(f"Note: UCB's guarantee does not hold: {reason}.")
    if as_json:
        print_json(game_report(live.game))
    else:
        print_lines(summary(judge(Session(header, live.game)), report_width()))
    return BAD_INPUT if is_lost else 0


def _save(session: Session, path: Path) -> bool:
    """Save the game at `path`, or else in the sessions folder, and tell whether either worked."""
    with tidy_up_when_terminated():
        try:
            write_new_file(path, encode_session(session.header, session.game))
            status = SaveStatus(path, unsaved=0, resumable=False, trouble=None, moved_because=None)
        except FileError as error:
            with closing(Recorder(session.header)) as recorder:
                recorder.save_final(session.game)
                status = replace(recorder.status(session.game), moved_because=f"{path} {error.reason}")
    for message in save_messages(status):
        say(message)
    return not status.unsaved
