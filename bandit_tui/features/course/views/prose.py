"""A step's few lines of prose."""

from bandit_tui.kit.layout import wrap
from bandit_tui.kit.text import Line, Span, bold

PROSE_ROWS = 3
_WIDEST = 100
_UNBROKEN = (" = ", "ln T", "ln t")


def prose_lines(prose: str, width: int) -> list[Line]:
    """What stands between *stars* is stressed."""
    for phrase in _UNBROKEN:
        prose = prose.replace(phrase, phrase.replace(" ", "\N{NO-BREAK SPACE}"))
    parts = prose.split("*")
    spans = [bold(part, "gold") if position % 2 == 1 else Span(part) for position, part in enumerate(parts)]
    return wrap(spans, min(width, _WIDEST))
