"""A chart as data, in the units of what it shows. A back end, `braille` or `image`, draws it."""

from collections.abc import Sequence
from typing import Literal, Self, TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats

Stroke: TypeAlias = Literal["solid", "thick", "dotted", "dashed", "sparse"]  # a terminal draws thick as solid


ERROR_BAND = "± 2 standard errors"
REGRET_LABEL = "mean pseudo-regret"


class Look(msgspec.Struct, frozen=True):
    """What tells one series from another. The stroke and the tag do so without colour."""

    style: str
    stroke: Stroke = "solid"
    tag: str = ""  # a character, written at the curve's end
    covers: bool = False  # whether, in a terminal, it hides later curves in the cells that it crosses


class Series(msgspec.Struct, frozen=True, eq=False):
    """A curve through points. A logarithmic axis leaves out those that are not above 0."""

    label: str
    x: Floats  # rising
    y: Floats
    look: Look
    is_guide: bool = False  # theory, such as a bound, which an image draws thin and without markers


class Points(msgspec.Struct, frozen=True, eq=False):
    """A scatter, in any order. A terminal draws each point as the look's tag, if it has one."""

    label: str
    x: Floats
    y: Floats
    look: Look


class Entry(msgspec.Struct, frozen=True):
    """A row of a ranking. Its error bar reaches `error` to each side of the value."""

    name: str
    value: float
    error: float = 0.0
    is_baseline: bool = False  # there for comparison


class Band(msgspec.Struct, frozen=True, eq=False):
    """The area between two curves."""

    label: str
    x: Floats  # rising
    low: Floats
    high: Floats
    style: str


class Mark(msgspec.Struct, frozen=True):
    """A vertical line."""

    label: str
    x: float


class Axis(msgspec.Struct, frozen=True):
    """An axis of a chart. A back end shows at least the range from `low` to `high`."""

    label: str
    low: float
    high: float
    logarithmic: bool = False
    whole_numbers: bool = False  # no tick lies between two of them
    percentages: bool = False  # the values are shares, from 0 to 1
    doubles_from: float | None = None  # a tick of an image's logarithmic axis, which the others double or halve

    @classmethod
    def covering(cls, label: str, curves: Sequence[Floats]) -> Self:
        """Return a linear axis that holds zero and all these values."""
        low = 0.0
        high = 0.0
        for values in curves:
            low = min(low, float(values.min()))
            high = max(high, float(values.max()))
        return cls(label, low, high)


class Figure(msgspec.Struct, frozen=True, eq=False):
    """A chart. Earlier series lie on top of later ones, and all of them on top of marks and bands."""

    title: str
    x_axis: Axis
    y_axis: Axis
    series: tuple[Series, ...]
    bands: tuple[Band, ...] = ()
    marks: tuple[Mark, ...] = ()
    points: tuple[Points, ...] = ()  # on top of all else
    entries: tuple[Entry, ...] = ()  # of a ranking, which shows nothing else

    @classmethod
    def ranking(cls, title: str, label: str, entries: Sequence[Entry]) -> Self:
        """Return a ranking of one or more entries, from the top down. `label` says what values and bars are."""
        values = np.array([entry.value for entry in entries])
        errors = np.array([entry.error for entry in entries])
        x_axis = Axis.covering(label, [values - errors, values + errors])
        return cls(title, x_axis, Axis("", 1, len(entries), whole_numbers=True), (), entries=tuple(entries))


def error_band(series: Series, standard_errors: list[float]) -> Band:
    reach = 2 * np.array(standard_errors)
    return Band(ERROR_BAND, series.x, series.y - reach, series.y + reach, series.look.style)


def axis_covering(label: str, series: list[Series], bands: list[Band]) -> Axis:
    edges = [edge for band in bands for edge in (band.low, band.high)]
    return Axis.covering(label, [one.y for one in series] + edges)


class Level(msgspec.Struct, frozen=True):
    """A named value on a ruler from 0 to 100."""

    name: str
    value: int
