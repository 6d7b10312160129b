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
_PIXELS_PER_FRAME = 5
_BAND = [row for symbol in _ORDER for row in (*SYMBOLS[symbol], ".....", ".....")]


def is_win(view: View, loss: float) -> bool:
    """A loss of 0; or, where losses vary, one below your average so far."""
    if view.kind == "bernoulli":
        return bool(loss == 0)
    return bool(loss < view.you.total_loss / max(view.played, 1))


def resting_symbols(machine: int, pulls: int, won: bool) -> tuple[int, int, int]:
    """Three of a kind for a win; otherwise a mix that changes with each pull."""
    if won:
        lucky = (pulls + 1) % 2
        return lucky, lucky, lucky
    first = machine + 3 * pulls
    second = first + (1, 0, 1)[pulls % 3]  # now and then a near miss
    third = first + 2 + pulls % 2
    return first % len(_ORDER), second % len(_ORDER), third % len(_ORDER)


def small_reel(symbol: int, reel: int, frame: int) -> Span:
    passing = _ORDER[_position(symbol, reel, frame) // _PITCH]
    if frame < _STOPS[reel]:
        return Span(passing, "dim")
    return Span(passing, f"{_INKS[passing]} bold")


@cache
def tall_reel(symbol: int, reel: int, frame: int, zoom: int) -> tuple[Span, ...]:
    top = _position(symbol, reel, frame)
    band_rows = [(top + row // zoom) % len(_BAND) for row in range(6 * zoom)]
    pixels = ["".join(pixel * zoom for pixel in _BAND[row]) for row in band_rows]
    inks = [_INKS[_ORDER[row // _PITCH]] for row in band_rows[1::2]]  # a cell has the ink of its lower pixel
    return tuple(Span(text, ink) for text, ink in zip(half_blocks(pixels), inks, strict=True))


def _position(symbol: int, reel: int, frame: int) -> int:
    """Where on the band, in pixels, a reel stands in this frame of its spin."""
    frames_to_go = max(_STOPS[reel] - frame, 0)
    return (symbol * _PITCH + _PIXELS_PER_FRAME * frames_to_go) % len(_BAND)
