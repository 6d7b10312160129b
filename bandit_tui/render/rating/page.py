"""The rating's own page: the ruler, its history, and where the price came from."""

import numpy as np

from bandit_tui.analysis.rating.career import GAMES_IN_THE_CHART, Career
from bandit_tui.analysis.rating.habits import Habits, habits_of
from bandit_tui.analysis.rating.rating import GAMES_IN_A_RATING, GAMES_UNTIL_FIRM
from bandit_tui.core.rated import RATED_ROUNDS
from bandit_tui.core.text import counted
from bandit_tui.render import braille
from bandit_tui.render.figure import Axis, Figure, Look, Points, Series
from bandit_tui.render.lines import Line, Span, Text, bold, button, dim, line, paragraphs, table
from bandit_tui.render.numbers import fixed, percent
from bandit_tui.render.rating.ruler import rating_ruler, why_greedy_stands_high
from bandit_tui.render.rating.words import ladder_sentence, rating_line

_LEAST_CHART = 6
_TALLEST_CHART = 20
_ROOMY = 30  # rows
_BAR = 12  # cells
_NEXT_TO_NOTHING = 0.05


def rating_page(career: Career, width: int, height: int) -> list[Line]:
    rating = career.rating
    ruler = [*rating_ruler(rating, width, label_rows=4 if height >= _ROOMY else 2), *why_greedy_stands_high(width)]
    if rating is None:
        return [[], *paragraphs(_invitation(), width), [], *ruler]
    latest = career.latest[-GAMES_IN_A_RATING:]
    heading = paragraphs([line(rating_line(rating), ". ", ladder_sentence(rating)), _method(len(latest))], width)
    habits = _habits(habits_of(game.verdict for game in latest), len(latest), width)
    gap: list[Line] = [[]] if height >= _ROOMY else []
    above = [*gap, *heading, *gap, *ruler, []]
    room = height - len(above) - len(gap) - len(habits)
    return [*above, *_chart(career, width, min(max(room, _LEAST_CHART), _TALLEST_CHART)), *gap, *habits]


def _invitation() -> list[Text]:
    return [
        bold("You have no rating yet."),
        f"A rated game is blind, has {RATED_ROUNDS} rounds, and takes about a minute. Your rating is the mean accuracy "
        f"of your last {GAMES_IN_A_RATING}: it judges your choices, not who won. It is provisional until you have "
        f"played {GAMES_UNTIL_FIRM}. This is where the rivals stand.",
        " ",
        button("d", "Play a rated game"),
    ]


def _method(games: int) -> Span:
    if games == 1:
        return dim("The accuracy of your one rated game.")
    return dim(f"The mean accuracy of your last {games} rated games, ± its standard error.")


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
        return paragraphs([f"In {when} your moves gave away next to nothing."], width)
    parts = {
        "exploring": (habits.exploring, "trying a machine that you knew less about"),
        "not exploring": (habits.not_exploring, "all your other moves"),
    }
    rows: list[list[Text]] = []
    for name, (price, meaning) in parts.items():
        share = price / habits.total
        rows.append([name, Span("█" * round(_BAR * share), "warn"), percent(share), dim(meaning)])
    heading = line(f"In {when} your moves gave away ", bold(fixed(habits.total, 1)), ", by")
    return [heading, *table(rows, "<<><", gap=1)]
