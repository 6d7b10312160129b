"""The `tails` command, which opens the lab."""

from pathlib import Path
from typing import Any

import click

from bandit_tui.features.lab.model.experiment import (
    LAB_FAMILIES,
    lab_in_rewards,
    make_lab,
    measure,
    run_lab,
    shown_spread,
)
from bandit_tui.features.lab.views.bounds import tails_plot
from bandit_tui.features.lab.views.pages import lab_text
from bandit_tui.features.lab.words import tails_caption
from bandit_tui.kit.cli.files import plot_option, save_plot
from bandit_tui.kit.cli.launch import Launch, has_terminal
from bandit_tui.kit.cli.options import NUMBER, WHOLE_NUMBER, json_option
from bandit_tui.kit.cli.output import print_json, print_lines, report_width
from bandit_tui.kit.ui.requests import Open, Place


@click.command()
@click.option("--family", metavar="|".join(LAB_FAMILIES), help="The machine.  [default: bernoulli]")
@click.option("--mean", type=NUMBER, metavar="M", help="The machine's mean.  [default: 0.3 for bernoulli, else 0]")
@click.option("--noise", type=NUMBER, metavar="S", help="A Gaussian's sd or a uniform's half-width.")
@click.option("--sigma", type=NUMBER, metavar="S", help="The σ to assume.  [default: the machine's]")
@click.option("--n", type=WHOLE_NUMBER, metavar="N", help="Draws in each sample.  [default: 50]")
@click.option("--epsilon", type=NUMBER, metavar="E", help="A size of deviation.  [default: a third of the sd]")
@click.option("--delta", type=NUMBER, metavar="D", help="The confidence level, for one side.  [default: 0.05]")
@click.option("--seed", type=WHOLE_NUMBER, metavar="S", help="The seed of the draws.  [default: 0]")
@click.option("--rewards", is_flag=True, help="Speak of rewards, and read --mean as one. JSON stays in losses.")
@json_option
@plot_option
def tails(as_json: bool, plot: Path | None, **given: Any) -> int | Launch:
    """Open the lab: UCB's bonus and tail bounds against real draws."""
    lab = make_lab(**{name: value for name, value in given.items() if value is not None})
    if has_terminal() and not as_json and plot is None:
        view = None if given["epsilon"] is None else "tails"  # the first view has no ε
        return Launch(Open(Place.LAB, lab, view))
    shown = lab_in_rewards(lab)
    if plot:
        save_plot(plot, [tails_plot(shown, shown_spread(lab))], tails_caption(shown))
    if as_json:
        print_json(run_lab(lab))
    else:
        print_lines(lab_text(shown, measure(shown, shown_spread(lab)), report_width()))
    return 0
