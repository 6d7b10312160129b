"""Draws the long run's charts, between their question and its answer."""

from bandit_tui.game.long_run import words
from bandit_tui.game.long_run.model import ManyGames
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import beside, first_fit, padded
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, bold, dim, joined, line

_WIDTH_OF_THE_SIGNS = 23
_ROWS_OF_THE_SIGNS = 12


def chart(figure: Figure, notation: Notation, width: int, height: int) -> list[Line]:
    names = [f"{each.label} {notation.regret(each.y[-1])}" for each in figure.series]
    title = first_fit(width, line(bold(figure.title), dim(", round by round")), bold(figure.title))
    return padded([title, *braille.draw(figure, width, height - 1, gutter=6, names=names)], height)


def many_games_picture(games: ManyGames, t: int, notation: Notation, width: int, height: int) -> list[Line]:
    """Draw the mean curves up to round `t`, beside a sign for the games on the best machine and for the stuck ones."""
    left = width - _WIDTH_OF_THE_SIGNS
    curves = chart(words.figure_of_many_games(games, t), notation, left, height)
    if games.curves.played < games.settles_after:
        return curves
    signs = words.signs_of_the_games(games)
    per_row, between = (10, " ") if height >= _ROWS_OF_THE_SIGNS else (20, "")
    rows = [joined(signs[start : start + per_row], between) for start in range(0, len(signs), per_row)]
    key = words.key_to_the_signs(games)
    panel = [*rows, *key] if len(rows) + len(key) <= height else key
    return beside(curves, left + 2, [*padded([], (height - len(panel)) // 2), *panel])
