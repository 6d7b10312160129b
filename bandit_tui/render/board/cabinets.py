"""The row of slot machines, in the largest of three sizes that fits."""

from functools import lru_cache

import msgspec
import numpy as np

from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.board.explain import short_title
from bandit_tui.render.board.reels import SPIN_FRAMES, faces, is_win, small_reel, tall_reel
from bandit_tui.render.histogram import EIGHTHS, runs
from bandit_tui.render.lines import Line, Span, bold, clickable, dim, first_fit, fit, joined, line, window
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import short

TALL, REGULAR, NARROW = 19, 11, 5  # cells inside the frame
_PITCH = {TALL: 24, REGULAR: 15, NARROW: 8}
_LEVERS = {
    TALL: (("  ", " ●", " ┃", " ┃", "━┛"), ("  ", "  ", "  ", "  ", "━┓", " ┃", " ●")),
    REGULAR: ((" ", "●", "╯"), (" ", " ", "╮", "●")),
    NARROW: ((), ()),
}


class Hand(msgspec.Struct, frozen=True):
    """What the player is doing, as opposed to what has happened in the game."""

    selected: int | None = None  # None where no one can pull
    frame: int = SPIN_FRAMES  # of the spin after the last pull


class _Face(msgspec.Struct, frozen=True):
    """All that one cabinet shows, so that one that has not changed is not drawn again."""

    machine: int
    inner: int
    reels: tuple[int, int, int]
    frame: int
    selected: bool
    pullable: bool
    won: bool
    rows: tuple[tuple[Span, ...], ...]
    footer: Span


