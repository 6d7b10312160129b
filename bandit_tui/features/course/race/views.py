"""Greedy against UCB: the averages, every single game, and what they come to."""

import math

import numpy as np

from bandit_tui.core.policies.builtin.greedy import Greedy
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.features.course.race.model import Race, Record
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import beside, first_fit, table
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_GREEDY = Greedy.title.lower()  # within a sentence
_GREEDY_LOOK = Look("you", tag="G")
_UCB_LOOK = Look("rival", tag="U")
_COST = "cost in hindsight"

_PANEL_WIDTH = 31
_PANEL_ROWS = 10
# By who leads a game, and whether greedy is stuck in it.
_GAMES = {
    (-1, False): Span("●", "you"),
    (-1, True): Span("■", "you"),
    (1, False): Span("○", "rival"),
    (1, True): Span("×", "rival bold"),
}
_LEVEL = dim("·")

# The pictures


def race_picture(race: Race, t: int, width: int, height: int) -> list[Line]:
    """The averages up to round t, beside a sign for each single game."""
    row = race.row_at(t)
    chart_width = width - _PANEL_WIDTH - 2
    return beside(_averages(race, row, chart_width, height), chart_width + 2, _single_games(race, row, height))


def averages_figure(race: Race, row: int) -> Figure:
    rounds = race.checkpoints[: row + 1].astype(float)
    greedy = race.greedy.mean_curve
    ucb = race.ucb.mean_curve
    marks = []
    if race.crossing is not None and race.crossing <= rounds[-1]:
        marks.append(Mark("the averages cross", race.crossing))
    return Figure(
        title=f"Average {_COST}",
        x_axis=Axis("round", 0, race.rounds, whole_numbers=True),
        y_axis=Axis.covering(_COST, [greedy, ucb]),
        series=(
            Series(Greedy.title, rounds, greedy[: row + 1], _GREEDY_LOOK),
            Series(UCB.title, rounds, ucb[: row + 1], _UCB_LOOK),
        ),
        marks=tuple(marks),
    )


def _averages(race: Race, row: int, width: int, height: int) -> list[Line]:
    figure = averages_figure(race, row)
    entries = [braille.legend_entry(one.look, f"{one.label} {short(one.y[-1])}") for one in figure.series]
    legend = joined(entries, "   ")
    return [
        first_fit(width, line(bold(figure.title), dim(", round by round")), bold(figure.title)),
        first_fit(width, line(" " * braille.GUTTER, legend), legend),
        *braille.draw(figure, width, height - 2),
    ]


