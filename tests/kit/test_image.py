"""The image back end draws what a figure holds, and people's text as it is."""

import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure as Page
from msgspec.structs import replace
from PIL import Image

from bandit_tui.kit.figure import Axis, Band, Entry, Figure, Look, Mark, Points, Series
from bandit_tui.kit.image.chart import draw_chart
from bandit_tui.kit.image.page import image_of, with_glyphs, wrapped
from tests.images import texts_in

pytestmark = pytest.mark.filterwarnings("error")

X = np.arange(1.0, 101)
NAMES = ["_first.py:policy", "a$b$c", "$\\frac{", "dir\\new.py", "李雷.py", "🎰<&>.py"]


def figure_of(*labels):
    series = tuple(Series(label, X, X * (number + 1), Look("you")) for number, label in enumerate(labels))
    return Figure("A title", Axis("across", 0, 100), Axis.covering("up", [one.y for one in series]), series)


def drawn(figure):
    axes = Page().add_subplot()
    return axes, draw_chart(axes, figure)


def test_every_part_is_labelled():
    figure = replace(
        figure_of("a curve"),
        bands=(Band("a band", X, X - 1, X + 1, "you"),),
        marks=(Mark("a mark", 5),),
        points=(Points("a scatter", X, X, Look("rival")),),
    )
    texts = texts_in(image_of([figure], "The setup.", "svg"))
    assert {"A title", "across", "up", "a curve", "a band", "a mark", "a scatter", "The setup."} <= set(texts)


def test_the_values_are_the_figures_own():
    figure = replace(figure_of("a"), points=(Points("b", X[::-1], X, Look("")),), bands=(Band("c", X, -X, X, ""),))
    axes, _ = drawn(figure)
    scatter, curve = axes.lines
    assert (scatter.get_xdata().tolist(), scatter.get_linestyle()) == (X[::-1].tolist(), "None")
    assert curve.get_ydata().tolist() == X.tolist()
    outline = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert (outline.min(), outline.max()) == (-100, 100)


def test_curves_of_one_style_and_stroke_still_differ_in_grey():
    axes, _ = drawn(figure_of(*"abcdefghijkl"))
    assert len({curve.get_marker() for curve in axes.lines}) == 12


@pytest.mark.parametrize("file_format", ["png", "svg", "pdf"])
def test_peoples_text_stays_text(file_format, caplog):
    ranking = Figure.ranking(NAMES[1], "value", [Entry(name, 1) for name in NAMES])
    with matplotlib.rc_context({"text.usetex": True}):  # as someone's matplotlibrc may say
        image = image_of([figure_of(*NAMES, "\x1b[0m"), ranking], " ".join(NAMES), file_format)
    assert caplog.records == []
    if file_format == "svg":
        assert [texts_in(image).count(name) for name in NAMES] == [2, 3, 2, 2, 2, 2]


def test_a_character_without_a_glyph_is_spelled_out():
    assert with_glyphs("Zoë α \U00013000") == "Zoë α \\U00013000"


@pytest.mark.slow
def test_a_long_label_is_wrapped_and_nothing_is_lost():
    label = "folder/" * 40 + "policy.py"
    assert label in "".join(texts_in(image_of([figure_of(label)], "", "svg")))
    short, long = (Image.open(io.BytesIO(image_of([figure_of(name)], "", "png"))) for name in ("a", label))
    assert long.width < 1.1 * short.width


@pytest.mark.slow
def test_a_ranking_has_a_row_and_a_bar_for_each_of_a_hundred_entries():
    entries = [Entry(f"student{rank}.py", rank, 0.5, is_baseline=rank == 7) for rank in range(100)]
    figure = Figure.ranking("Ranking", "regret", entries)
    rows = {
        text.text: float(text.get("y"))
        for text in ElementTree.fromstring(image_of([figure], "", "svg")).iterfind(".//{*}text")
        if "student" in text.text
    }
    assert list(rows) == [entry.name for entry in entries]
    assert np.diff(list(rows.values())).min() > 12  # points, so from the top down and not overlapping
    axes, keys = drawn(figure)
    assert [key.label for key in keys] == ["entry", "baseline"]
    assert axes.collections[1].get_segments()[0].tolist() == [[6.5, 7], [7.5, 7]]


def test_ticks_on_a_logarithmic_axis_are_plain_text():
    figure = replace(figure_of("a"), y_axis=Axis("up", 1e-6, 1, logarithmic=True))
    assert {"10⁻⁶", "0.01", "1"} <= set(texts_in(image_of([figure], "", "svg")))


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [(0, 0.13, {"0", "0.08", "0.10"}), (-1, 1, {"−1.0", "0.5"}), (1e6, 1e6 + 1, {"1,000,000.2"}), (0, 1e-8, {"2e−9"})],
)
def test_the_ticks_of_an_axis_have_the_same_decimals(low, high, labels):
    figure = replace(figure_of("a"), y_axis=Axis("up", low, high))
    assert labels <= set(texts_in(image_of([figure], "", "svg")))


@pytest.mark.parametrize("file_format", ["png", "svg", "pdf"])
def test_the_same_figure_gives_the_same_bytes(file_format):
    assert image_of([figure_of("a")], "", file_format) == image_of([figure_of("a")], "", file_format)


@pytest.mark.slow
def test_only_a_plot_imports_matplotlib_and_never_pyplot():
    code = """
import sys
from bandit_tui.app.main import commands, run
for name in commands.list_commands(None):
    commands.get_command(None, name)
assert "matplotlib" not in sys.modules
assert run(["tails", "--n", "2", "--plot", "a.png", "--json"]) == 0
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_line_never_breaks_beside_an_equals_sign():
    for inches in np.linspace(0.7, 2, 14):
        assert any("α = 2.5" in row for row in wrapped("Unless it sets its own, α = 2.5 holds.", 10, inches))
