"""The `simulate` command."""

from pathlib import Path
from typing import Any

import click

from bandit_tui.core import limits
from bandit_tui.core.runs.runner import DEFAULT_RUNS
from bandit_tui.features.simulate.model import StudyRequest, Sweep, plan_study, run_study
from bandit_tui.features.simulate.views.curves import BANDS, CHARTS, ChartChoice, study_figures
from bandit_tui.features.simulate.views.report import simulation_text, sweep_text
from bandit_tui.features.simulate.views.spreadsheet import per_run_rows, simulation_rows, study_report
from bandit_tui.features.simulate.words import study_caption
from bandit_tui.kit.cli import options
from bandit_tui.kit.cli.assignment import assignment_option
from bandit_tui.kit.cli.files import new_file_option, plot_option, save_plot, send_csv, spreadsheet_options
from bandit_tui.kit.cli.options import load_policies, say_finding
from bandit_tui.kit.cli.output import print_json, print_lines, progress_on_stderr, report_width
from bandit_tui.kit.tables import csv_lines
from bandit_tui.storage.assignments import Assignment
from bandit_tui.storage.scenarios import resolve_game


@click.command()
@options.simulated_game_options
@options.policies_option
@assignment_option
@options.runs_option(DEFAULT_RUNS)
@options.jobs_option
@click.option(
    "--sweep",
    "swept",
    multiple=True,
    metavar="NAME=V,V,…",
    help="Vary noise, rounds, arms, gap or a policy's parameter. LOW..HIGH doubles.",
)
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
    swept: tuple[str, ...],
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
    sweeps = [Sweep.parse(text) for text in swept]
    choice = ChartChoice(tuple(dict.fromkeys(charts)) or ("regret",), band, log)
    choice.check(sweeps)
    request = StudyRequest(
        given=options.given_options(game),
        scenario=game["scenario"],
        resolve=lambda given: resolve_game(given, game["scenario"], limits.SIMULATION, default_seed=0).settings,
        load=lambda settings: load_policies(specs, settings, assignment),
    )
    plan = plan_study(request, sweeps)
    with progress_on_stderr("Simulating") as progress:
        study = run_study(plan, runs, jobs, progress, say_finding, keeps_runs=per_run is not None)

    if per_run:
        send_csv(csv_lines(per_run_rows(study)), per_run, excel)
    if plot:
        save_plot(plot, study_figures(study, choice), study_caption(study))
    if as_json:
        print_json(study_report(study))
    elif as_csv:
        send_csv(csv_lines(simulation_rows(study)), output, excel)
    elif sweeps:
        print_lines(sweep_text(study, choice, report_width()))
    else:
        print_lines(simulation_text(study, choice, report_width()))
