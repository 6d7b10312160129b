"""Numbers as people type them, and back."""

from bandit_tui.core.errors import BanditError, quoted


def parse_number(name: str, text: str) -> float:
    try:
        return float(text.replace("−", "-"))  # the screen prints a true minus sign, and people paste it
    except ValueError:
        raise BanditError(f"{name} must be a number, not {quoted(text)}") from None


def parse_whole(name: str, text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BanditError(f"{name} must be a whole number, not {quoted(text)}") from None


def parse_means(text: str) -> tuple[float, ...]:
    return tuple(parse_number("each of the means", part) for part in text.split(","))


def as_typed(value: float) -> str:
    """The shortest text that parses back to exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")
