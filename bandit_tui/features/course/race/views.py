"""Draws the race of greedy against UCB: the averages, every single game, and the words under them."""

import math

import numpy as np

from bandit_tui.features.course.race import words
from bandit_tui.features.course.race.model import Race, RaceRecord
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import beside, centred, first_fit, padded, paragraphs, table
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_GREEDY_LOOK = Look("you", tag="G")
_UCB_LOOK = Look("rival", tag="U")
_TALLEST_PICTURE = 16  # where both pictures are shown
_HEIGHT_FOR_BOTH = 29
_HEIGHT_FOR_A_GAP = 16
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


def race_page(race: Race, t: int, every_game: bool, width: int, height: int) -> list[Line]:
    """Draw the race at round t, above its question or, once it is over, its answer."""
    question = _question(race.runs, race.rounds, width)
    answer = _answer(race, width)
    room = height - max(len(question), len(answer))  # the picture keeps its size when the race ends
    gap = 1 if room >= _HEIGHT_FOR_A_GAP else 0
    pictures = padded(_pictures(race, t, every_game, width, room - gap), room)
    return pictures + (answer if t >= race.rounds else question)


def waiting_page(runs: int, rounds: int, width: int, height: int) -> list[Line]:
    question = _question(runs, rounds, width)
    room = height - len(question)
    notice = padded([], room // 2) + centred([dim(f"Playing {runs:,} games…")], width)
    return padded(notice, room) + question


def _pictures(race: Race, t: int, every_game: bool, width: int, height: int) -> list[Line]:
    if every_game:
        return _every_game_picture(race, t, width, height)
    if height < _HEIGHT_FOR_BOTH:
        return race_picture(race, t, width, height)
    averages = race_picture(race, t, width, _TALLEST_PICTURE)
    return [*averages, [], *_every_game_picture(race, t, width, height - len(averages) - 1)]


def _question(runs: int, rounds: int, width: int) -> list[Line]:
    return paragraphs([words.race_question(runs, rounds), dim(words.RACE_TERMS)], width)


def _answer(race: Race, width: int) -> list[Line]:
    games = bold(words.who_won_the_games(race))
    answer = line(games, f" {words.who_won_on_average(race)} ", dim(words.where_the_averages_crossed(race)))
    onward = [button("Enter", "Lesson: when to stop looking", "enter"), button("n", "New game")]
    return paragraphs([answer, joined(onward, "    ")], width)


def race_picture(race: Race, t: int, width: int, height: int) -> list[Line]:
    """Draw the averages up to round t, beside a sign for each single game."""
    row = race.row_at(t)
    chart_width = width - _PANEL_WIDTH - 2
    return beside(_averages(race, row, chart_width, height), chart_width + 2, _single_games(race, row, height))


def _averages_figure(race: Race, row: int) -> Figure:
    rounds = race.checkpoints[: row + 1].astype(float)
    greedy = race.greedy.mean_curve
    ucb = race.ucb.mean_curve
    marks = []
    if race.crossing is not None and race.crossing <= rounds[-1]:
        marks.append(Mark("the averages cross", race.crossing))
    return Figure(
        title="Average pseudo-regret",
        x_axis=Axis("round", 0, race.rounds, whole_numbers=True),
        y_axis=Axis.covering("pseudo-regret", [greedy, ucb]),
        series=(
            Series("Greedy", rounds, greedy[: row + 1], _GREEDY_LOOK),
            Series("UCB", rounds, ucb[: row + 1], _UCB_LOOK),
        ),
        marks=tuple(marks),
    )


def _averages(race: Race, row: int, width: int, height: int) -> list[Line]:
    figure = _averages_figure(race, row)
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
        [dim(level), bold("Greedy", "you"), bold("UCB", "rival")],
        ["games led", bold(str(leaders.count(-1)), "you"), bold(str(leaders.count(1)), "rival")],
        [dim("greedy not stuck"), count(-1, False), count(1, False)],
        [dim("greedy stuck"), count(-1, True), count(1, True)],
    ]
    return table(rows, "<>>")


def _every_game_picture(race: Race, t: int, width: int, height: int) -> list[Line]:
    """Draw a curve for each game, greedy's beside UCB's, on the same axes."""
    row = race.row_at(t)
    half = width // 2

    def chart(record: RaceRecord, title: str, style: str) -> list[Line]:
        figure = _every_game_figure(race, record, title, style, row)
        return [line(" " * braille.GUTTER, bold(figure.title, style)), *braille.draw(figure, half - 1, height - 2)]

    left = chart(race.greedy, "Greedy", _GREEDY_LOOK.style)
    right = chart(race.ucb, "UCB", _UCB_LOOK.style)
    heading = line(bold("Each game's pseudo-regret"), dim(", round by round   "), Span("── stuck", "bad"))
    return [heading, *beside(left, half, right)]


def _every_game_figure(race: Race, record: RaceRecord, title: str, style: str, row: int) -> Figure:
    rounds = race.checkpoints[: row + 1].astype(float)
    stuck = record.stuck(row)
    series = []
    for run in np.argsort(stuck, kind="stable"):
        look = Look("bad" if stuck[run] else style)
        series.append(Series(f"game {run + 1}", rounds, record.pseudo_regret[: row + 1, run], look))
    return Figure(
        title=f"{title}, worst {short(record.pseudo_regret[row].max())}",
        x_axis=Axis("round", 0, race.rounds, whole_numbers=True),
        y_axis=Axis.covering("pseudo-regret", [race.greedy.pseudo_regret, race.ucb.pseudo_regret]),
        series=tuple(series),
    )
