"""A chart as data, in the units of what it shows. A back end, such as `braille`, draws it."""

from collections.abc import Sequence
from typing import Literal, Self, TypeAlias

import msgspec

from bandit_tui.core.arrays import Floats

Stroke: TypeAlias = Literal["solid", "dotted", "dashed", "sparse"]


class Look(msgspec.Struct, frozen=True):
    """What tells one series from another. The stroke and the tag do so without colour."""

    ink: str
    stroke: Stroke = "solid"
    tag: str = ""  # a character, written at the curve's end


class Series(msgspec.Struct, frozen=True, eq=False):
    """A curve through points. A logarithmic axis leaves out those that are not above 0."""

    label: str
    x: Floats  # rising
    y: Floats
    look: Look


class Band(msgspec.Struct, frozen=True, eq=False):
    """The area between two curves."""

    label: str
    x: Floats  # rising
    low: Floats
    high: Floats
    ink: str


class Mark(msgspec.Struct, frozen=True):
    """A vertical line."""

    label: str
    x: float


class Axis(msgspec.Struct, frozen=True):
    """A back end shows at least the range from `low` to `high`."""

    label: str
    low: float
    high: float
    logarithmic: bool = False
    whole_numbers: bool = False  # no tick lies between two of them

    @classmethod
    def covering(cls, label: str, curves: Sequence[Floats]) -> Self:
        """A linear axis that holds zero and all these values."""
        low = 0.0
        high = 0.0
        for values in curves:
            low = min(low, float(values.min()))
            high = max(high, float(values.max()))
        return cls(label, low, high)


class Figure(msgspec.Struct, frozen=True, eq=False):
    """Earlier series lie on top of later ones, and all of them on top of marks and bands."""

    title: str
    x_axis: Axis
    y_axis: Axis
    series: tuple[Series, ...]
    bands: tuple[Band, ...] = ()
    marks: tuple[Mark, ...] = ()
