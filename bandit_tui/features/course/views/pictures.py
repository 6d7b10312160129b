"""Pictures of numbers. Each function returns one that can be drawn at any size."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import threshold
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.charts.histogram import histogram, pointer, runs
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import beside, boxed, centred, fit, table, width_of, wrap
from bandit_tui.kit.numbers import fixed, one_in
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

Picture: TypeAlias = Callable[[int, int], list[Line]]
Row: TypeAlias = tuple[str, float, str]  # a label, a value and a style

_GRID_COLUMNS = 20
_RAREST_SHOWN = 1e-10


def middle(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    """As one block, in the middle of the room."""
    left = " " * max((width - max(map(width_of, lines), default=0)) // 2, 0)
    above: list[Line] = [[]] * ((height - len(lines)) // 2)
    return above + [line(left, row) for row in lines]


def chart(figure: Figure) -> Picture:
    def draw(width: int, height: int) -> list[Line]:
        legend = joined(
            [braille.legend_entry(series.look, series.label) for series in figure.series if series.label], "  "
        )
        heading = wrap(joined([bold(figure.title), legend], "   "), width)
        x_label = fit(dim(figure.x_axis.label), width, ">")
        return [*heading, *braille.draw(figure, width, height - len(heading) - 1), x_label]

    return draw


def distribution(
    title: str,
    values: Floats,
    ends: tuple[float, float],
    mark: tuple[float, str],
    lattice: float = 0.0,
    far: float = math.inf,
    above: float = math.inf,
) -> Picture:
    """Red is what lies `far` from the mark, or `above` a value."""
    axis = HorizontalAxis(*ends)
    marked, label = mark

    def style(value: float) -> str:
        return "bad" if abs(value - marked) >= threshold(far) or value > above else "you"

    def draw(width: int, height: int) -> list[Line]:
        bars = histogram(values, axis, (width, height - 2), style, lattice)
        return [[bold(title)], *bars, pointer(axis, width, marked, Span(label, "gold"))]

    return draw


def amount_bars(title: str, rows: Sequence[Row], digits: int) -> Picture:
    largest = max(value for _, value, _ in rows)
    return _bars(title, [(label, value / largest, fixed(value, digits), style) for label, value, style in rows])


def chance_bars(title: str, rows: Sequence[Row]) -> Picture:
    """On a logarithmic scale."""
    shares = [1 - math.log(min(max(chance, _RAREST_SHOWN), 1)) / math.log(_RAREST_SHOWN) for _, chance, _ in rows]
    labelled = [
        (label, share, one_in(chance), style) for (label, chance, style), share in zip(rows, shares, strict=True)
    ]
    bars = _bars(title, labelled)
    scale = dim("The scale is squeezed: each tenth of a full bar stands for a factor of ten.")
    return lambda width, height: [*bars(width, height), [], [scale]]


def _bars(title: str, rows: Sequence[tuple[str, float, str, str]]) -> Picture:
    def draw(width: int, height: int) -> list[Line]:
        label_width = max(len(label) for label, *_ in rows) + 2
        room = min(width, 110) - label_width - 20
        lines = wrap(bold(title), width)
        for label, share, value, style in rows:
            lines += [[], line(fit(label, label_width), Span("█" * max(round(share * room), 1), style), f" {value}")]
        return [[], *lines]

    return draw


def guess_grids(leads: Mapping[int, Floats]) -> Picture:
    """A cell for each try, by whether the better machine's average was ahead."""
    looks = {1: Span("■", "good"), 0: Span("=", "warn"), -1: Span("×", "bad bold")}
    names = {1: "right", 0: "level", -1: "wrong"}

    def grid(pulls: int) -> list[Line]:
        signs = np.sign(leads[pulls]).astype(int).tolist()
        rows = [
            [looks[sign] for sign in signs[start : start + _GRID_COLUMNS]]
            for start in range(0, len(signs), _GRID_COLUMNS)
        ]
        key = [line(looks[sign], f" {signs.count(sign)} {name}") for sign, name in names.items()]
        return [[bold(f"After {pulls} pulls of each")], *rows, *key]

    def draw(width: int, height: int) -> list[Line]:
        left, right = (grid(pulls) for pulls in leads)
        return middle(beside(left, _GRID_COLUMNS + 10, right), width, height)

    return draw


def best_case_bars(averages: Floats, doubt: float, true_mean: float) -> Picture:
    """A bar for each of the first tries. A red one falls short of the true mean."""
    axis = HorizontalAxis(-0.25, 1)

    def bar(average: float, width: int) -> Line:
        style = "bad" if average - doubt >= true_mean else "you"
        start, end, truth = (axis.column(value, width) for value in (average - doubt, average, true_mean))
        cells = [" "] * width
        cells[start : end + 1] = f"├{'─' * (end - start - 1)}●"[start - end - 1 :]
        styles = [style] * width
        if cells[truth] in " ─":
            cells[truth] = "┼" if cells[truth] == "─" else "│"
            styles[truth] = "gold"
        return runs(cells, styles)

    def draw(width: int, height: int) -> list[Line]:
        bars = [bar(average, width) for average in averages[: height - 3].tolist()]
        title = line(bold(f"{len(bars)} of the tries"), dim("   ├ best case   ● average   bar = σ·√(2·ln(1/δ) / n)"))
        return [title, *bars, axis.draw(width), pointer(axis, width, true_mean, Span("true mean", "gold"))]

    return draw


def word_table(columns: Sequence[Sequence[str]]) -> Picture:
    heading, *rows = zip(*columns, strict=True)
    cells: list[list[Text]] = [
        [bold(cell, "gold") for cell in heading],
        *([dim(word), *others] for word, *others in rows),
    ]
    return lambda width, height: middle(table(cells, "<" * len(columns), gap=5), width, height)


def formula_card(formula: Sequence[str], symbols: Sequence[tuple[str, str]]) -> Picture:
    def draw(width: int, height: int) -> list[Line]:
        inside = min(max(width_of(row) for row in formula) + 10, width)
        card = boxed([[], *centred([bold(row, "gold") for row in formula], inside - 4), []], inside, "You have earned")
        words = table([[dim(word), bold(symbol)] for word, symbol in symbols], "><")
        return middle([*centred(card, width), [], *middle(words, width, 0)], width, height)

    return draw
