"""Draws the debrief's views, and the charts in them."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bandit_tui.core.text import counted
from bandit_tui.features.classroom import words
from bandit_tui.features.classroom.model.debrief import DEBRIEF_VIEWS, Debrief, Slide
from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, Position
from bandit_tui.features.puzzles.views import position_cabinets
from bandit_tui.game.board.machines import stakes_line
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move
from bandit_tui.game.review.views import price_table
from bandit_tui.game.review.words.verdict import prices_of_a_move
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import column_of, ruler
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Figure, Look, Points, Series, axis_covering, error_band
from bandit_tui.kit.layout import at_most, centred, fit, in_columns, paragraphs, sideways_table, width_of, wrap
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_LEAST_CHART = 8
_TALLEST_STACK = 10
_WIDEST_NAME = 20
_ROWS_FOR_TALL_MACHINES = 28
_PRINTED_ROWS = 18
_WIDEST_BARS = 64
_BAR_LABELS = 21  # cells
_CLASS = Look("you")
_RIVAL = Look("rival", "dotted")
_ENGINE = Look("good", "dashed")
_RESULT_LOOKS = {"won": Look("good", tag="▲"), "tied": Look("", tag="●"), "lost": Look("bad", tag="▼")}


def debrief_page(debrief: Debrief, slide: Slide, width: int, height: int) -> list[Line]:
    if slide.view == "Result":
        return _above_a_chart(words.on_the_result(debrief), _regret_figure(debrief), width, height)
    if slide.view == "Exploring":
        return _above_a_chart(words.on_exploring(debrief), _exploring_figure(debrief), width, height)
    if slide.view == "Mistake":
        return _mistake_page(debrief, slide, width, tall=height >= _ROWS_FOR_TALL_MACHINES)
    if not debrief.scores:
        return wrap(words.NO_SCORE, width)
    if slide.view == "Luck":
        return _above_a_chart(words.on_luck(debrief), _luck_figure(debrief), width, height)
    scale = [*_stacks(debrief.scores, width), *ruler(debrief.rival_levels, width, label_rows=2 if slide.names else 4)]
    names = [[], *_names(debrief, width)] if slide.names else []
    return [*paragraphs(words.on_the_scores(debrief), width), [], *scale, *names]


def debrief_text(debrief: Debrief, width: int) -> list[Line]:
    lines = wrap(words.debrief_caption(debrief), width)
    for view in DEBRIEF_VIEWS:
        lines += [[], *debrief_page(debrief, Slide(view, answer=True), width, _PRINTED_ROWS)]
    return lines


def _mistake_page(debrief: Debrief, slide: Slide, width: int, tall: bool) -> list[Line]:
    """Put the mistake to the room as a question, and hide its category until the answer is shown."""
    mistake = debrief.mistake
    if mistake is None:
        return wrap(words.why_no_mistake(debrief), width)
    whose = f"{mistake.made_by}'s game" if slide.names else "a game of this class"
    origin = f"From {whose}. {words.on_the_records(mistake.example.game.settings)}"
    question: list[Text] = [words.position_question(mistake.example), dim(origin.strip())]
    below: list[Text] = [button("Enter", "Show the answer", "enter")]
    if slide.answer:
        below = words.on_the_mistake(mistake, len(debrief.verdicts))
    position = _position(mistake.example, slide.answer, width, tall)
    if slide.votes is not None:
        bars = centred(_vote_bars(slide.votes, mistake.example if slide.answer else None, width), width)
        # The answer needs the room of the machines, whose records are in its table too.
        position = [*(_table(mistake.example, True, width) if slide.answer else position), [], *bars]
    if mistake.example.stakes:
        stakes = stakes_line(mistake.example.stakes, 0, min(width, _WIDEST_BARS))
        position = [*centred([stakes], width), *position]
    return [*centred(paragraphs(question, width), width), [], *position, [], *centred(paragraphs(below, width), width)]


def _vote_bars(votes: Sequence[int], answer: Move | None, width: int) -> list[Line]:
    """Draw a bar for each machine or, among many, for those with the most votes. An `answer` marks the best."""
    most_voted = sorted(range(len(votes)), key=lambda machine: -votes[machine])[:MOST_MACHINES]
    room = min(width, _WIDEST_BARS) - _BAR_LABELS
    lines = []
    for machine in sorted(most_voted):
        style = "good" if answer and answer.prices[machine] < NEGLIGIBLE else "you"
        length = math.ceil(room * votes[machine] / max(*votes, 1))
        bar = line(Span("█" * length, style), Span("·" * (room - length), "frame"))
        lines.append(line(f"Machine {machine + 1:<2} ", bar, fit(bold(counted(votes[machine], "vote")), 10, ">")))
    return lines


def _position(move: Move, answered: bool, width: int, tall: bool) -> list[Line]:
    settings = move.game.settings
    table = _table(move, answered, width)
    if settings.kind != "bernoulli" or settings.arms > MOST_MACHINES:
        return table
    position = Position.of(move.seen, move.rounds_left)
    if not answered:
        return position_cabinets(position, width, tall, pullable=False)
    return [*position_cabinets(position, width, tall, move.pull, move.best_pull, pullable=False), *table]


def _table(move: Move, answered: bool, width: int) -> list[Line]:
    """Draw what was known of each machine and, once the question is `answered`, the prices."""
    if answered and move.stakes:
        lines = price_table(move, width)
    elif answered:
        labels, *columns = prices_of_a_move(move)
        lines = sideways_table(labels, columns, width)
    else:
        labels, *columns = prices_of_a_move(move, range(len(move.prices)))
        records = [[str(number), column[1]] for number, column in enumerate(columns, 1)]
        lines = sideways_table(labels[:2], records, width)
    return centred([fit(text, max(map(width_of, lines))) for text in lines], width)


def _stacks(scores: list[float], width: int) -> list[Line]:
    """Draw a dot for each student above their score. A stack that is too tall ends in a +."""
    counts = Counter(column_of(score, width) for score in scores)
    levels = range(min(max(counts.values()), _TALLEST_STACK), 0, -1)
    rows = [["●" if counts[column] >= level else " " for column in range(width)] for level in levels]
    for column, count in counts.items():
        if count > _TALLEST_STACK:
            rows[0][column] = "+"
    return [[Span("".join(row), "you")] for row in rows]


def _names(debrief: Debrief, width: int) -> list[Line]:
    """List the students, the highest score first."""
    students = sorted(zip(debrief.scores, debrief.verdicts, strict=True), key=lambda each: -each[0])
    cells = []
    for score, verdict in students:
        name = at_most(verdict.session.header.player, _WIDEST_NAME)
        cells.append(line(bold(f"{fixed(score, 0):>4} ", "you"), name, dim(f" {verdict.result}")))
    return in_columns(cells, width)


def _above_a_chart(texts: list[Text], figure: Figure, width: int, height: int) -> list[Line]:
    keys = [*braille.legend(figure), *(dim(f"░ {band.label}") for band in figure.bands[:1])]
    title = figure.title if figure.series else f"The {figure.y_axis.label}, against {figure.x_axis.label}"
    above = [*paragraphs(texts, width), [], *wrap(joined([bold(title), *keys], "   "), width)]
    return [*above, *braille.draw(figure, width, max(height - len(above), _LEAST_CHART))]


def _regret_figure(debrief: Debrief) -> Figure:
    rounds = np.arange(len(debrief.regret.means), dtype=float)
    sides = (("the class", debrief.regret, _CLASS), (debrief.rival, debrief.rival_regret, _RIVAL))
    series = []
    bands = []
    for label, average, look in sides:
        series.append(Series(label, rounds, average.means, look))
        if average.standard_errors is not None:
            bands.append(error_band(series[-1], average.standard_errors.tolist()))
    x_axis = Axis(debrief.step, 0, rounds[-1], whole_numbers=True)
    return Figure("Mean pseudo-regret", x_axis, axis_covering(REGRET_LABEL, series, bands), tuple(series), tuple(bands))


def _exploring_figure(debrief: Debrief) -> Figure:
    shares = debrief.exploring
    rounds = np.arange(1.0, len(shares.students) + 1)
    series = [Series("the class", rounds, shares.students, _CLASS)]
    if shares.rival is not None:
        series.append(Series(debrief.rival, rounds, shares.rival, _RIVAL))
    if shares.engine is not None:
        series.append(Series("the engine", rounds, shares.engine, _ENGINE))
    x_axis = Axis(debrief.step, 1, rounds[-1], whole_numbers=True)
    noun = "pulls" if debrief.step == "round" else "moves"
    y_axis = Axis(f"share of {noun}", 0, 1, percentages=True)
    return Figure(f"{noun.capitalize()} that explore", x_axis, y_axis, tuple(series))


def _luck_figure(debrief: Debrief) -> Figure:
    """Plot each student's final lead against their score, for a class that has scores."""
    x = np.array(debrief.scores)
    leads = np.array([verdict.margin for verdict in debrief.verdicts])
    results = np.array([verdict.result for verdict in debrief.verdicts])
    points = [
        Points(result, x[results == result], leads[results == result], look)
        for result, look in _RESULT_LOOKS.items()
        if result in results
    ]
    y_axis = Axis.covering(f"final lead over {debrief.rival}", [leads])
    x_axis = Axis("score", min(x.min(), 50), 100)
    return Figure("Result against score", x_axis, y_axis, (), points=tuple(points))


def debrief_figures(debrief: Debrief) -> list[Figure]:
    figures = [_regret_figure(debrief), _exploring_figure(debrief)]
    if debrief.scores:
        figures.append(_luck_figure(debrief))
    return figures
