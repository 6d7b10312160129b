"""Both players' pulls, averages and indices."""

import math
from itertools import chain

import msgspec

from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.board.bars import Bars
from bandit_tui.game.board.words import INDEX_NAMES, short_title, shown_index
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.kit.layout import first_fit, fit, width_of, window
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, subscript
from bandit_tui.kit.text import Line, Span, bold, dim, line

HEADER_ROWS = 2
_AMPLE_BAR = 18


class _Table(msgspec.Struct, frozen=True):
    player: PlayerView
    name: str
    style: str
    marker_notes: tuple[str, ...]  # what its ▸ means, the longest first
    machines: range


def index_tables(view: View, width: int, rows: int, selected: int | None, named: bool) -> list[list[Line]]:
    """Draw a header and `rows` machines for each player in the view. `named` puts names in the headers."""
    tables = [
        _Table(
            view.you,
            "You",
            "you",
            (" ▸ UCB advice", "▸ by UCB"),
            window(view.arms, rows, _focus(view, view.you, selected)),
        )
    ]
    if view.rival:
        machines = window(view.arms, rows, _focus(view, view.rival, None))
        tables.append(_Table(view.rival, short_title(view), "rival", (" ▸ next pull", "▸ next"), machines))
    if not named:
        tables = [msgspec.structs.replace(table, name="") for table in tables]
    bodies = [_body(view, table) for table in tables]
    for make_header, least_bar in ((_full_header, _AMPLE_BAR), (_compact_header, 0), (_tiny_header, 0)):
        headers = [make_header(view, table) for table in tables]
        widths = _column_widths([*chain.from_iterable(headers), *chain.from_iterable(bodies)])
        if width - sum(widths) > least_bar:
            break
    bars = Bars(view, width - sum(widths) - 1)
    return [_lines(view, *parts, widths, bars) for parts in zip(tables, headers, bodies, strict=True)]


def _focus(view: View, player: PlayerView, selected: int | None) -> int:
    """Return the machine that must be among a table's rows."""
    if selected is not None:
        return selected
    if view.hints:
        return player.next_pull
    return player.last.machine if player.last else 0


def _full_header(view: View, table: _Table) -> list[list[str]]:
    """Return a header of plain words, with their symbols under them."""
    words = Notation.of(view).words
    plain = [table.name, "pulls", f" average {words.noun}"]
    symbols = ["", f"{words.count}({view.played})", f"{words.mean}({view.played})"]
    if view.hints:
        kind = table.player.reason.kind
        plain.append(f" {INDEX_NAMES[kind]}")
        symbols.append(
            words.index + subscript(view.opening_pulls + view.played + 1) if kind is IndexKind.BEST_CASE else ""
        )
    return [plain, symbols]


def _compact_header(view: View, table: _Table) -> list[list[str]]:
    words = Notation.of(view).words
    upper = [table.name, "pulls", "average"]
    lower = ["", words.count, f"{words.noun} {words.mean}"]
    if view.hints:
        kind = table.player.reason.kind
        upper.append(INDEX_NAMES[kind])
        lower.append(words.index if kind is IndexKind.BEST_CASE else "")
    return [upper, lower]


def _tiny_header(view: View, table: _Table) -> list[list[str]]:
    upper, lower = _compact_header(view, table)
    return [upper, [cell.rpartition(" ")[2] for cell in lower]]


def _body(view: View, table: _Table) -> list[list[str]]:
    notation = Notation.of(view)
    counts = table.player.counts.tolist()
    means = table.player.means.tolist()
    index = shown_index(table.player, notation).tolist()
    rows = []
    for i in table.machines:
        marker = "▸" if _is_marked(view, table, i) else " "
        row = [f"{marker}{i + 1:2}", f"{counts[i]:,.0f}", notation.shown(means[i]) if counts[i] else "untried"]
        if view.hints:
            row.append(fixed(index[i], notation.digits) if math.isfinite(index[i]) else "any")
        rows.append(row)
    return rows


def _is_marked(view: View, table: _Table, machine: int) -> bool:
    return view.hints and machine == table.player.next_pull


def _column_widths(rows: list[list[str]]) -> list[int]:
    """Return each column's width, with room for a space before each column of numbers."""
    first, *others = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    return [first, *(width + 1 for width in others)]


def _lines(
    view: View, table: _Table, header: list[list[str]], body: list[list[str]], widths: list[int], bars: Bars
) -> list[Line]:
    upper, lower = (dim(_right_aligned(row[1:], widths[1:]) + " ") for row in header)
    marker_note: Line = []
    if view.hints:
        marker_note = first_fit(bars.width, *(Span(note, table.style) for note in table.marker_notes), "")
    lines = [
        line(fit(bold(table.name, table.style), widths[0]), upper, marker_note),
        line(" " * widths[0], lower, bars.labels()),
    ]
    for machine, row in zip(table.machines, body, strict=True):
        numbers = row[0].ljust(widths[0]) + _right_aligned(row[1:], widths[1:]) + " "
        if _is_marked(view, table, machine):
            lines.append(line(bold(numbers, table.style), bars.bar(table.player, machine, f"{table.style} bold")))
        else:
            lines.append(line(numbers, bars.bar(table.player, machine, table.style)))
    return lines


def _right_aligned(cells: list[str], widths: list[int]) -> str:
    return "".join(" " * (width - width_of(cell)) + cell for cell, width in zip(cells, widths, strict=True))
