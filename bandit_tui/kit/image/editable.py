"""Charts as an ordinary figure of matplotlib's, which a program can change, show and save."""

from collections.abc import Sequence

import matplotlib.figure
from matplotlib import pyplot

from bandit_tui.kit.figure import Figure
from bandit_tui.kit.image.chart import SETTINGS, draw_chart

_CHART_INCHES = (6.4, 4.4)


def editable_figure(figures: Sequence[Figure]) -> matplotlib.figure.Figure:
    """Draw the charts side by side, each with its legend. `figure.axes` has their axes."""
    width, height = _CHART_INCHES
    # The first figure sets up a notebook's display, which leaving a style's context would undo.
    page = pyplot.figure(figsize=(width * len(figures), height), layout="constrained")
    with pyplot.style.context(SETTINGS):
        for number, figure in enumerate(figures, 1):
            axes = page.add_subplot(1, len(figures), number)
            keys = draw_chart(axes, figure)
            axes.legend([key.sample for key in keys], [key.label for key in keys], fontsize="small")
    return page
