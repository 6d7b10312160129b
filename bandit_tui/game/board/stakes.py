"""Draws a table with stakes: the stakes to come, each machine's record, and the band in which its odds probably lie."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.core.text import counted
from bandit_tui.game.board.cabinet import HUGE, NARROW, REGULAR, TALL, Cabinet, CabinetSize, centred_cabinets
from bandit_tui.game.board.model.machines import band_heights, likely_percentages, resting_symbols
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.board.words import probably
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts.axes import column_of, labelled
from bandit_tui.kit.charts.histogram import runs
from bandit_tui.kit.layout import apart, at_most, centred, first_fit, fit, indent, padded, paragraphs, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_MOST_PAST_STAKES = 5
_WIDEST = 110
_ROWS_TO_TALK = 3
_HEIGHTS = "▁▂▃▄▅▆▇"
_BAND_LABEL = 21  # cells


def stakes_line(stakes: Sequence[int], move: int, width: int, title: str = "") -> Line:
    """Draw the stakes, with this move's lit. Past ones give way first, and then the most distant."""
    cells = [dim(f"{stake:,}") for stake in stakes[max(move - _MOST_PAST_STAKES, 0) : move]]
    past = len(cells)
    cells += [bold(f" {stake:,} ", "gold reverse") for stake in stakes[move : move + 1]]
    cells += [bold(f"{stake:,}") for stake in stakes[move + 1 : move + width]]
    heading = line(bold(f"{title}   ") if title else "", dim("Stakes  "))
    if move < len(stakes):
        remark = dim(f"next move: {counted(stakes[move], 'pull')}")
        if width_of(line(heading, joined(cells, "  "), remark)) + 2 < width:
            return apart(line(heading, joined(cells, "  ")), remark, width)
    return at_most(
        first_fit(width, line(heading, joined(cells, "  ")), line(heading, joined(cells[past:], "  "))), width
    )


def stakes_table(view: View, state: BoardState, texts: Sequence[Text], width: int, height: int) -> list[Line]:
    """Draw everything under the line with the score. `texts` are the sentences at the bottom."""
    margin = max(width - _WIDEST, 0) // 2 + 1
    width -= 2 * margin
    talk = centred(paragraphs([text for text in texts if text], width), width)
    talk = padded(talk, max(len(talk), _ROWS_TO_TALK))
    odds = bands(view, width)
    room = height - 1 - len(odds) - len(talk)
    for size in (HUGE, TALL, REGULAR, NARROW):
        machines = centred_cabinets([_table_cabinet(view, state, machine, size) for machine in range(view.arms)], width)
        if len(machines) <= room and view.arms * size.pitch <= width:
            break
    parts = [[stakes_line(view.stakes, view.move, width, state.table_title)], machines, odds, talk]
    spare = room - len(machines)
    lines = padded([], max(spare - len(parts), 0) // 2)
    for place, part in enumerate(parts):
        lines += [[], *part] if spare >= len(parts) - place else part
    return indent(lines, margin)


def _table_cabinet(view: View, state: BoardState, machine: int, size: CabinetSize) -> Cabinet:
    pulls = view.you.counts[machine]
    losses = round(view.you.sums[machine])
    notation = Notation.of(view)
    last = view.last_stake if view.last_stake and view.last_stake.machine == machine else None
    was_free = last is not None and last.loss == 0
    if last and view.is_counting and view.you.last:
        was_free = view.you.last.loss == 0
    briefest = f"{pulls - losses:.0f}/{pulls:.0f}" if pulls else "new"
    wordings = (notation.record(pulls, losses), notation.short_record(pulls, losses), briefest)
    record = first_fit(size.inner, *map(bold, wordings))
    latest: Line = []
    if last:
        free = Span(f"+{last.pulls - last.loss:,.0f} $", "good")
        costly = dim(f"+{last.loss:,.0f} ·")
        latest = first_fit(size.inner, line(free, "  ", costly), line(free, " ", costly), free)
    is_best = view.truth is not None and view.truth.gaps[machine] == 0
    return Cabinet(
        machine=machine,
        size=size,
        symbols=resting_symbols(machine, int(pulls), won=was_free, was_free=True),
        frame=state.frame if last else SPIN_FRAMES,
        selected=state.selected == machine,
        pullable=state.is_in_play,
        won=was_free,
        rows=(tuple(record), tuple(latest)),
        footer=(bold("best" if size is NARROW else " best ", "gold"),) if is_best else (),
    )


def bands(view: View, width: int) -> list[Line]:
    """Draw every machine's band on one scale, so that it is plain where they overlap."""
    cells = width - _BAND_LABEL
    ticks = [(column_of(percentage, cells), dim(f"{percentage}%")) for percentage in range(0, 101, 25)]
    heading = line(fit(dim(Notation.of(view).words.chance), _BAND_LABEL), labelled(ticks, cells, Span(" ")))
    return [heading, *(_band(view, machine, cells) for machine in range(view.arms))]


def _band(view: View, machine: int, cells: int) -> Line:
    pulls = view.you.counts[machine]
    losses = round(view.you.sums[machine])
    low, high = likely_percentages(pulls, losses)
    heights = np.rint(band_heights(pulls, losses, cells) * (len(_HEIGHTS) - 1)).astype(int)
    columns = np.arange(cells)
    is_inside = (column_of(low, cells) <= columns) & (columns <= column_of(high, cells))
    characters = [_HEIGHTS[height] for height in np.where(is_inside, heights, 0)]
    is_moving = view.last_stake is not None and view.last_stake.machine == machine
    styles = np.where(is_inside, "gold" if is_moving else "you", "frame").tolist()
    if view.truth:
        true = column_of(100 * (1 - view.truth.means[machine]), cells)
        characters[true] = "◆"
        styles[true] = "good bold"
    label = line(bold(f"{machine + 1}  "), probably(low, high))
    return line(fit(label, _BAND_LABEL), runs(characters, styles))
