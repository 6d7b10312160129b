"""Draws a ruler from 0 to 100, with named levels under it."""

from collections.abc import Sequence

from bandit_tui.kit.charts.axes import column_of
from bandit_tui.kit.figure import Level
from bandit_tui.kit.text import Line, Span, line


def ruler(levels: Sequence[Level], width: int, label_rows: int = 2, target: Level | None = None) -> list[Line]:
    """Draw the track, with a span for each cell, and then the labels of as many levels as fit, in the order given."""
    track = [Span(cell, "frame") for cell in f"├{'─' * (width - 2)}┤"]
    rows: list[dict[int, Span]] = [{} for _ in range(label_rows)]
    for level in sorted(levels, key=lambda level: level != target):
        column = column_of(level.value, width)
        label = Span(f"{level.name} {level.value}", "gold bold" if level == target else "dim")
        if _place(label, column, rows, width) and 0 < column < width - 1:
            track[column] = Span("┬", "gold" if level == target else "frame")
    return [track, *(_written(row) for row in rows if row)]


def _place(label: Span, column: int, rows: list[dict[int, Span]], width: int) -> bool:
    """Put a label under its tick, as near to centred as the others allow, and tell whether there was room."""
    length = len(label.text)
    starts = range(max(column - length + 1, 0), min(column, width - length) + 1)
    for row in rows:
        for start in sorted(starts, key=lambda start: abs(start + length // 2 - column)):
            if all(start + length + 1 < at or at + len(other.text) + 1 < start for at, other in row.items()):
                row[start] = label
                return True
    return False


def _written(row: dict[int, Span]) -> Line:
    spans: Line = []
    used = 0
    for start, label in sorted(row.items()):
        spans += line(" " * (start - used), label)
        used = start + len(label.text)
    return spans
