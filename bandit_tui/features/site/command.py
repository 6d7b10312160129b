"""The `link` command, which prints the link to a game on a site."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from bandit_tui.core import limits
from bandit_tui.core.game import Show
from bandit_tui.core.parsing import list_as_typed, parse_url
from bandit_tui.core.text import printable
from bandit_tui.features.site.model.link import between_slashes, game_of_link, link_of, packed, without_litter
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.kit.cli.options import game_options, given_options, no_hints_option, show_option
from bandit_tui.kit.cli.output import say
from bandit_tui.storage.scenarios import BUILTIN_NAMES, canonical_source, read_toml


@click.command()
@game_options
@show_option("open")
@no_hints_option
@click.option("--url", metavar="URL", help="The address of the site, to put in front.")
def link(show: Show | None, no_hints: bool, url: str | None, **options: Any) -> None:
    """Print the link that opens a game in a browser.

    A scenario file goes into the link whole. Without --seed, everyone who opens it gets a game of their own.
    """
    address = "" if url is None else parse_url(url)
    given = given_options(options)
    requested_game(given, options["scenario"])  # so that a fault is named as `play` would name it
    keys = {name: _as_text(value) for name, value in asdict(given).items() if value is not None}
    if show:
        keys["show"] = show
    if no_hints:
        keys["no-hints"] = "true"
    if options["scenario"] is not None:
        keys |= _keys_of_scenario(canonical_source(options["scenario"]))
    fragment = between_slashes(link_of(keys))
    game_of_link(without_litter(fragment))
    click.echo(f"{address}#{fragment}")
    if url is None:
        say("Put the address of your site in front of it, or give that with --url.")


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple):
        return list_as_typed(value)
    return str(value)


def _keys_of_scenario(source: str) -> dict[str, str]:
    if source in BUILTIN_NAMES:
        return {"scenario": source}
    path = Path(source)
    return {"scenario": printable(path.name), "text": packed(read_toml(path, "scenario", limits.MAX_SCENARIO_MB).text)}
