"""Numbers as people read them."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HUGE = 1e7  # from here on, a number is written with an exponent
_ROUNDING = 1e-9
_ROUND_FACTORS = [(factor, scale) for scale in (1, 10, 100, 1000) for factor in (1, 2, 5)]


def _tidy(text: str) -> str:
    """Give a number a true minus sign, none if it is zero, and a short exponent."""
    text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    text = text.replace("inf", "∞")
    if text.strip("-0.,") == "":  # it is zero
        return text.lstrip("-")
    return text.replace("-", "−")


def fixed(value: float, digits: int = 2) -> str:
    """Write a number with `digits` decimals. Large numbers get fewer, and huge ones get an exponent."""
    size = abs(value)
    if size >= _HUGE:
        return _tidy(f"{value:.3g}")
    if size >= 10_000:
        digits = 0
    elif size >= 100:
        digits = min(digits, 1)
    return _tidy(f"{value:,.{digits}f}")


def short(value: float, figures: int = 3) -> str:
    """Write a number to a few significant figures, without trailing zeros."""
    if 10**figures - 0.5 <= abs(value) < _HUGE:
        return _tidy(f"{value:,.0f}")
    return _tidy(f"{value:.{figures}g}")


def tick_label(value: float) -> str:
    """Write the value of a tick, with the same separator in 5,000 as in 10,000."""
    return short(value, 3 if abs(value) >= 1_000 else 4)


def power_of_ten(exponent: float) -> str:
    if exponent > -3:
        return short(10**exponent)
    return f"1e−{-exponent:.0f}"


def percent(share: float) -> str:
    """Write a share as a percentage, which is never 0% or 100% by rounding alone."""
    if 0 < share < 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def one_in(chance: float) -> str:
    """Write a chance in the form "1 in 700", to two figures."""
    if chance >= 1:
        return "always"
    figures = 3 if chance > 0.9 else 2  # or it would read "1 in 1"
    return f"1 in {short(float(f'{1 / chance:.{figures}g}'), figures)}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def nice_steps(least: float) -> list[float]:
    """Return round step sizes from `least` up, for three decades."""
    decade = 10.0 ** math.floor(math.log10(least))
    steps = [factor * decade * scale for factor, scale in _ROUND_FACTORS]
    return [step for step in steps if step >= least * (1 - _ROUNDING)]


def ticks(low: float, high: float, most: int, least_step: float = 0.0) -> list[float]:
    """Return round values from `low` to `high`, with at most `most` steps between them."""
    even_step = (high - low) / max(most, 1)
    step = nice_steps(max(even_step, least_step))[0]
    first = math.ceil(low / step - _ROUNDING)
    last = math.floor(high / step + _ROUNDING)
    return [multiple * step for multiple in range(first, last + 1)]


def widened(low: float, high: float) -> tuple[float, float]:
    """Return the range, widened if it is too short to divide by."""
    least = max(abs(low), abs(high)) * _ROUNDING + 1e-100
    if high - low > least:
        return low, high
    return low, low + max(abs(low) * 1e-3, 1)
