"""Draws one figure on matplotlib's axes. Each part returns its key, for the legend."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bandit_tui.kit.figure import Band, Entry, Figure, Mark, Points, Series
from bandit_tui.kit.image.scales import label_axis, limits_of
from bandit_tui.kit.image.style import GREY, MARKERS, colour_of, line_style

RANKING_FONT_SIZE = 10

_MOST_MARKERS = 25  # a curve with more points has a marker on a few of them only
_MARKERS_ON_A_LONG_CURVE = 7
_LONG_RANKING = 25  # its leaders are far from the axis, so the values stand above it too
_BAND_OPACITY = 0.14
_BAND_EDGE_OPACITY = 0.4
_TOP_LAYER = 3


class Key(msgspec.Struct, frozen=True, eq=False):
    label: str
    sample: Artist


def draw_chart(axes: Axes, figure: Figure) -> list[Key]:
    axes.set_title(figure.title)
    if figure.x_axis.logarithmic:
        axes.set_xscale("log")
    axes.set_xlim(limits_of(figure.x_axis))
    label_axis(axes.xaxis, figure.x_axis)
    if figure.entries:
        return _draw_ranking(axes, figure.entries)

    if figure.y_axis.logarithmic:
        axes.set_yscale("log", nonpositive="mask")
    axes.set_ylim(limits_of(figure.y_axis))
    label_axis(axes.yaxis, figure.y_axis)
    if figure.y_axis.low < 0 < figure.y_axis.high:
        axes.axhline(0, color=GREY, linewidth=0.8, zorder=1)

    keys = [_draw_points(axes, points, number) for number, points in enumerate(figure.points)]
    keys += [_draw_series(axes, figure, number) for number in range(len(figure.series))]
    keys += _draw_bands(axes, figure.bands)
    keys += [_draw_mark(axes, mark) for mark in figure.marks]
    return [key for key in keys if key.label]


def _draw_series(axes: Axes, figure: Figure, number: int) -> Key:
    series = figure.series[number]
    options = line_style(series.look)
    if series.is_guide:
        options.update(linewidth=1.4)
    else:
        marker = sum(not earlier.is_guide for earlier in figure.series[:number])
        options.update(_marker_style(marker), linewidth=1.9, markevery=_marked_points(figure, series, number))
    (curve,) = axes.plot(series.x, series.y, zorder=_TOP_LAYER - number / len(figure.series), **options)
    return Key(series.label, curve)


def _marker_style(number: int) -> dict[str, Any]:
    """Return the options for the marker with this number. Every other marker is hollow."""
    options: dict[str, Any] = {"marker": MARKERS[number % len(MARKERS)], "markersize": 6, "markeredgewidth": 1.2}
    if number % 2 == 1:
        options["markerfacecolor"] = "white"
    return options


def _marked_points(figure: Figure, series: Series, number: int) -> list[int]:
    """Choose the points that get a marker, evenly spread, and staggered so that coinciding curves both show."""
    if len(series.x) <= _MOST_MARKERS:
        return list(range(len(series.x)))
    stagger = (number + 0.5) / len(figure.series)
    shares = (np.arange(_MARKERS_ON_A_LONG_CURVE) + stagger) / _MARKERS_ON_A_LONG_CURVE
    low, high = figure.x_axis.low, figure.x_axis.high
    if figure.x_axis.logarithmic:
        places = low * (high / low) ** shares
    else:
        places = low + (high - low) * shares
    return sorted({int(np.abs(series.x - place).argmin()) for place in places})


def _draw_points(axes: Axes, points: Points, number: int) -> Key:
    options = _marker_style(number)
    options.update(color=colour_of(points.look.style), markersize=7, alpha=0.8)
    (scatter,) = axes.plot(points.x, points.y, linestyle="none", zorder=_TOP_LAYER + 1, **options)
    return Key(points.label, scatter)


def _draw_bands(axes: Axes, bands: Sequence[Band]) -> list[Key]:
    """Draw the bands. Those with one label share a key, which is grey if their styles differ."""
    styles: dict[str, set[str]] = {}
    for band in bands:
        colour = colour_of(band.style)
        axes.fill_between(band.x, band.low, band.high, **_band_style(colour))
        styles.setdefault(band.label, set()).add(colour)
    keys = []
    for label, colours in styles.items():
        colour = colours.pop() if len(colours) == 1 else GREY
        keys.append(Key(label, Patch(**_band_style(colour))))
    return keys


def _band_style(colour: str) -> dict[str, Any]:
    return {"facecolor": (colour, _BAND_OPACITY), "edgecolor": (colour, _BAND_EDGE_OPACITY), "linewidth": 0.5}


def _draw_mark(axes: Axes, mark: Mark) -> Key:
    axes.axvline(mark.x, color=GREY, linewidth=1, zorder=1)
    return Key(mark.label, Line2D([], [], color=GREY, linestyle="none", marker="|", markersize=13))


def _draw_ranking(axes: Axes, entries: Sequence[Entry]) -> list[Key]:
    axes.set_yticks(range(len(entries)), [entry.name for entry in entries], fontsize=RANKING_FONT_SIZE)
    axes.set_ylim(len(entries) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", labeltop=len(entries) > _LONG_RANKING)
    keys = []
    for number, (is_baseline, label, style) in enumerate([(False, "entry", "you"), (True, "baseline", "bad")]):
        rows = [row for row, entry in enumerate(entries) if entry.is_baseline == is_baseline]
        if rows:
            values = [entries[row].value for row in rows]
            errors = [entries[row].error for row in rows]
            options = _marker_style(number)
            bars = axes.errorbar(
                values, rows, xerr=errors, color=colour_of(style), linestyle="none", capsize=3, **options
            )
            keys.append(Key(label, bars.lines[0]))
    return keys if len(keys) > 1 else []
