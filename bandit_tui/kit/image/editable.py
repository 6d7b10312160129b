"""Charts as an ordinary figure of matplotlib's, which a program can change, show and save."""

from collections.abc import Sequence

import matplotlib.figure
from matplotlib import pyplot
from matplotlib.axes import Axes

from bandit_tui.kit.figure import Figure
from bandit_tui.kit.image.chart import SETTINGS, draw_chart

_CHART_INCHES = (6.4, 4.4)


def editable_figure(figures: Sequence[Figure], given: Sequence[Axes]) -> matplotlib.figure.Figure:
    """Draw each chart with its legend: on the axes that are given, or else side by side on a new figure."""
    if given:
        page = given[0].figure.figure  # the axes may be those of a subfigure
    else:
        # The first figure sets up a notebook's display, which leaving a style's context would undo.
        width, height = _CHART_INCHES
        page = pyplot.figure(figsize=(width * len(figures), height), layout="constrained")
    with pyplot.style.context(SETTINGS):
        for number, figure in enumerate(figures):
            axes = given[number] if given else page.add_subplot(1, len(figures), number + 1)
            keys = draw_chart(axes, figure)
            axes.legend([key.sample for key in keys], [key.label for key in keys], fontsize="small")
    return page
