"""Draws the rating's page, and the ruler that sets a rating among the rivals."""

import numpy as np

from bandit_tui.core.policies.builtin.greedy import Greedy, UniformPlay
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.rated import RATED_ROUNDS
from bandit_tui.core.text import counted
from bandit_tui.features.daily.model.career import GAMES_IN_THE_CHART, Career
from bandit_tui.features.daily.model.rating import (
    GAMES_IN_A_RATING,
    RIVAL_LEVELS,
    Habits,
    Rating,
    RivalLevel,
    habits_of,
    next_to_pass,
)
from bandit_tui.features.daily.words import how_it_is_measured, invitation, ladder_sentence, rating_line, rating_text
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import column_of, labelled
from bandit_tui.kit.figure import Axis, Figure, Look, Points, Series
from bandit_tui.kit.layout import paragraphs, table, wrap
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_LEAST_CHART = 6
_TALLEST_CHART = 20
_ROOMY = 30  # rows
_BAR = 12  # cells
_NEXT_TO_NOTHING = 0.05
_LANDMARKS = (Greedy, UCB, UniformPlay, Thompson)  # they get a label before the others do


def rating_page(career: Career, width: int, height: int) -> list[Line]:
    rating = career.rating
    ruler = [*rating_ruler(rating, width, label_rows=4 if height >= _ROOMY else 2), *why_greedy_stands_high(width)]
    if rating is None:
        return [[], *paragraphs(invitation(), width), [], *ruler]
    latest = career.latest[-GAMES_IN_A_RATING:]
    heading = paragraphs(
        [line(rating_line(rating), ". ", ladder_sentence(rating)), how_it_is_measured(len(latest))], width
    )
    habits = _habits(habits_of(game.verdict for game in latest), len(latest), width)
    gap: list[Line] = [[]] if height >= _ROOMY else []
    above = [*gap, *heading, *gap, *ruler, []]
    room = height - len(above) - len(gap) - len(habits)
    return [*above, *_chart(career, width, min(max(room, _LEAST_CHART), _TALLEST_CHART)), *gap, *habits]


def history_figure(career: Career) -> Figure:
    shown = range(len(career.latest))[-GAMES_IN_THE_CHART:]
    numbers = np.array(shown, float) + career.rated_games - len(career.latest) + 1
    accuracies = np.array([career.latest[place].accuracy for place in shown])
    ratings = np.array([rating.value for place in shown if (rating := career.rating_after(place + 1))])
    return Figure(
        "Your rating, game by game",
        Axis("rated game", numbers[0], numbers[-1], whole_numbers=True),
        Axis("accuracy", min(accuracies.min(), ratings.min(), 90), 100),
        (Series("rating", numbers, ratings, Look("you")),),
        points=(Points("a game's accuracy", numbers, accuracies, Look("dim", tag="·")),),
    )


def _chart(career: Career, width: int, height: int) -> list[Line]:
    if len(career.latest) < 2:
        return [[dim("The rating's history is charted from your second game on.")], []]
    figure = history_figure(career)
    rating = braille.legend_entry(figure.series[0].look, figure.series[0].label)
    legend = line(bold(figure.title), "  ", rating, dim(f"  · {figure.points[0].label}"))
    return [legend, *braille.draw(figure, width, height - 1)]


def _habits(habits: Habits, games: int, width: int) -> list[Line]:
    when = "that game" if games == 1 else f"those {counted(games, 'game')}"
    if habits.total < _NEXT_TO_NOTHING:
        return paragraphs([f"In {when} nearly all your moves were best ones."], width)
    parts = {
        "exploring": (habits.exploring, "trying a machine that you knew less about"),
        "other moves": (habits.not_exploring, "staying, or going back to a known machine"),
    }
    rows: list[list[Text]] = []
    for name, (price, meaning) in parts.items():
        share = price / habits.total
        rows.append([name, Span("█" * round(_BAR * share), "warn"), percent(share), dim(meaning)])
    heading = line(f"In {when} your moves had a total price of ", bold(fixed(habits.total, 1)), ". It came from:")
    return [heading, *table(rows, "<<><", gap=1)]


def rating_ruler(rating: Rating | None, width: int, label_rows: int = 2) -> list[Line]:
    """Draw the ruler, with the rating and its standard error above it and the rivals below."""
    if rating is None:
        return [[dim("The rivals' mean accuracy in rated games")], *rivals_ruler(width, label_rows)]
    track, *labels = rivals_ruler(width, label_rows, next_to_pass(rating))
    error = rating.standard_error or 0
    for column in range(column_of(rating.value - error, width), column_of(rating.value + error, width) + 1):
        track[column] = Span("┯" if track[column].text == "┬" else "━", "you")
    column = column_of(rating.value, width)
    track[column] = Span("▼", "you")
    yours = labelled([(column, bold(f"You {rating_text(rating)}", "you"))], width, Span(" "))
    return [yours, track, *labels]


def rivals_ruler(
    width: int, label_rows: int = 2, target: RivalLevel | None = None, levels: list[RivalLevel] = RIVAL_LEVELS
) -> list[Line]:
    """Draw the track, with a span for each cell, and then the labels of as many rivals as fit."""
    track = [Span(cell, "frame") for cell in f"├{'─' * (width - 2)}┤"]
    rows: list[dict[int, Span]] = [{} for _ in range(label_rows)]
    for level in sorted(levels, key=lambda level: _urgency(level, target)):
        column = column_of(level.accuracy, width)
        label = Span(f"{level.policy.title} {level.accuracy}", "gold bold" if level == target else "dim")
        if _place(label, column, rows, width) and 0 < column < width - 1:
            track[column] = Span("┬", "gold" if level == target else "frame")
    return [track, *(_written(row) for row in rows if row)]


def _urgency(level: RivalLevel, target: RivalLevel | None) -> tuple[bool, bool, bool, int]:
    return level != target, level.policy is not Greedy, level.policy not in _LANDMARKS, -level.accuracy


def _place(label: Span, column: int, rows: list[dict[int, Span]], width: int) -> bool:
    """Put a label under its tick, as near to centred as the others allow, and tell whether there was room."""
    length = len(label.text)
    starts = range(max(column - length + 1, 0), min(column, width - length) + 1)
    for row in rows:
        for start in sorted(starts, key=lambda start: abs(start + length // 2 - column)):
            if all(start + length + 1 < at or at + len(other.text) + 1 < start for at, other in row.items()):
                row[start] = label
                return True
    return False


def _written(row: dict[int, Span]) -> Line:
    spans: Line = []
    used = 0
    for start, label in sorted(row.items()):
        spans += line(" " * (start - used), label)
        used = start + len(label.text)
    return spans


def why_greedy_stands_high(width: int) -> list[Line]:
    return wrap(dim(f"{Greedy.title} stands so high because {RATED_ROUNDS} rounds favour settling early."), width)
