import numpy as np

from bandit_tui.render.axes import HorizontalAxis
from bandit_tui.render.chart import GUTTER, Series, chart
from bandit_tui.render.lines import plain


def rows_of(values):
    series = Series(np.arange(len(values), dtype=float), np.array(values, float), "you")
    *rows, _axis = chart([series], HorizontalAxis(0, len(values) - 1), (40, 12))
    return [plain(row) for row in rows]


def row_of_curve(rows, column):
    """Counted from the top."""
    return next(y for y, row in enumerate(rows) if row[column] != " ")


def test_a_rising_curve_ends_higher_on_screen_than_it_starts():
    rows = rows_of(range(11))
    assert row_of_curve(rows, -1) < row_of_curve(rows, GUTTER)


def test_a_level_curve_lies_beside_the_label_of_its_value():
    rows = rows_of([0, 0, 8, 8, 8, 10])
    assert rows[row_of_curve(rows, 28)].split("┤")[0].strip() == "8"
