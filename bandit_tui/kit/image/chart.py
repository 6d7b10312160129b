"""Draws one figure on matplotlib's axes, in styles that suit white paper. Each part returns its key, for the legend."""

import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from bandit_tui.core.arrays import Floats
from bandit_tui.kit.figure import Axis, Band, Entry, Figure, Look, Mark, Points, Series, Stroke
from bandit_tui.kit.numbers import short, widened

GREY = "#555555"
MARKERS = "os^DvPX<>p*h"

# After Okabe and Ito's colours for the colour-blind. The palest are darker here, to show in grey.
_COLOURS = {
    "you": "#0072b2",
    "rival": "#b8559a",
    "good": "#009e73",
    "bad": "#d55e00",
    "gold": "#a67500",
    "warn": "#a67500",
    "dim": GREY,
    "frame": GREY,
}
_PLAIN_COLOUR = "#111111"
_DASHES: dict[Stroke, tuple[float, ...]] = {
    "solid": (),
    "thick": (),
    "dotted": (1, 1.4),
    "dashed": (4, 2),
    "sparse": (6, 2, 1, 2),
}

SETTINGS: dict[str, Any] = {
    "font.size": 12,
    "text.parse_math": False,  # a $ in a name is a $
    "axes.titlesize": 14,
    "axes.titlelocation": "left",
    "axes.titlepad": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 3.2,
    "legend.columnspacing": 1.6,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",  # text can be searched and edited
    "svg.hashsalt": "bandit-tui",  # the same command writes the same file
}
RANKING_FONT_SIZE = 10
_MOST_MARKERS = 25  # a curve with more points has a marker on a few of them only
_MARKERS_ON_A_LONG_CURVE = 7
_LONG_RANKING = 25  # its leaders are far from the axis, so the values stand above it too
_BAND_OPACITY = 0.14
_BAND_EDGE_OPACITY = 0.4
_TOP_LAYER = 3
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN_EXPONENTS = range(-2, 5)
_MOST_POWERS = 11
_SMALLEST_PLAIN = 1e-4
_MARGIN = 0.025  # of the range, at each end, so that the frame cuts no marker


def colour_of(style: str) -> str:
    for role in style.split():
        if role in _COLOURS:
            return _COLOURS[role]
    return _PLAIN_COLOUR


def line_style(look: Look) -> dict[str, Any]:
    return {"color": colour_of(look.style), "linestyle": (0, _DASHES[look.stroke])}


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
        weight = 3.2 if series.look.stroke == "thick" else 1.9
        options.update(_marker_style(marker), linewidth=weight, markevery=_marked_points(figure, series, number))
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


def limits_of(axis: Axis) -> tuple[float, float]:
    low, high = widened(axis.low, axis.high)
    if axis.logarithmic:
        factor = (high / low) ** _MARGIN
        return low / factor, high * factor
    margin = (high - low) * _MARGIN
    return low - margin, high + margin


def label_axis(drawn: DrawnAxis, axis: Axis) -> None:
    """Give an axis its label and ticks. Set its scale first, since that would undo them."""
    drawn.set_label_text(axis.label)
    drawn.set_major_formatter(FuncFormatter(lambda value, _: _tick_label(value, drawn.get_majorticklocs(), axis)))
    drawn.set_minor_formatter(NullFormatter())
    if not axis.logarithmic:
        drawn.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=axis.whole_numbers))
    elif axis.doubles_from:
        lowest, highest = (math.log2(end / axis.doubles_from) for end in (axis.low, axis.high))
        powers = np.arange(round(lowest), round(highest) + 1.0)
        ticks = axis.doubles_from * 2 ** powers[:: math.ceil(len(powers) / _MOST_POWERS)]
        drawn.set_major_locator(FixedLocator(ticks.tolist()))
        drawn.set_minor_locator(NullLocator())
    elif axis.high < 100 * axis.low:  # there may be no power of ten in so short a range
        drawn.set_major_locator(LogLocator(subs=(1, 2, 5)))


def _tick_label(value: float, ticks: Floats, axis: Axis) -> str:
    if axis.percentages:
        return f"{short(100 * value)}%"
    if axis.doubles_from:
        is_a_fraction = value < 1 and math.log2(value).is_integer()
        return f"1/{1 / value:.0f}" if is_a_fraction else short(value, 6)
    if axis.logarithmic:
        return _logarithmic_label(value)
    step = ticks[1] - ticks[0]
    if abs(value) < step / 2:  # a zero, but for rounding
        return "0"
    if np.abs(ticks).max() < _SMALLEST_PLAIN:
        return short(value, 6)
    decimals = max(-math.floor(math.log10(step * 1.01)), 0)  # the same for every tick; a step may be 0.0999…
    return f"{value:,.{decimals}f}".replace("-", "−")


def _logarithmic_label(value: float) -> str:
    exponent = round(math.log10(value))
    if exponent not in _PLAIN_EXPONENTS and math.isclose(value, 10.0**exponent):
        return "10" + str(exponent).translate(_SUPERSCRIPTS)
    return short(value)
