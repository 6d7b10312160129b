"""`daily`."""

import click

from bandit_tui.kit.cli.launch import Launch, require_terminal
from bandit_tui.kit.cli.options import name_option, player_name
from bandit_tui.kit.ui.requests import Open, Place


@click.command()
@name_option
def daily(name: str | None) -> Launch:
    """Play today's rated game, the same for everyone."""
    player = player_name(name)
    require_terminal("bandit-tui sessions, which gives your rating and streak")
    return Launch(Open(Place.DAILY), player)
