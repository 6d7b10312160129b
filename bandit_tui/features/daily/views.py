"""Draws the rating's page, and the ruler that sets a rating among the rules of thumb."""

import numpy as np

from bandit_tui.core.text import counted
from bandit_tui.features.daily.model import (
    GAMES_IN_A_RATING,
    GAMES_IN_THE_CHART,
    Career,
    Habits,
    Rating,
    habits_of,
    next_to_pass,
)
from bandit_tui.features.daily.words import how_it_is_measured, invitation, ladder_sentence, rating_line, rating_text
from bandit_tui.game.help.views import glossary_lines
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import column_of, labelled, ruler
from bandit_tui.kit.figure import Axis, Figure, Level, Look, Points, Series
from bandit_tui.kit.layout import paragraphs, table
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_LEAST_CHART = 6
_TALLEST_CHART = 20
_ROOMY = 30  # rows
_BAR = 12  # cells
_NEXT_TO_NOTHING = 0.05


def rating_page(career: Career, width: int, height: int) -> list[Line]:
    rating = career.rating
    scale = rating_ruler(rating, width, label_rows=4 if height >= _ROOMY else 3)
    if rating is None:
        return [[], *paragraphs(invitation(), width), [], *scale, [], *rules_of_thumb(width)]
    latest = career.latest[-GAMES_IN_A_RATING:]
    heading = paragraphs(
        [line(rating_line(rating), ". ", ladder_sentence(rating)), how_it_is_measured(len(latest))], width
    )
    habits = _habits(habits_of(game.verdict for game in latest if game.verdict), len(latest), width)
    gap: list[Line] = [[]] if height >= _ROOMY else []
    above = [*gap, *heading, *gap, *scale, []]
    room = height - len(above) - len(gap) - len(habits)
    return [
        *above,
        *_chart(career, width, min(max(room, _LEAST_CHART), _TALLEST_CHART)),
        *gap,
        *habits,
        [],
        *rules_of_thumb(width),
    ]


def rules_of_thumb(width: int) -> list[Line]:
    rules = [(f"{rule.title} {rule.mean_score}", rule.summary) for rule in reversed(RULES_OF_THUMB)]
    return [[bold("The rules of thumb, and their mean scores")], *glossary_lines(rules, width)]


def history_figure(career: Career) -> Figure:
    shown = range(len(career.latest))[-GAMES_IN_THE_CHART:]
    numbers = np.array(shown, float) + career.rated_games - len(career.latest) + 1
    scores = np.array([career.latest[place].score for place in shown])
    ratings = np.array([rating.value for place in shown if (rating := career.rating_after(place + 1))])
    return Figure(
        "Your rating, game by game",
        Axis("rated game", numbers[0], numbers[-1], whole_numbers=True),
        Axis("score", min(scores.min(), ratings.min(), 90), 100),
        (Series("rating", numbers, ratings, Look("you")),),
        points=(Points("a game's score", numbers, scores, Look("dim", tag="·")),),
    )


def _chart(career: Career, width: int, height: int) -> list[Line]:
    if len(career.latest) < 2:
        return [[dim("The rating's history is charted from your second game on.")], []]
    figure = history_figure(career)
    return [joined([bold(figure.title), *braille.legend(figure)], "  "), *braille.draw(figure, width, height - 1)]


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
    """Draw the ruler, with the rating and its standard error above it and the rules of thumb below."""
    levels = [Level(rule.title, rule.mean_score) for rule in reversed(RULES_OF_THUMB)]
    if rating is None:
        return [[dim("The mean score of some rules of thumb")], *ruler(levels, width, label_rows)]
    target = next_to_pass(rating)
    target_level = Level(target.title, target.mean_score) if target else None
    track, *labels = ruler(levels, width, label_rows, target_level)
    error = rating.standard_error or 0
    for column in range(column_of(rating.value - error, width), column_of(rating.value + error, width) + 1):
        track[column] = Span("┯" if track[column].text == "┬" else "━", "you")
    column = column_of(rating.value, width)
    track[column] = Span("▼", "you")
    yours = labelled([(column, bold(f"You {rating_text(rating)}", "you"))], width, Span(" "))
    return [yours, track, *labels]