def cabinets(view: View, hand: Hand, width: int, tall: bool) -> list[Line]:
    sizes = (TALL, REGULAR) if tall else (REGULAR,)
    inner = next((size for size in sizes if view.arms * _PITCH[size] <= width), NARROW)
    paged = not all_in_sight(view, width)
    room = width - 4 if paged else width
    focus = (view.you.last.machine if view.you.last else 0) if hand.selected is None else hand.selected
    shown = window(view.arms, room // _PITCH[inner], focus)
    pitch = min(room // len(shown), _PITCH[inner] + 6)
    columns = [_cabinet(_face(view, hand, i, inner), pitch) for i in shown]
    lines = [fit(line(*row), room, "^") for row in zip(*columns, strict=True)]
    if not paged:
        return lines
    back = _pager("‹ ", shown.start - 1, view, hand)
    on = _pager(" ›", shown.stop, view, hand)
    return [line(back if row == 2 else "  ", text, on if row == 2 else "") for row, text in enumerate(lines)]


def all_in_sight(view: View, width: int) -> bool:
    return view.arms * _PITCH[NARROW] <= width


def _pager(arrow: str, machine: int, view: View, hand: Hand) -> Span:
    if not 0 <= machine < view.arms:
        return Span("  ")
    return Span(arrow, "key", "" if hand.selected is None else f"select({machine})")


def _face(view: View, hand: Hand, machine: int, inner: int) -> _Face:
    notation, players = Notation.of(view), [player for player in (view.you, view.rival) if player]
    won = any(player.last and player.last.machine == machine and is_win(view, player.last.loss) for player in players)
    pulled = view.you.last is not None and view.you.last.machine == machine
    rows, footer = _results(view, machine, inner), Span("")
    if inner != NARROW or not rows[-1]:
        rows[len(rows) - (inner == NARROW) :] = [fit(_recent(view, machine, max(inner - 2, 5)), max(inner - 2, 5))]
    if view.truth:
        mean, gap = notation.shown(view.truth.means[machine]), view.truth.gaps[machine]
        rows.append(first_fit(inner, line(dim("mean "), mean), mean))
        gap_text = notation.gap(gap) if inner == NARROW else f" Δ {notation.gap(gap)} "
        footer = dim(gap_text) if gap else bold("best" if inner == NARROW else " best ", "gold")
    return _Face(
        machine=machine,
        inner=inner,
        reels=faces(machine, int(sum(player.seen.counts[0, machine] for player in players)), won),
        frame=hand.frame if pulled else SPIN_FRAMES,
        selected=hand.selected == machine,
        pullable=hand.selected is not None,
        won=pulled and won,
        rows=tuple(map(tuple, rows)),
        footer=footer,
    )


def _results(view: View, machine: int, inner: int) -> list[Line]:
    """Who pulled this machine in the last round, and what it cost them."""
    players: list[tuple[PlayerView | None, Span]] = [
        (view.you, bold("You", "you")),
        (view.rival, bold(view.rival_title if inner == TALL else short_title(view), "rival")),
    ]
    here = [
        (name, player.last.loss)
        for player, name in players
        if player and player.last and player.last.machine == machine
    ]
    if not here and view.truth and view.truth.last_losses is not None:
        unseen = _outcome(view, view.truth.last_losses[machine], inner)[-1]
        rows = [[dim(unseen.text)]]
    elif not here:
        rows = []
    elif inner == TALL:
        rows = [_paid(view, name, loss, inner) for name, loss in here]
    else:
        name, loss = here[0] if len(here) == 1 else (bold("Both"), here[0][1])
        if inner == NARROW:
            return [[name], [_outcome(view, loss, inner)[-1]]]
        rows = [_paid(view, name, loss, inner)]
    return rows + [[]] * ((1 if inner == REGULAR else 2) - len(rows))


def _outcome(view: View, loss: float, inner: int) -> list[Span]:
    """Ways to write what a pull cost, the longest first."""
    notation, won = Notation.of(view), is_win(view, loss)
    if view.kind == "bernoulli":
        number, ink = f"{notation.value(loss):.0f}", "good" if won else "bad"
        word = "WIN" if won else "MISS" if notation.rewards else "LOSS"
        return [bold(f"{word} {number}", ink), bold(number, ink)]
    number = notation.shown(loss)
    return [bold(number if len(number) <= min(inner, 7) else short(notation.value(loss), 2), "good" if won else "")]


def _paid(view: View, name: Span, loss: float, inner: int) -> Line:
    outcomes = _outcome(view, loss, inner)
    initials = name._replace(text=name.text[: max(inner - 1 - len(outcomes[-1].text), 1)])
    return first_fit(inner, *(line(name, " ", outcome) for outcome in outcomes), line(initials, " ", outcomes[-1]))


def _recent(view: View, machine: int, room: int) -> Line:
    losses = view.recent[machine][-room:]
    if view.kind == "bernoulli":
        return runs(["·" if x else "$" for x in losses.tolist()], ["dim" if x else "good" for x in losses.tolist()])
    if not losses.size:
        return []
    notation = Notation.of(view)
    everything = notation.value(np.concatenate(view.recent))
    levels = (notation.value(losses) - everything.min()) / (np.ptp(everything) or 1)
    return [Span("".join(EIGHTHS[1 + round(6 * level)] for level in levels.tolist()), "you")]


@lru_cache(maxsize=256)
def _cabinet(face: _Face, pitch: int) -> list[Line]:
    inner = face.inner
    across, side, corners = ("═", "║", "╔╗╚╝") if face.selected else ("─", "│", "╭╮╰╯")
    ink = "you" if face.selected else "frame"
    edge, wall = Span(across, ink), Span(side, ink)
    lines = [
        line(Span(corners[0], ink), fit(_marquee(face), inner, "^", edge), Span(corners[1], ink)),
        *(line(wall, fit(row, inner, "^"), wall) for row in (*_reels(face), *map(list, face.rows))),
        line(Span(corners[2], ink), fit(face.footer, inner, "^", edge), Span(corners[3], ink)),
    ]
    raised, lowered = _LEVERS[inner]
    lever = lowered if face.frame < SPIN_FRAMES // 2 else raised
    for row, text in enumerate(lines if lever else ()):
        part = lever[row] if row < len(lever) else lever[0]
        text.append(Span(part, "bad" if "●" in part else "dim"))
    action = f"pull({face.machine})" if face.pullable else ""
    return [fit(clickable(text, action), pitch, "^") for text in lines]


def _marquee(face: _Face) -> Line:
    number = bold(f" {face.machine + 1} ", "you" if face.selected else "")
    if face.inner != TALL:
        return [number]
    lit = face.won if face.frame >= SPIN_FRAMES else face.frame % 2
    lights = Span("● ● ●", "gold") if lit else Span("· · ·", "frame")
    return line(" ", lights, number, lights, " ")


def _reels(face: _Face) -> list[Line]:
    if face.inner != TALL:
        symbols = [small_reel(symbol, reel, face.frame) for reel, symbol in enumerate(face.reels)]
        return [joined(symbols, " " if face.inner == NARROW else Span(" │ ", "frame"))]
    ink = "gold" if face.won and face.frame >= SPIN_FRAMES else "frame"
    glass = Span("│", ink)
    rows = zip(*(tall_reel(symbol, reel, face.frame) for reel, symbol in enumerate(face.reels)), strict=True)
    return [
        [Span("┌─────┬─────┬─────┐", ink)],
        *(line(glass, joined(row, glass), glass) for row in rows),
        [Span("└─────┴─────┴─────┘", ink)],
    ]
