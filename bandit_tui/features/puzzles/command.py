"""The `puzzles` command."""

from typing import TYPE_CHECKING

import click

from bandit_tui.core import limits
from bandit_tui.core.options import random_seed
from bandit_tui.features.puzzles.model.puzzle import MOST_PUZZLES, SET_SIZE, deal_puzzles
from bandit_tui.kit.cli.options import WHOLE_NUMBER, json_option
from bandit_tui.kit.cli.output import print_json

if TYPE_CHECKING:
    from bandit_tui.kit.cli.launch import Launch


@click.command()
@click.option("--seed", type=WHOLE_NUMBER, metavar="S", help="Deal fixed puzzles, with none from your own games.")
@click.option(
    "--count", type=WHOLE_NUMBER, default=SET_SIZE, metavar="K", help=f"Puzzles to deal.  [default: {SET_SIZE}]"
)
@json_option
def puzzles(seed: int | None, count: int, as_json: bool) -> "int | Launch":
    """Solve puzzles: one position, one choice."""
    limits.check_whole("--count", count, 1, MOST_PUZZLES)
    if seed is not None:
        limits.check_whole("--seed", seed, 0, limits.MAX_SEED)
    if as_json:
        seed = random_seed() if seed is None else seed
        print_json({"seed": seed, "puzzles": deal_puzzles(seed, count)})
        return 0

    from bandit_tui.kit.cli.launch import Launch, require_terminal
    from bandit_tui.kit.ui.requests import Open, Place

    require_terminal("bandit-tui puzzles --json")
    return Launch(Open(Place.PUZZLES, seed, count))
