from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from bandit_tui.kit.charts.braille import GUTTER, draw
from bandit_tui.kit.figure import Axis, Band, Entry, Figure, Look, Mark, Points, Series
from bandit_tui.kit.text import plain

WIDTH = 40
HEIGHT = 12


def series_of(values, style="you", tag=""):
    return Series(style, np.arange(len(values), dtype=float), np.array(values, float), Look(style, tag=tag))


def figure_of(*series):
    x_axis = Axis("x", 0, series[0].x[-1])
    y_axis = Axis.covering("y", [one.y for one in series])
    return Figure("A title", x_axis, y_axis, series)


def rows_of(figure):
    """Without the horizontal axis."""
    return [plain(row) for row in draw(figure, WIDTH, HEIGHT)[:-1]]


def row_of_curve(rows, column):
    """Counted from the top."""
    return next(number for number, row in enumerate(rows) if row[column] != " ")


def label_of(row):
    return row[: GUTTER - 1].strip()


def test_a_rising_curve_ends_higher_on_screen_than_it_starts():
    rows = rows_of(figure_of(series_of(range(11))))
    assert row_of_curve(rows, -1) < row_of_curve(rows, GUTTER)


def test_a_level_curve_lies_beside_the_label_of_its_value():
    rows = rows_of(figure_of(series_of([0, 0, 8, 8, 8, 10])))
    assert rows[row_of_curve(rows, 28)].split("┤")[0].strip() == "8"


def test_a_spike_narrower_than_a_dot_is_not_lost():
    values = np.zeros(5_000)
    values[1_234] = 10
    top_row = rows_of(figure_of(series_of(values)))[0]
    assert label_of(top_row) == "10"
    assert top_row[GUTTER:].strip()


def test_a_logarithmic_axis_takes_real_values_and_leaves_out_zero():
    figure = figure_of(series_of([0.01, 0.01, 0.01, 0, 0]), series_of([0, 0, 0, 0, 0]))
    rows = rows_of(replace(figure, y_axis=Axis("y", 1e-5, 1, logarithmic=True)))
    assert label_of(rows[row_of_curve(rows, GUTTER)]) == "0.01"
    assert all(row[-1] == " " for row in rows)


def test_a_band_fills_its_range_behind_the_curves():
    figure = figure_of(series_of([4, 4, 4]))
    band = Band("spread", np.array([0.0, 1.0]), np.full(2, 2.0), np.full(2, 6.0), "rival")
    figure = replace(figure, y_axis=Axis("y", 0, 10), bands=(band,))
    rows = rows_of(figure)
    shaded_values = [10 - number for number, row in enumerate(rows) if row[GUTTER] == "░"]
    assert shaded_values == [6, 5, 3, 2]
    assert not any(row.endswith("░") for row in rows)
    assert {span.style for row in draw(figure, WIDTH, HEIGHT) for span in row if "░" in span.text} == {"rival"}


def test_a_mark_is_a_vertical_line_that_gives_way_to_the_curve():
    figure = replace(figure_of(series_of([10, 10, 10])), marks=(Mark("here", 1),))
    middle = GUTTER + (WIDTH - GUTTER) // 2
    column = [row[middle] for row in rows_of(figure)]
    assert column.count("┊") == len(column) - 1


def test_curves_that_coincide_each_keep_their_tag():
    rows = rows_of(figure_of(series_of([5, 5], tag="A"), series_of([5, 5], "rival", tag="B")))
    assert any(row.endswith("BA") for row in rows)


def test_a_row_starts_a_span_only_where_the_style_changes():
    figure = figure_of(series_of([0, 9, 0, 9, 0, -3]), series_of([0, 1, 2, 3, 4, 5], "rival"))
    for row in draw(figure, WIDTH, HEIGHT)[:-1]:
        assert len(plain(row)) == WIDTH
        assert all(span.text.strip() for span in row)
        assert all(left.style != right.style for left, right in pairwise(row))


def test_nothing_is_drawn_without_room():
    assert draw(figure_of(series_of([0, 1])), GUTTER + 3, HEIGHT) == []


def test_a_scatter_puts_each_point_in_its_cell_and_leaves_out_what_lies_outside():
    points = Points("class", np.array([10.0, 0, 99]), np.array([10.0, 0, 5]), Look("you"))
    rival = Points("rival", np.array([5.0]), np.array([5.0]), Look("rival", tag="U"))
    rows = rows_of(Figure("A title", Axis("x", 0, 10), Axis("y", 0, 10), (), points=(points, rival)))
    assert (rows[0][-1], rows[5][GUTTER + 16], rows[-1][GUTTER]) == ("●", "U", "●")
    assert "".join(rows).count("●") == 2


def test_a_ranking_has_a_named_row_with_a_bar_for_each_entry():
    figure = Figure.ranking("A title", "x", [Entry("ann", 2, 1), Entry("ucb", 10, is_baseline=True)])
    assert [plain(row) for row in draw(figure, 25, 3)[:-1]] == ["ann ┤  ├─●─┤", "ucb ┤" + "◇".rjust(20)]


def test_a_ranking_without_room_says_how_many_are_left_out():
    figure = Figure.ranking("A title", "x", [Entry("a long name " * 9, rank) for rank in range(100)])
    assert len(draw(figure, WIDTH, 101)) == 101
    rows = [plain(row) for row in draw(figure, WIDTH, HEIGHT)]
    assert (len(rows), max(map(len, rows))) == (HEIGHT, WIDTH)
    assert "90 more" in rows[-2]
