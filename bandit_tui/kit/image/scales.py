"""An axis's range, ticks and label."""

import math

import numpy as np
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from bandit_tui.core.arrays import Floats
from bandit_tui.kit.figure import Axis
from bandit_tui.kit.numbers import short, widened

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN_EXPONENTS = range(-2, 5)
_SMALLEST_PLAIN = 1e-4
_MARGIN = 0.025  # of the range, at each end, so that the frame cuts no marker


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
    elif axis.high < 100 * axis.low:  # there may be no power of ten in so short a range
        drawn.set_major_locator(LogLocator(subs=(1, 2, 5)))


def _tick_label(value: float, ticks: Floats, axis: Axis) -> str:
    if axis.percentages:
        return f"{short(100 * value)}%"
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
