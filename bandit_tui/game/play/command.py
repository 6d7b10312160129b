"""`play` and `resume`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Show
from bandit_tui.game.engine.coverage import require_prices
from bandit_tui.game.requests import PlayRequested
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.kit.cli.launch import Launch, require_terminal
from bandit_tui.kit.cli.options import (
    at_most_one,
    game_options,
    given_options,
    json_option,
    load_policy,
    name_option,
    no_hints_option,
    player_name,
    session_argument,
    show_option,
)
from bandit_tui.storage.files import refuse_existing
from bandit_tui.storage.folder import find_session, has_no_games
from bandit_tui.storage.history import latest_unfinished
from bandit_tui.storage.session import Aids

_autopilot_option = click.option(
    "--autopilot", metavar="POLICY", help="What u and p play for you: a policy, or FILE.py:NAME.  [default: ucb]"
)


@click.command()
@game_options
@show_option("open")
@click.option("--coach", is_flag=True, help="Show the price of each move, and why. The game is marked.")
@no_hints_option
@name_option
@_autopilot_option
@click.option("--save", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Save to this new file.")
@click.option("--no-save", is_flag=True, help="Do not save the game.")
@click.option("--pulls", metavar="I,I,…", help="Pull these machines, with no terminal. Saves only with --save.")
@json_option
def play(
    show: Show | None,
    coach: bool,
    no_hints: bool,
    name: str | None,
    autopilot: str | None,
    save: Path | None,
    no_save: bool,
    pulls: str | None,
    as_json: bool,
    **options: Any,
) -> int | Launch:
    """Play a game. This is the default command."""
    at_most_one(save=save, no_save=no_save)
    at_most_one(pulls=pulls, autopilot=autopilot)
    at_most_one(coach=coach, no_hints=no_hints)
    if as_json and pulls is None and autopilot is None:
        raise BanditError("--json needs a game to report: give --pulls, or --autopilot to play every round")
    new_game = requested_game(given_options(options), options["scenario"]).shown_as(show)
    if coach:
        require_prices(new_game.settings)
    new_game = replace(
        new_game,
        aids=Aids(coach, (no_hints or new_game.aids.no_hints) and not coach, new_game.aids.lesson),
        autopilot=None if autopilot is None else load_policy(autopilot, new_game.settings),
    )
    player = Player(player_name(name), saves=not no_save)
    if save:
        refuse_existing(save)
    if pulls is not None or as_json:
        from bandit_tui.game.play.scripted import play_scripted

        return play_scripted(new_game, pulls, player.name, save, as_json)
    require_terminal("bandit-tui play --pulls 1,2,3")
    game = GameSession.new(new_game, player, save)
    game.is_first_ever = has_no_games()
    return Launch(PlayRequested(game), player.name, player.saves)


@click.command()
@session_argument
@_autopilot_option
def resume(session: str | None, autopilot: str | None) -> Launch:
    """Go on with an unfinished game.

    SESSION is a path or an id from `sessions`; without it, the latest unfinished game.
    """
    path = latest_unfinished() if session is None else find_session(session)
    with ExitStack() as unless_it_opens:
        game = unless_it_opens.enter_context(closing(GameSession.resume(path)))
        if autopilot is not None:
            game.session.require_help_allowed()
            game.autopilot = load_policy(autopilot, game.settings)
        require_terminal("bandit-tui replay --json, or bandit-tui play --pulls 1,2,3")
        unless_it_opens.pop_all()
    return Launch(PlayRequested(game), game.header.player)