def _single_games(race: Race, row: int, height: int) -> list[Line]:
    games = list(zip(race.leaders(row).astype(int).tolist(), race.greedy.stuck(row).tolist(), strict=True))
    legend = _count_games(games)
    rows = min(max(height - len(legend) - 1, 1), _PANEL_ROWS)
    per_row = min(math.ceil(race.runs / rows), _PANEL_WIDTH)
    gap = " " * min(_PANEL_WIDTH // per_row - 1, 2)
    signs = [_GAMES.get(game, _LEVEL) for game in games]
    grid = [joined(signs[start : start + per_row], gap) for start in range(0, race.runs, per_row)][:rows]
    if len(grid) + len(legend) + 1 < height:
        grid.append([])
    return [line(bold(f"Who leads each of {race.runs:,} games")), *grid, *legend]


def _count_games(games: list[tuple[int, bool]]) -> list[Line]:
    def count(leader: int, stuck: bool) -> Line:
        return line(_GAMES[leader, stuck], f" {games.count((leader, stuck)):>2}")

    leaders = [leader for leader, _ in games]
    level = f"· {leaders.count(0)} level" if 0 in leaders else ""
    rows: list[list[Text]] = [
        [dim(level), bold(Greedy.title, "you"), bold(UCB.title, "rival")],
        ["games led", bold(str(leaders.count(-1)), "you"), bold(str(leaders.count(1)), "rival")],
        [dim(f"{_GREEDY} not stuck"), count(-1, False), count(1, False)],
        [dim(f"{_GREEDY} stuck"), count(-1, True), count(1, True)],
    ]
    return table(rows, "<>>")


def every_game_picture(race: Race, t: int, width: int, height: int) -> list[Line]:
    """A curve for each game: greedy's beside UCB's, on the same axes."""
    row = race.row_at(t)
    half = width // 2

    def chart(record: Record, title: str, style: str) -> list[Line]:
        figure = _every_game_figure(race, record, title, style, row)
        return [line(" " * braille.GUTTER, bold(figure.title, style)), *braille.draw(figure, half - 1, height - 2)]

    left = chart(race.greedy, Greedy.title, _GREEDY_LOOK.style)
    right = chart(race.ucb, UCB.title, _UCB_LOOK.style)
    heading = line(bold(f"Each game's {_COST}"), dim(", round by round   "), Span("── stuck", "bad"))
    return [heading, *beside(left, half, right)]


def _every_game_figure(race: Race, record: Record, title: str, style: str, row: int) -> Figure:
    rounds = race.checkpoints[: row + 1].astype(float)
    stuck = record.stuck(row)
    series = []
    for run in np.argsort(stuck, kind="stable"):
        look = Look("bad" if stuck[run] else style)
        series.append(Series(f"game {run + 1}", rounds, record.pseudo_regret[: row + 1, run], look))
    return Figure(
        title=f"{title}, worst {short(record.pseudo_regret[row].max())}",
        x_axis=Axis("round", 0, race.rounds, whole_numbers=True),
        y_axis=Axis.covering(_COST, [race.greedy.pseudo_regret, race.ucb.pseudo_regret]),
        series=tuple(series),
    )


# The words


def race_truths(race: Race) -> tuple[str, str]:
    """One sentence on the single games, and one on the averages."""
    return _on_single_games(race), _on_averages(race)


def _on_single_games(race: Race) -> str:
    if race.greedy_ahead == race.ucb_ahead:
        return f"{Greedy.title} and {UCB.title} each won {race.ucb_ahead:,} of the {race.runs:,} games."
    if race.greedy_ahead > race.ucb_ahead:
        return (
            f"{Greedy.title} won {race.greedy_ahead:,} of the {race.runs:,} games, and {UCB.title} {race.ucb_ahead:,}."
        )
    return f"{UCB.title} won {race.ucb_ahead:,} of the {race.runs:,} games, and {_GREEDY} {race.greedy_ahead:,}."


def _on_averages(race: Race) -> str:
    result = result_of(race.greedy_mean, race.ucb_mean)
    if result == "tied":
        return f"On average they are level, with a {_COST} of {short(race.ucb_mean)} each."
    greedy, ucb = _told_apart(race.greedy_mean, race.ucb_mean)
    stuck = f"got stuck on a worse machine in {counted(race.greedy_stuck, 'game')}"
    if result == "won":
        opening = "But on average" if race.ucb_ahead > race.greedy_ahead else "On average"
        better = f"{opening} {_GREEDY} did better, with a {_COST} of {greedy} against {ucb}"
        if race.greedy_stuck:
            return f"{better}, although it {stuck}."
        return f"{better}, and it ended no game stuck."
    opening = "But on average" if race.greedy_ahead > race.ucb_ahead else "On average"
    better = f"{opening} {UCB.title} did better, with a {_COST} of {ucb} against {greedy}"
    if race.stuck_runs_decide:
        return f"{better}, because {_GREEDY} {stuck}."
    return f"{better}."


def race_crossing(race: Race) -> str:
    """Whether and where the averages crossed."""
    result = result_of(race.greedy_mean, race.ucb_mean)
    if race.crossing is not None:
        return (
            f"The averages last crossed near round {race.crossing:,}; "
            f"with only {race.runs:,} games, that round varies widely."
        )
    if result == "lost":
        return f"The averages did not cross: {_GREEDY}'s was never seen ahead."
    if result == "won":
        return f"{UCB.title}'s average was not ahead after {race.rounds:,} rounds. Other or longer games may differ."
    return "Neither average ended ahead."


def _told_apart(first: float, second: float) -> tuple[str, str]:
    figures = next((figures for figures in range(3, 12) if short(first, figures) != short(second, figures)), 12)
    return short(first, figures), short(second, figures)
