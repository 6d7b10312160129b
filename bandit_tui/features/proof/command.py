"""The `proof` command."""

from pathlib import Path
from typing import Any

import click

from bandit_tui.core.options import Options
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.runs import DEFAULT_RUNS, DEFAULT_SEED, check_size, count_runs, with_defaults
from bandit_tui.features.proof.views.figures import proof_figures
from bandit_tui.features.proof.views.pages import proof_text
from bandit_tui.features.proof.words import proof_caption
from bandit_tui.kit.cli.files import plot_option, save_plot
from bandit_tui.kit.cli.launch import Launch, has_terminal
from bandit_tui.kit.cli.options import json_option, read_game, runs_option, simulated_game_options
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width, say
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.scenarios import load_scenario

_OWN_DEFAULTS = {"arms": "2", "rounds": "1,000", "family": "gaussian"}
_REFUSED = ("stakes", "opening")


@click.command()
@simulated_game_options
@runs_option(DEFAULT_RUNS)
@json_option
@plot_option
def proof(runs: int, as_json: bool, plot: Path | None, **game: Any) -> int | Launch:
    """See UCB's regret bound, and its proof on real runs.

    The means are 0 and 0.5 unless you choose others. All runs have the same machines, and run r has the losses of seed
    S + r, where S is --seed, or 0.
    """
    settings = _read_settings(game)
    check_size(settings, runs)
    if settings.rival_policy.identity != settings.ucb.identity:
        say("Note: the rival plays no part here. The proof is about UCB, with --alpha and --sigma.")
    if has_terminal() and not as_json and plot is None:
        return Launch(Open(Place.PROOF, settings, runs))
    with progress_on_stderr("Counting") as progress:
        counts = count_runs(settings, runs, progress)
    if plot:
        save_plot(plot, proof_figures(counts), proof_caption(counts))
    if as_json:
        print_json(counts.report)
    else:
        print_lines(proof_text(counts, report_width()))
    return 0


def _read_settings(game: dict[str, Any]) -> Settings:
    scenario = Options()
    if game["scenario"] is not None:
        scenario = load_scenario(game["scenario"])
    given = {name: value for name, value in game.items() if name != "scenario"}
    if game["means"] is not None:
        given["means"] = ()  # it only matters here that there are some; `read_game` reads them
    filled = with_defaults(Options(**given), scenario)
    defaults: dict[str, Any] = {"rounds": filled.rounds, "family": filled.family}
    if filled.means:
        defaults["means"] = " ".join(map(str, filled.means))
    return read_game(game | defaults, default_seed=DEFAULT_SEED).settings


def _adapt_help(command: click.Command) -> None:
    """Put the proof's defaults in the help of the game options, and hide those that it refuses."""
    for option in command.params:
        if not isinstance(option, click.Option):
            continue
        if option.name in _REFUSED:
            option.hidden = True
        if option.help and option.name in _OWN_DEFAULTS:
            meaning, _, _ = option.help.partition("[default")
            option.help = f"{meaning}[default: {_OWN_DEFAULTS[option.name]}]"


_adapt_help(proof)
