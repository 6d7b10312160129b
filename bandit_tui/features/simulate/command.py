"""The `simulate` command."""

from pathlib import Path
from typing import Any

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.progress import part
from bandit_tui.core.runs.runner import DEFAULT_RUNS, Simulated, run_simulation
from bandit_tui.core.settings import Settings
from bandit_tui.features.simulate.model import Sweep
from bandit_tui.features.simulate.views.curves import BANDS, CHARTS, ChartChoice, simulation_figures, sweep_figure
from bandit_tui.features.simulate.views.report import simulation_text, sweep_text
from bandit_tui.features.simulate.views.spreadsheet import per_run_rows, simulation_rows, sweep_report
from bandit_tui.features.simulate.words import sweep_caption
from bandit_tui.kit.captions import runs_caption
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.assignment import assignment_option
from bandit_tui.kit.cli.files import new_file_option, plot_option, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import load_policies, say_finding
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.tables import csv_lines
from bandit_tui.storage.assignments import Assignment
from bandit_tui.storage.scenarios import load_scenario, resolve_game


@click.command()
@options.game_options
@options.policies_option
@assignment_option
@options.runs_option(DEFAULT_RUNS)
@options.jobs_option
@click.option("--sweep", "swept", metavar="NAME=V,V,…", help="Vary alpha, sigma, noise, rounds, arms or gap.")
@click.option(
    "--chart",
    "charts",
    multiple=True,
    **options.choice_of("chart", CHARTS),
    help="What to chart; may be repeated.  [default: regret]",
)
@click.option(
    "--band",
    default="error",
    **options.choice_of("band", BANDS),
    help="± 2 standard errors, or the middle 90% of runs.",
)
@click.option("--log", is_flag=True, help="Make the horizontal axis logarithmic.")
@plot_option
@new_file_option("--per-run", "Write a CSV row for each run and policy to this new file.")
@options.json_option
@options.csv_option
@spreadsheet_options
def simulate(
    specs: tuple[str, ...],
    assignment: Assignment,
    runs: int,
    jobs: int | None,
    swept: str | None,
    charts: tuple[str, ...],
    band: str,
    log: bool,
    plot: Path | None,
    per_run: Path | None,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    excel: bool,
    **game: Any,
) -> None:
    """Run policies on many games, and set the results beside theory.

    Run r is the game with seed S + r, where S is --seed, or 0.
    """
    as_csv = as_csv or output is not None or (excel and per_run is None)
    options.at_most_one(json=as_json, csv=as_csv)
    sweep = None if swept is None else Sweep.parse(swept)
    choice = ChartChoice(tuple(dict.fromkeys(charts)) or ("regret",), band, log)
    _check_charts(choice, sweep)
    all_settings = _settings(game, sweep)
    all_policies = [load_policies(specs, settings, assignment) for settings in all_settings]
    points = _run(all_settings, all_policies, runs, jobs, keeps_runs=per_run is not None)

    if per_run:
        send_csv(csv_lines(per_run_rows(points, sweep)), per_run, excel)
    if plot:
        _plot(plot, points, sweep, choice)
    if as_json:
        print_json(sweep_report(sweep, points) if sweep else points[0].report)
    elif as_csv:
        send_csv(csv_lines(simulation_rows(points, sweep)), output, excel)
    elif sweep:
        print_lines(sweep_text(sweep, points, choice, report_width()))
    else:
        print_lines(simulation_text(points[0], choice, report_width()))


def _check_charts(choice: ChartChoice, sweep: Sweep | None) -> None:
    if choice.charts != ("regret",) and sweep:
        raise BanditError("--sweep charts the final regret, so it takes no other --chart")
    if choice.charts != ("regret",) and choice.band == "spread":
        raise BanditError("--band spread is for the chart of regret only")
    if choice.log and sweep and min(sweep.values) == 0:
        raise BanditError("--log cannot show a value of 0; leave it out of --sweep")


def _settings(game: dict[str, Any], sweep: Sweep | None) -> list[Settings]:
    if sweep is None:
        return [options.read_game(game, limits.SIMULATION, default_seed=0).settings]

    def resolve(given: Options) -> Settings:
        return resolve_game(given, game["scenario"], limits.SIMULATION, default_seed=0).settings

    given = options.given_options(game)
    sweep.check_is_free(given)
    if game["scenario"] is not None:
        sweep.check_is_free(load_scenario(game["scenario"]))
    return sweep.settings(given, resolve)


def _run(
    all_settings: list[Settings], all_policies: list[list[Policy]], runs: int, jobs: int | None, keeps_runs: bool
) -> list[Simulated]:
    points: list[Simulated] = []
    with progress_on_stderr("Simulating") as progress:
        for settings, policies in zip(all_settings, all_policies, strict=True):
            its_part = part(progress, len(points) / len(all_settings), (len(points) + 1) / len(all_settings))
            points.append(run_simulation(settings, policies, runs, jobs, its_part, say_finding, keeps_runs))
    return points


def _plot(path: Path, points: list[Simulated], sweep: Sweep | None, choice: ChartChoice) -> None:
    first = points[0]
    if sweep:
        save_plot(path, [sweep_figure(sweep, points, choice)], sweep_caption(sweep, points))
    else:
        figures = simulation_figures(first.report, Notation.of(first.settings), choice)
        save_plot(path, figures, runs_caption(first.settings, first.report.runs))
