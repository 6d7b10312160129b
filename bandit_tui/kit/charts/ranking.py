"""Draws a ranking for the terminal: a name on each row, and its value as a point with an error bar."""

from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.figure import Entry, Figure
from bandit_tui.kit.layout import fit, width_of
from bandit_tui.kit.text import Line, Span, dim, line

ENTRY = "●"
BASELINE = "◇"

_NARROWEST = 16
_LOWEST = 3


def draw_ranking(figure: Figure, width: int, height: int) -> list[Line]:
    """Draw each entry as a point with an error bar, above an axis. If rows run out, say how many are left out."""
    entries = figure.entries
    if width < _NARROWEST or height < min(len(entries) + 1, _LOWEST):
        return []
    name_width = min(max(width_of(entry.name) for entry in entries), width * 2 // 5)
    columns = width - name_width - 2
    axis = HorizontalAxis(figure.x_axis.low, figure.x_axis.high)

    if len(entries) >= height:
        entries = entries[: height - 2]
    edge = Span(" ┤", "frame")
    lines = [line(fit(entry.name, name_width, ">"), edge, _bar(entry, axis, columns)) for entry in entries]
    if left_out := len(figure.entries) - len(entries):
        lines.append(fit(line(" " * name_width, Span(" │", "frame"), dim(f"{left_out:,} more")), width))
    corner = Span("└".rjust(name_width + 2), "frame")
    return [*lines, [corner, *axis.draw(columns)]]


def _bar(entry: Entry, axis: HorizontalAxis, columns: int) -> Line:
    start = axis.column(entry.value - entry.error, columns)
    middle = axis.column(entry.value, columns)
    end = axis.column(entry.value + entry.error, columns)
    cells = ["─"] * (end - start + 1)
    cells[0] = "├"
    cells[-1] = "┤"
    cells[middle - start] = BASELINE if entry.is_baseline else ENTRY
    return line(" " * start, Span("".join(cells), "rival" if entry.is_baseline else "you"))
