"""A simulation, for print."""

from bandit_tui.core.runs.results import Simulation
from bandit_tui.core.runs.runner import Simulated
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.features.simulate.views.curves import ChartChoice, chart_lines, simulation_figures
from bandit_tui.features.simulate.views.looks import tagged_results
from bandit_tui.features.simulate.views.pulls import pulls_section
from bandit_tui.features.simulate.views.theory import theory_section, with_error
from bandit_tui.kit.layout import table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import percent
from bandit_tui.kit.text import Line, Text, bold, dim, line


def simulation_text(simulated: Simulated, choice: ChartChoice, width: int) -> list[Line]:
    settings = simulated.settings
    result = simulated.report
    notation = Notation.of(settings)
    sections = [
        [_heading(result, settings)],
        _scores(result, notation),
        *(chart_lines(figure, width) for figure in simulation_figures(result, notation, choice)),
        pulls_section(result, notation),
    ]
    if result.means:
        sections.append(theory_section(result, settings, simulated.policies, width))

    lines: list[Line] = []
    for section in sections:
        lines += section
        lines.append([])
    return lines + _worst_runs(result, notation)


def _heading(simulation: Simulation, settings: Settings) -> Line:
    size = f"{counted(simulation.runs, 'run')} of {counted(simulation.rounds, 'round')}"
    machines = f"{settings.arms:,} {settings.family or 'listed'} machines"
    if not simulation.means:
        machines += " with dealt means"
    last_seed = simulation.seed + simulation.runs - 1
    return line(bold(size), f" on {machines}, seeds {simulation.seed} to {last_seed}")


def _scores(simulation: Simulation, notation: Notation) -> list[Line]:
    """The last two columns compare each later policy with the first."""
    header: list[Text] = [dim("policy"), dim("pseudo-regret ± s.e."), dim("median"), dim("95%")]
    if len(simulation.policies) > 1:
        header += [dim("beats A"), dim("ties")]
    rows = [header]
    for position, tagged in enumerate(tagged_results(simulation)):
        result = tagged.result
        mean = with_error(result.pseudo_regret, result.standard_error, notation)
        row: list[Text] = [tagged.name, bold(mean), notation.gap(result.median), notation.gap(result.percentile_95)]
        if position > 0:
            row += [percent(result.won_share), percent(result.tied_share)]
        rows.append(row)
    return table(rows, "<>>>>>")


def _worst_runs(simulation: Simulation, notation: Notation) -> list[Line]:
    rows: list[list[Text]] = []
    for tagged in tagged_results(simulation):
        result = tagged.result
        how_to_open = result.worst_command or f"seed {result.worst_seed} (too large to open as a game)"
        rows.append([tagged.tag, notation.regret(result.worst_pseudo_regret), how_to_open])
    return [[bold("Worst runs")], *table(rows, "<><")]
