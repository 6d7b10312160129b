"""What a machine's three reels show. It follows from the pulls in the view, and from nothing else."""

from functools import cache

from bandit_tui.core.view import View
from bandit_tui.render.lines import Span
from bandit_tui.render.pixels import SYMBOLS, half_blocks

SPIN_FRAMES = 8
_STOPS = (4, 6, SPIN_FRAMES)  # the frame in which each reel comes to rest
_ORDER = tuple(SYMBOLS)
_INKS = {"7": "gold", "$": "good", "♦": "bad", "♠": ""}
_PITCH = 8  # pixels from one symbol to the next
_BAND = [row for symbol in _ORDER for row in (*SYMBOLS[symbol], ".....", ".....")]


def is_win(view: View, loss: float) -> bool:
    """A loss of 0; or, where losses vary, one below your average so far."""
    if view.kind == "bernoulli":
        return bool(loss == 0)
    return bool(loss < view.you.total_loss / max(view.played, 1))


def faces(machine: int, pulls: int, won: bool) -> tuple[int, int, int]:
    """Three of a kind for a win; otherwise a mix that changes with each pull."""
    first = (machine + 3 * pulls) % 4
    if won:
        return (pulls + 1) % 2, (pulls + 1) % 2, (pulls + 1) % 2
    return first, (first + (pulls % 3 != 1)) % 4, (first + 2 + pulls % 2) % 4


def _position(face: int, reel: int, frame: int) -> int:
    """Where on the band, in pixels, a reel stands in this frame of its spin."""
    return (face * _PITCH + 5 * max(_STOPS[reel] - frame, 0)) % len(_BAND)


def small_reel(face: int, reel: int, frame: int) -> Span:
    symbol = _ORDER[_position(face, reel, frame) // _PITCH]
    return Span(symbol, f"{_INKS[symbol]} bold" if frame >= _STOPS[reel] else "dim")


@cache
def tall_reel(face: int, reel: int, frame: int) -> tuple[Span, ...]:
    top = _position(face, reel, frame)
    rows = half_blocks((_BAND * 2)[top : top + 6])
    symbols = (_ORDER[(top + 2 * row + 1) % len(_BAND) // _PITCH] for row in range(3))
    return tuple(Span(row, _INKS[symbol]) for row, symbol in zip(rows, symbols, strict=True))
