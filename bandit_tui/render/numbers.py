"""Numbers as people read them."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _tidy(text: str) -> str:
    """A true minus sign, none on a zero, and a short exponent."""
    text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("inf", "∞")
    return (text.lstrip("-") if not text.strip("-0.,") else text).replace("-", "−")


def fixed(value: float, digits: int = 2) -> str:
    """Large numbers give up their decimals, and huge ones their digits."""
    if abs(value) >= 1e7:
        return _tidy(f"{value:.3g}")
    return _tidy(f"{value:,.{digits if abs(value) < 100 else min(digits, 1 if abs(value) < 1e4 else 0)}f}")


def short(value: float, figures: int = 3) -> str:
    """To a few significant figures, without trailing zeros."""
    if 10**figures - 0.5 <= abs(value) < 1e7:
        return _tidy(f"{value:,.0f}")
    return _tidy(f"{value:.{figures}g}")


def signed(text: str) -> str:
    return text if text.startswith("−") or not text.strip("0.") else f"+{text}"


def percent(share: float) -> str:
    """Never 0% or 100% by rounding alone."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def nice_steps(least: float) -> list[float]:
    """Round step sizes from `least` up, for three decades."""
    decade = 10.0 ** math.floor(math.log10(least))
    steps = [factor * decade * scale for scale in (1, 10, 100, 1000) for factor in (1, 2, 5)]
    return [step for step in steps if step >= least * (1 - 1e-9)]


def ticks(low: float, high: float, most: int, least_step: float = 0.0) -> list[float]:
    """Round values from `low` to `high`, with at most `most` steps between them."""
    step = nice_steps(max((high - low) / max(most, 1), least_step))[0]
    return [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def widened(low: float, high: float) -> tuple[float, float]:
    """A range that is long enough to divide by."""
    least = max(abs(low), abs(high)) * 1e-9 + 1e-100
    return (low, high) if high - low > least else (low, low + max(abs(low) * 1e-3, 1))
