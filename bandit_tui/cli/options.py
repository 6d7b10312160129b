"""The options that several commands share."""

import getpass
from collections.abc import Callable
from typing import Any, TypeVar

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.options import Options
from bandit_tui.core.parsing import parse_means
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import check_name, printable
from bandit_tui.storage.scenarios import BUILTIN_SCENARIOS, Scenario, resolve

Command = TypeVar("Command", bound=Callable[..., Any])

_GAME_OPTIONS = (
    click.option("--seed", type=int, metavar="S", help="The same seed deals the same game."),
    click.option("--daily", is_flag=True, default=None, help="Use today's UTC date as the seed."),
    click.option("--arms", type=int, metavar="N", help="How many machines.  [default: 5]"),
    click.option("--rounds", type=int, metavar="T", help="How many rounds.  [default: 100]"),
    click.option("--family", metavar="|".join(SIMPLE_FAMILIES), help="The kind of machine.  [default: bernoulli]"),
    click.option("--means", metavar="M,M,…", help="The machines' means, instead of dealing them."),
    click.option("--shuffle/--no-shuffle", default=None, help="Put listed machines in a seeded order."),
    click.option("--noise", type=float, metavar="S", help="A Gaussian's sd or a uniform's half-width."),
    click.option("--scenario", metavar="NAME|FILE", help=f"A TOML file, or one of: {', '.join(BUILTIN_SCENARIOS)}."),
    click.option("--sigma", type=float, metavar="S", help="The noise that policies believe in."),
    click.option("--alpha", type=float, metavar="A", help="How keenly UCB explores.  [default: 2.5]"),
    click.option("--rival", metavar="POLICY", help=f"Such as ucb:alpha=0.5. One of: {', '.join(CATALOG)}."),
    click.option("--rewards/--no-rewards", default=None, help="Speak of rewards, and read --means as rewards."),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, always in losses.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, always in losses.")
session_argument = click.argument("session", required=False, type=click.Path(readable=False))


def game_options(command: Command) -> Command:
    for option in reversed(_GAME_OPTIONS):
        command = option(command)
    return command


def read_game(
    game: dict[str, Any], size: limits.Size = limits.GAME, default_seed: int | None = None
) -> tuple[Settings, Scenario]:
    """From the values of `game_options`."""
    given: dict[str, Any] = game | {"means": None if game["means"] is None else parse_means(game["means"])}
    source = given.pop("scenario")
    return resolve(Options(**given), source, size, default_seed)


def at_most_one(**given: object) -> None:
    names = [f"--{name.replace('_', '-')}" for name, value in given.items() if value not in (None, False)]
    if len(names) > 1:
        raise BanditError(f"{' and '.join(names)} contradict each other; give one of them")


def player_name(given: str | None = None) -> str:
    if given is not None:
        check_name(given)
        return given
    try:
        return printable(getpass.getuser())[: limits.MAX_NAME]
    except (OSError, KeyError):  # a container's user may have no name
        return "player"
