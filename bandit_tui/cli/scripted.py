"""A game that is played with no terminal, by a list of pulls or by a policy."""

from pathlib import Path

from bandit_tui.analysis.review.verdict import judge
from bandit_tui.cli.output import print_json, print_lines, report_width, say
from bandit_tui.cli.process import tidy_up_when_terminated
from bandit_tui.core.game import SCRIPT
from bandit_tui.core.parsing import parse_pulls
from bandit_tui.play.live_game import LiveGame
from bandit_tui.play.new_game import NewGame
from bandit_tui.render.end.pages import summary
from bandit_tui.render.game_report import game_report
from bandit_tui.render.saving import saved_to
from bandit_tui.storage.new_file import write_new_file
from bandit_tui.storage.session import Session, encode_session, new_header


def play_scripted(new_game: NewGame, pulls: str | None, name: str, save: Path | None, as_json: bool) -> None:
    live = LiveGame(new_game.settings)
    header = new_header(live.game, name, new_game.show, new_game.aids)
    for number in parse_pulls(pulls or ""):
        live.pull(number - 1, SCRIPT, new_game.show)
    try:
        if new_game.autopilot:
            live.play_out(new_game.autopilot, new_game.show)
    finally:  # what a failing policy has played is kept
        if save and live.played:
            _save(Session(header, live.game), save)
    if reason := live.settings.why_no_guarantee:
        say(f"Note: UCB's guarantee does not hold: {reason}.")
    if as_json:
        print_json(game_report(live.game))
    else:
        print_lines(summary(judge(Session(header, live.game)), report_width()))


def _save(session: Session, path: Path) -> None:
    with tidy_up_when_terminated():
        write_new_file(path, encode_session(session.header, session.game))
    for message in saved_to(path):
        say(message)
