"""The row of slot machines: how large they are, which are in sight, and what each of them shows."""

from collections.abc import Sequence

from bandit_tui.game.board.cabinet import NARROW, Cabinet, CabinetSize, draw_cabinet
from bandit_tui.game.board.model.comparison import range_of_losses
from bandit_tui.game.board.model.machines import is_win, resting_symbols
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.board.words import brief_outcomes, latest_on
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts.histogram import EIGHTHS
from bandit_tui.kit.layout import centred, first_fit, window
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, SelectMachine, Span, bold, dim, line

_MOST_SPACING = 6


def cabinets_alone(view: View, state: BoardState, width: int, sizes: Sequence[CabinetSize]) -> list[Line]:
    """Draw the machines with no columns under them, in the first of `sizes` that fits or else narrow."""
    size = next((size for size in sizes if view.arms * size.pitch <= width), NARROW)
    machines = window(view.arms, width // size.pitch, machine_in_focus(view, state))
    rows = cabinets(view, state, machines, size, min(width // len(machines), size.pitch + _MOST_SPACING))
    if len(machines) < view.arms:
        rows.append(page_arrows(view, state, machines))
    return centred(rows, width)


def cabinets(view: View, state: BoardState, machines: range, size: CabinetSize, pitch: int) -> list[Line]:
    """Draw these machines side by side, each in `pitch` cells."""
    columns = [draw_cabinet(_cabinet(view, state, machine, size), pitch) for machine in machines]
    return [line(*row) for row in zip(*columns, strict=True)]


def machine_in_focus(view: View, state: BoardState) -> int:
    """Return the machine that must be in sight."""
    if state.selected is not None:
        return state.selected
    if view.you.last:
        return view.you.last.machine
    return 0


def page_arrows(view: View, state: BoardState, machines: range) -> Line:
    """Draw the arrows to the machines that are out of sight, around the number of all."""

    def arrow(text: str, machine: int) -> Span:
        if not 0 <= machine < view.arms:
            return Span(" ")
        return Span(text, "key", SelectMachine(machine) if state.is_in_play else None)

    return line(arrow("‹", machines.start - 1), dim(f" of {view.arms} "), arrow("›", machines.stop))


def _cabinet(view: View, state: BoardState, machine: int, size: CabinetSize) -> Cabinet:
    last = view.you.last if view.you.last and view.you.last.machine == machine else None
    won = last is not None and is_win(view, last.loss)
    latest = tuple(_last_round(view, machine, size))
    recent = _recent(view, machine, size.inner - 2 if size.inner > NARROW.inner else size.inner)
    return Cabinet(
        machine=machine,
        size=size,
        symbols=resting_symbols(machine, int(view.you.counts[machine]), won, was_free=view.kind == "bernoulli"),
        frame=state.frame if last else SPIN_FRAMES,
        selected=state.selected == machine,
        pullable=state.is_in_play,
        won=won,
        rows=(recent,),
        footer=latest,
        next_for=view.short_name("rival") if view.played and view.rivals_next_pull == machine else "",
    )


def _last_round(view: View, machine: int, size: CabinetSize) -> Line:
    """Light a sign with who pulled this machine in the last round, and what that gave."""
    if view.stakes and not view.is_counting:
        return []  # one pull would stand for the whole stake
    latest = latest_on(view, machine)
    if latest is None:
        return _unseen_loss(view, machine, size)
    puller, loss = latest
    outcomes = brief_outcomes(view, loss)
    wordings = [f"{puller.text}{between}{outcome}" for outcome in outcomes for between in (": ", " ")]
    sign = next((text for text in [*wordings, outcomes[0]] if len(text) <= size.inner), puller.text[: size.inner])
    return [
        bold(f" {sign} " if len(sign) + 2 <= size.inner else sign, f"on-{puller.style}-soft" if puller.style else "bar")
    ]


def _unseen_loss(view: View, machine: int, size: CabinetSize) -> Line:
    """Say what a machine that no one pulled would have given, where that is revealed."""
    if view.truth is None or view.truth.last_losses is None:
        return []
    outcomes = brief_outcomes(view, view.truth.last_losses[machine])
    return first_fit(size.inner, *(dim(f" {outcome} ") for outcome in outcomes), dim(outcomes[-1]))


def _recent(view: View, machine: int, room: int) -> tuple[Span, ...]:
    """Draw your latest results on a machine."""
    losses = view.recent[machine][-room:]
    if not losses.size:
        return ()
    if view.kind == "bernoulli":
        return (Span("".join(["·" if loss else "$" for loss in losses.tolist()]), "you"),)
    notation = Notation.of(view)
    low, high = sorted(notation.value(end) for end in range_of_losses(view))
    levels = ((notation.value(losses) - low) / (high - low)).clip(0, 1)
    return (Span("".join(EIGHTHS[1 + round(6 * level)] for level in levels.tolist()), "you"),)
