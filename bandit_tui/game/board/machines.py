"""Draws the machines of a game: in a row, or as a table with stakes and bands."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.core.game import SIDES
from bandit_tui.core.text import counted
from bandit_tui.game.board.cabinet import (
    HUGE,
    NARROW,
    REGULAR,
    TALL,
    Cabinet,
    CabinetSize,
    centred_cabinets,
    draw_cabinets,
    size_that_fits,
)
from bandit_tui.game.board.model import (
    SPIN_FRAMES,
    BoardState,
    band_heights,
    is_win,
    likely_percentages,
    range_of_losses,
    resting_symbols,
)
from bandit_tui.game.board.pins import Columns
from bandit_tui.game.board.words import brief_outcomes, probably
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts.axes import EIGHTHS, column_of, labelled, runs
from bandit_tui.kit.layout import apart, at_most, centred, first_fit, fit, indent, padded, paragraphs, width_of, window
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, SelectMachine, Span, Text, bold, dim, joined, line

_FEWEST_RESULTS = 3  # that are worth showing beside an outcome
_MOST_PAST_STAKES = 5
_WIDEST = 110
_ROWS_TO_TALK = 3
_HEIGHTS = "▁▂▃▄▅▆▇"
_BAND_LABEL = 21  # cells


def cabinets_alone(view: View, state: BoardState, width: int, sizes: Sequence[CabinetSize]) -> list[Line]:
    """Draw the machines with no columns under them, in the first of `sizes` that fits or else narrow."""
    size = size_that_fits(sizes, view.arms, width)
    machines = window(view.arms, width // size.pitch, machine_in_focus(view, state))
    rows = centred_cabinets([_cabinet(view, state, machine, size) for machine in machines], width)
    return rows + centred(_page_arrows(view, state, machines), width)


def machines_in_columns(view: View, state: BoardState, columns: Columns) -> list[Line]:
    """Draw the cabinets. Beside them stand the arrows to any others."""
    cabinets = [_cabinet(view, state, machine, columns.cabinet) for machine in columns.machines]
    rows = draw_cabinets(cabinets, columns.pitch)
    labels = padded(_page_arrows(view, state, columns.machines), len(rows))
    return [columns.row(label, [row]) for label, row in zip(labels, rows, strict=True)]


def machine_in_focus(view: View, state: BoardState) -> int:
    """Return the machine that must be in sight."""
    if state.selected is not None:
        return state.selected
    if view.you.last:
        return view.you.last.machine
    return 0


def _page_arrows(view: View, state: BoardState, machines: range) -> list[Line]:
    """Draw the arrows to the machines that are out of sight, if any are, around the number of all."""
    if len(machines) == view.arms:
        return []

    def arrow(text: str, machine: int) -> Span:
        if not 0 <= machine < view.arms:
            return Span(" ")
        return Span(text, "key", SelectMachine(machine) if state.is_in_play else None)

    return [line(arrow("‹", machines.start - 1), dim(f" of {view.arms} "), arrow("›", machines.stop))]


def _cabinet(view: View, state: BoardState, machine: int, size: CabinetSize) -> Cabinet:
    last = view.you.last if view.you.last and view.you.last.machine == machine else None
    won = last is not None and is_win(view, last.loss)
    return Cabinet(
        machine=machine,
        size=size,
        symbols=resting_symbols(machine, int(view.you.counts[machine]), won, was_free=view.kind == "bernoulli"),
        frame=state.frame if last else SPIN_FRAMES,
        selected=state.selected == machine,
        pullable=state.is_in_play,
        won=won,
        rows=tuple(tuple(row) for row in _rows(view, machine, size)),
        next_for=view.short_name("rival") if view.played and view.rivals_next_pull == machine else "",
    )


def _rows(view: View, machine: int, size: CabinetSize) -> list[Line]:
    """Return what stands under the reels: the last round and your recent results. A small cabinet has one row."""
    recent = _recent(view, machine, size.inner - 2 if size.inner > NARROW.inner else size.inner)
    sign = _who_pulled(view, machine, size.inner)
    unseen = _unseen_loss(view, machine)
    if size.zoom:
        return [sign or first_fit(size.inner, *unseen, ""), recent]
    if not sign:
        return [first_fit(size.inner, *(_after_results(view, machine, each, size) for each in unseen), recent)]
    you_stay_here = view.played > 1 and (view.you.pulls[-2:] == machine).all()
    rival_was_here = view.rival is not None and view.rival.pulls[-1] == machine
    if you_stay_here and not rival_was_here and view.kind == "bernoulli":  # or else these results would never show
        (results,) = recent
        latest = results.text[-1]
        return [
            [results.with_text(results.text[:-1]), bold(latest, "good reverse" if latest == "$" else "bad reverse")]
        ]
    return [sign]


def _who_pulled(view: View, machine: int, room: int) -> Line:
    """Say who pulled this machine in the last round, if anyone in sight did, and what that gave."""
    if view.stakes and not view.is_counting:
        return []  # one pull would stand for the whole stake
    pulls = [(side, player.last) for side, player in zip(SIDES, view.players, strict=False) if player.last]
    pullers = [(side, pull.loss) for side, pull in pulls if pull.machine == machine]
    if not pullers:
        return []
    side, loss = pullers[0]
    name = bold(view.short_name(side), side) if len(pullers) == 1 else bold("Both")
    style = "bad" if view.kind == "bernoulli" else ""
    if is_win(view, loss):
        style = "good"
    outcomes = [bold(outcome, style) for outcome in brief_outcomes(view, loss)]
    wordings = [line(name, between, outcome) for outcome in outcomes for between in (": ", " ")]
    return first_fit(room, *wordings, outcomes[0], name.with_text(name.text[:room]))


def _after_results(view: View, machine: int, outcome: Span, size: CabinetSize) -> Line:
    """Put an outcome after as many recent results as fit, but at least a few."""
    room = max(size.inner - len(outcome.text) - 1, _FEWEST_RESULTS)
    return joined([_recent(view, machine, room), outcome], " ")


def _unseen_loss(view: View, machine: int) -> list[Span]:
    """Return wordings of what a machine that no one pulled would have given, where that is revealed."""
    if view.truth is None or view.truth.last_losses is None or view.stakes:
        return []
    return [dim(f"({outcome})") for outcome in brief_outcomes(view, view.truth.last_losses[machine])]


def _recent(view: View, machine: int, room: int) -> Line:
    """Draw your latest results on a machine."""
    losses = view.recent[machine][-room:]
    if not losses.size:
        return []
    if view.kind == "bernoulli":
        return [Span("".join(["·" if loss else "$" for loss in losses.tolist()]), "you")]
    notation = Notation.of(view)
    low, high = sorted(notation.value(end) for end in range_of_losses(view))
    levels = ((notation.value(losses) - low) / (high - low)).clip(0, 1)
    return [Span("".join(EIGHTHS[1 + round(6 * level)] for level in levels.tolist()), "you")]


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
    fullest = notation.record(pulls, losses) if pulls or not notation.is_bernoulli else "untried, so 50:50"
    wordings = (fullest, notation.short_record(pulls, losses), briefest)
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
