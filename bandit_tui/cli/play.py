"""`play` and `resume`."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from bandit_tui.cli.options import (
    at_most_one,
    game_options,
    json_option,
    player_name,
    read_game,
    session_argument,
    show_option,
)
from bandit_tui.cli.output import print_json, print_lines, report_width, say
from bandit_tui.cli.policy_file import load_policy
from bandit_tui.cli.process import tidy_up_when_terminated
from bandit_tui.cli.screen import open_app, require_terminal
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SCRIPT, Show
from bandit_tui.core.parsing import parse_pulls
from bandit_tui.core.policies.catalog import DEFAULT_POLICY
from bandit_tui.core.policies.policy import Policy
from bandit_tui.play.game_session import GameSession, Player
from bandit_tui.play.live_game import LiveGame
from bandit_tui.render.game_report import game_report
from bandit_tui.render.outcome import summary
from bandit_tui.render.saving import saved_to
from bandit_tui.storage.files import refuse_existing
from bandit_tui.storage.folder import find_session
from bandit_tui.storage.history import latest_unfinished
from bandit_tui.storage.new_file import write_new_file
from bandit_tui.storage.session import Session, encode_session, new_header
from bandit_tui.ui.messages import PlayRequested

_autopilot_option = click.option(
    "--autopilot", metavar="POLICY", help="What u and p play for you: a policy, or FILE.py:NAME.  [default: ucb]"
)


@click.command()
@game_options
@show_option
@click.option("--name", metavar="TEXT", help="Your name in the session file.  [default: your login]")
@_autopilot_option
@click.option("--save", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Save to this new file.")
@click.option("--no-save", is_flag=True, help="Do not save the game.")
@click.option("--pulls", metavar="I,I,…", help="Pull these machines, with no terminal. Saves only with --save.")
@json_option
def play(
    show: Show | None,
    name: str | None,
    autopilot: str | None,
    save: Path | None,
    no_save: bool,
    pulls: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Play a game. This is the default command."""
    at_most_one(save=save, no_save=no_save)
    at_most_one(pulls=pulls, autopilot=autopilot)
    if as_json and pulls is None and autopilot is None:
        raise BanditError("--json needs a game to report: give --pulls, or --autopilot to play every round")
    settings, scenario = (chosen := read_game(options)).settings, chosen.scenario
    pilot = load_policy(DEFAULT_POLICY if autopilot is None else autopilot, settings)
    player = Player(player_name(name), saves=not no_save)
    show = show or scenario.show or "open"
    if save:
        refuse_existing(save)
    if pulls is not None or as_json:
        _scripted(LiveGame(settings), pilot if pulls is None else pulls, player.name, show, save, as_json)
        return 0
    require_terminal("bandit-tui play --pulls 1,2,3")
    game = GameSession.new(settings, show, player, save)
    game.autopilot = pilot
    game.notice = ". ".join(filter(None, (scenario.title, scenario.description)))[:300]
    return open_app(PlayRequested(game), player)


def _scripted(live: LiveGame, script: str | Policy, name: str, show: Show, save: Path | None, as_json: bool) -> None:
    header = new_header(live.game, name, show)
    if isinstance(script, str):
        for number in parse_pulls(script):
            live.pull(number - 1, SCRIPT, show)
    try:
        if isinstance(script, Policy):
            live.play_out(script, show)
    finally:  # what a failing policy has played is kept
        if save and live.played:
            _save(Session(header, live.game), save)
    if reason := live.settings.why_no_guarantee:
        say(f"Note: UCB's guarantee does not hold: {reason}.")
    if as_json:
        print_json(game_report(live.game))
    else:
        print_lines(summary(live.game, report_width(), Session(header, live.game).command_line))


def _save(session: Session, path: Path) -> None:
    with tidy_up_when_terminated():
        write_new_file(path, encode_session(session.header, session.game))
    for message in saved_to(path):
        say(message)


@click.command()
@session_argument
@_autopilot_option
def resume(session: str | None, autopilot: str | None) -> int:
    """Go on with an unfinished game.

    SESSION is a path or an id from `sessions`; without it, the latest unfinished game.
    """
    path = latest_unfinished() if session is None else find_session(session)
    with closing(GameSession.resume(path)) as game:
        if autopilot is not None:
            game.autopilot = load_policy(autopilot, game.settings)
        require_terminal("bandit-tui replay --json, or bandit-tui play --pulls 1,2,3")
        return open_app(PlayRequested(game), Player(game.header.player))
