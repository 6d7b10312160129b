"""The row of slot machines: how large they are, which are in sight, and what each of them shows."""

import numpy as np

from bandit_tui.game.board.cabinet import NARROW, REGULAR, Cabinet, CabinetSize, draw_cabinet
from bandit_tui.game.board.model.machines import is_win, resting_symbols
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.board.words import short_title
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts.histogram import EIGHTHS, runs
from bandit_tui.kit.layout import first_fit, fit, window
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, SelectMachine, Span, bold, dim, line

_MOST_SPACING = 6
_ARROW_ROW = 2


def cabinets(view: View, state: BoardState, width: int, sizes: list[CabinetSize]) -> list[Line]:
    """Draw the row of machines, in the first of `sizes` that fits or else narrow."""
    size = next((size for size in sizes if view.arms * size.pitch <= width), NARROW)
    if all_in_sight(view, width):
        return _side_by_side(view, state, range(view.arms), size, width)
    room = width - 4
    shown = window(view.arms, room // size.pitch, _focus(view, state))
    lines = [line("  ", text) for text in _side_by_side(view, state, shown, size, room)]
    back = _page_arrow("‹ ", shown.start - 1, view, state)
    onward = _page_arrow(" ›", shown.stop, view, state)
    lines[_ARROW_ROW] = line(back, lines[_ARROW_ROW][1:], onward)
    return lines


def all_in_sight(view: View, width: int) -> bool:
    return view.arms * NARROW.pitch <= width


def _focus(view: View, state: BoardState) -> int:
    if state.selected is not None:
        return state.selected
    if view.you.last:
        return view.you.last.machine
    return 0


def _side_by_side(view: View, state: BoardState, machines: range, size: CabinetSize, width: int) -> list[Line]:
    pitch = min(width // len(machines), size.pitch + _MOST_SPACING)
    columns = [draw_cabinet(_cabinet(view, state, machine, size), pitch) for machine in machines]
    spare = width - pitch * len(machines)
    return [line(" " * (spare // 2), *row, " " * (spare - spare // 2)) for row in zip(*columns, strict=True)]


def _page_arrow(arrow: str, machine: int, view: View, state: BoardState) -> Span:
    if not 0 <= machine < view.arms:
        return Span("  ")
    if not state.is_in_play:
        return Span(arrow, "key")
    return Span(arrow, "key", SelectMachine(machine))


def _cabinet(view: View, state: BoardState, machine: int, size: CabinetSize) -> Cabinet:
    last_pulls = [player.last for player in view.players if player.last and player.last.machine == machine]
    won = any(is_win(view, pull.loss) for pull in last_pulls)
    you_pulled_it = view.you.last in last_pulls
    times_pulled = int(sum(player.counts[machine] for player in view.players))
    return Cabinet(
        machine=machine,
        size=size,
        symbols=resting_symbols(machine, times_pulled, won, was_free=view.kind == "bernoulli"),
        frame=state.frame if you_pulled_it else SPIN_FRAMES,
        selected=state.selected == machine,
        pullable=state.is_in_play,
        won=you_pulled_it and won,
        rows=tuple(tuple(row) for row in _rows(view, machine, size)),
        footer=_footer(view, machine, size),
    )


def _rows(view: View, machine: int, size: CabinetSize) -> list[Line]:
    """Return what stands under a machine's reels: the last round, your recent results, and a revealed mean."""
    rows = _last_round(view, machine, size)
    rows += [[]] * ((1 if size is REGULAR else 2) - len(rows))
    room = max(size.inner - 2, NARROW.inner)
    recent = fit(_recent(view, machine, room), room)
    if size is not NARROW:
        rows.append(recent)
    elif not rows[-1]:
        rows[-1] = recent
    if view.truth:
        mean = Notation.of(view).shown(view.truth.means[machine])
        rows.append(first_fit(size.inner, line(dim("mean "), mean), mean))
    return rows


def _footer(view: View, machine: int, size: CabinetSize) -> Span:
    if view.truth is None:
        return Span("")
    gap = view.truth.gaps[machine]
    if gap == 0:
        return bold("best" if size is NARROW else " best ", "gold")
    number = Notation.of(view).gap(gap)
    return dim(number if size is NARROW else f" Δ {number} ")


def _last_round(view: View, machine: int, size: CabinetSize) -> list[Line]:
    """Say who pulled this machine in the last round, and what it cost them."""
    if view.stakes and not view.is_counting:
        return []  # one pull would stand for the whole stake
    pullers = []
    if view.you.last and view.you.last.machine == machine:
        pullers.append((bold("You", "you"), view.you.last.loss))
    if view.rival and view.rival.last and view.rival.last.machine == machine:
        title = view.rival_title if size.zoom else short_title(view)
        pullers.append((bold(title, "rival"), view.rival.last.loss))
    if not pullers:
        return _unseen_loss(view, machine, size)
    if size.zoom:
        return [_who_paid_what(view, name, loss, size) for name, loss in pullers]
    name, loss = pullers[0]
    if len(pullers) > 1:
        name = bold("Both")
    if size is NARROW:
        return [[name], [_outcomes(view, loss, size)[-1]]]
    return [_who_paid_what(view, name, loss, size)]


def _unseen_loss(view: View, machine: int, size: CabinetSize) -> list[Line]:
    if view.truth is None or view.truth.last_losses is None:
        return []
    shortest = _outcomes(view, view.truth.last_losses[machine], size)[-1]
    return [[dim(shortest.text)]]


def _outcomes(view: View, loss: float, size: CabinetSize) -> list[Span]:
    """Return wordings of what a pull cost, the longest first."""
    notation = Notation.of(view)
    style = "good" if is_win(view, loss) else ""
    if view.kind == "bernoulli":
        style = style or "bad"
        if loss == 0 and not notation.rewards:
            return [bold("free", style)]
    number = notation.total(loss, 1)
    if len(number) > min(size.inner, 7):
        number = short(notation.value(loss), 2)
    return [bold(notation.outcome(loss, 1), style), bold(number, style)]


def _who_paid_what(view: View, name: Span, loss: float, size: CabinetSize) -> Line:
    outcomes = _outcomes(view, loss, size)
    wordings = [line(name, between, outcome) for outcome in outcomes for between in (": ", " ")]
    letters = max(size.inner - 1 - len(outcomes[-1].text), 1)
    return first_fit(size.inner, *wordings, line(name.with_text(name.text[:letters]), " ", outcomes[-1]))


def _recent(view: View, machine: int, room: int) -> Line:
    losses = view.recent[machine][-room:]
    if not losses.size:
        return []
    if view.kind == "bernoulli":
        return runs(np.where(losses == 0, "$", "·").tolist(), np.where(losses == 0, "good", "dim").tolist())
    notation = Notation.of(view)
    everything = notation.value(np.concatenate(view.recent))
    levels = (notation.value(losses) - everything.min()) / (np.ptp(everything) or 1)
    return [Span("".join(EIGHTHS[1 + round(6 * level)] for level in levels.tolist()), "you")]
