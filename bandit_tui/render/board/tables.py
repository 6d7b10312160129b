"""Both players' counts, means and indices."""

from itertools import chain

import msgspec

from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.board.bars import Bars
from bandit_tui.render.board.explain import index_name, short_title, shown_index
from bandit_tui.render.lines import Line, Span, bold, dim, fit, line, width_of, window
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed, subscript

_LEAST_BAR = 10
_AMPLE_BAR = 20


class _Table(msgspec.Struct, frozen=True):
    player: PlayerView
    name: str
    ink: str
    machines: range


def index_tables(view: View, width: int, rows: int, selected: int | None, named: bool) -> list[list[Line]]:
    """A header and `rows` machines for each player in the view. `named` puts names in the headers."""
    focus = view.you.next_pull if selected is None else selected
    tables = [_Table(view.you, "You", "you", window(view.arms, rows, focus))]
    if view.rival:
        tables.append(_Table(view.rival, short_title(view), "rival", window(view.arms, rows, view.rival.next_pull)))
    if not named:
        tables = [msgspec.structs.replace(table, name="") for table in tables]
    bodies = [_body(view, table) for table in tables]
    for with_round in (True, False):
        headers = [_header(view, table, with_round) for table in tables]
        widths = _column_widths([*headers, *chain.from_iterable(bodies)])
        if width - sum(widths) > _LEAST_BAR:
            break
    widths = _spaced_out(widths, width)
    bars = Bars(view, width - sum(widths) - 1)
    return [_lines(*parts, widths, bars) for parts in zip(tables, headers, bodies, strict=True)]


def _header(view: View, table: _Table, with_round: bool) -> list[str]:
    notation = Notation.of(view)
    count = notation.words.count
    mean = notation.words.mean
    index = index_name(table.player, notation)
    if with_round:
        count += f"({view.played})"
        mean += f"({view.played})"
        if index == notation.words.index:
            index += subscript(view.played + 1)
    return [table.name, count.rjust(5), mean.rjust(6), index.rjust(6)]


def _body(view: View, table: _Table) -> list[list[str]]:
    notation = Notation.of(view)
    counts = table.player.seen.counts[0].tolist()
    means = table.player.seen.means[0].tolist()
    index = shown_index(table.player, notation).tolist()
    rows = []
    for i in table.machines:
        marker = "▸" if i == table.player.next_pull else " "
        mean = notation.shown(means[i]) if counts[i] else "–"
        rows.append([f"{marker}{i + 1:2}", f"{counts[i]:,.0f}", mean, fixed(index[i], notation.digits)])
    return rows


def _column_widths(rows: list[list[str]]) -> list[int]:
    """Each column of numbers has a space before it."""
    first, *others = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    return [first, *(width + 1 for width in others)]


def _spaced_out(widths: list[int], room: int) -> list[int]:
    extra = min(max(room - sum(widths) - _AMPLE_BAR, 0) // 6, 3)
    return [widths[0], *(width + extra for width in widths[1:])]


def _lines(table: _Table, header: list[str], body: list[list[str]], widths: list[int], bars: Bars) -> list[Line]:
    name = fit(bold(header[0], table.ink), widths[0])
    lines = [line(name, dim(_right_aligned(header[1:], widths[1:])), " ", bars.labels())]
    for machine, row in zip(table.machines, body, strict=True):
        numbers = row[0].ljust(widths[0]) + _right_aligned(row[1:], widths[1:]) + " "
        if machine == table.player.next_pull:
            lines.append(line(bold(numbers, table.ink), bars.bar(table.player, machine, f"{table.ink} bold")))
        else:
            lines.append(line(Span(numbers), bars.bar(table.player, machine, table.ink)))
    return lines


def _right_aligned(cells: list[str], widths: list[int]) -> str:
    return "".join(" " * (width - width_of(cell)) + cell for cell, width in zip(cells, widths, strict=True))
